"""Where an author should look, given a message that starts with the places it blames."""

import re
from dataclasses import dataclass

SECTIONS = {
    "title": ("id_title", "Title"),
    "model": ("model", "Model"),
    "constants": ("id_constants", "Constants"),
    "sample": ("data", "Data"),
    "case": ("questions", "Questions"),
    "part": ("questions", "Questions"),
}
NO_KEY = "type the formula, since it does not follow from this model. Or untick that question."
BLAME = re.compile(r"(\w+)(?:[ .](\d+)| “([^”]*)”)?(?:\.(\w+))?[\w.]*: (?:(\w+)[\w.]*: )?")


@dataclass(frozen=True)
class Located:
    message: str
    label: str = ""
    anchor: str = ""  # an element of the form
    line: int = 0  # of the text


def in_form(message: str) -> Located:
    blame = BLAME.match(message)
    if blame and (blame[3] or "").startswith("estimator"):
        fault = NO_KEY if "give a `key`" in message else message.partition(": ")[2]
        return Located(
            fault, "Its MLE" + blame[3].removeprefix("estimator").replace("-", ", for "), "id_key0"
        )
    if not blame or blame[1] not in SECTIONS:
        return Located(message)
    anchor, label = SECTIONS["model" if "truth" in blame[0] else blame[1]]
    return Located(message.removeprefix(f"{blame[1]}: "), label, anchor)


def in_text(message: str, text: str) -> Located:
    said = re.search(r"\bline (\d+)", message)
    line = int(said[1]) if said else _blamed_line(message, text.split("\n"))
    return Located(message, f"Line {line}", line=line) if line else Located(message)


def _blamed_line(message: str, lines: list[str]) -> int:
    if stray := re.match(r"@\{[^}]*\}", message):
        return next(iter(_lines_with(f".*{re.escape(stray[0])}", lines)), 0)
    if figure := re.match(r"figure (\d+)", message):
        return next(iter(_lines_with(r":+\{figure\}", lines)[int(figure[1]) - 1 :]), 0)
    if not (blame := BLAME.match(message)):
        return 0
    start, end = _table(blame[1], int(blame[2] or 1), blame[3], lines)
    field = blame[4] or blame[5] or ("key" if "the key" in message else blame[1])
    return next((n for n in _lines_with(rf"{field}\s*=", lines) if start < n < end), start)


def _table(name: str, position: int, label: str | None, lines: list[str]) -> tuple[int, int]:
    """The lines of its header and of the next. A name with no table is at the top."""
    headers = [*_lines_with(r"\[+[\w.]+\]+\s*(#|$)", lines), len(lines) + 1]
    starts = _lines_with(rf"\[+{name}\]", lines)
    spans = [(start, next((n for n in headers if n > start), headers[-1])) for start in starts]
    if label:
        spans = [span for span in spans if label in _labels(lines[span[0] : span[1] - 1])]
    return next(iter(spans[position - 1 :]), (0, headers[0]))


def _labels(lines: list[str]) -> list[str | None]:
    fields = dict(re.findall(r"""^\s*(\w+)\s*=\s*["'](.*?)["']""", "\n".join(lines), re.MULTILINE))
    asked = "-".join(filter(None, [fields.get("ask"), fields.get("of")]))
    return [fields.get("id", asked), fields.get("name")]


def _lines_with(pattern: str, lines: list[str]) -> list[int]:
    return [number for number, line in enumerate(lines, 1) if re.match(pattern, line.strip())]
