"""Formulas are lifted out of the text before Markdown sees it, and put back in the HTML.

Markdown would read their stars and underscores as emphasis, their bars as table cells, and a
line that starts with a minus sign as a list.
"""

import re
from dataclasses import dataclass
from html import escape

_OPEN, _CLOSE = "\ue000", "\ue001"  # from Unicode's private use area
_PLACEHOLDER = re.compile(f"{_OPEN}([0-9]+){_CLOSE}")
_PUNCTUATED = re.compile(rf"(\(?){_PLACEHOLDER.pattern}([.,;:!?)]*)")

_SAME_PARAGRAPH = r"(?!\n[ \t>]*\n)"
_TOKEN = re.compile(
    rf"""
      ^[ \t>]*(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}}) .*? (?:^[ \t>]*(?P=fence)|\Z)  # a code block
    | (?<!`)(?P<ticks>`+)(?!`) (?:{_SAME_PARAGRAPH}.)+? (?<!`)(?P=ticks)(?!`)       # a code span
    | \]\([^\s()]*\)                                                          # a link's address
    | \$\$ (?P<dollars>(?:\\.|[^\\])+?) \$\$
    | \\\[ (?P<brackets>(?:\\[^\[]|[^\\])+?) \\\]
    | \\\( (?P<parentheses>(?:\\[^(]|{_SAME_PARAGRAPH}[^\\])+?) \\\)
    | (?P<environment>\\begin\{{(?P<name>[A-Za-z]+\*?)\}} .{{0,10000}}? \\end\{{(?P=name)\}})
    | \$ (?P<dollar>(?:\\text\{{[^{{}}]*\}}|\\.|{_SAME_PARAGRAPH}[^\\$])++) \$
    | \\.                                                                     # such as \$
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_PRICE_THEN_WORDS = re.compile(r"[0-9][^\\^_=]*(?:[A-Za-z]{2}[^\\^_=]*\s|\()", re.DOTALL)
_QUOTE_MARKS = re.compile(r"[ \t]*(?:>[ \t]*)*")


@dataclass(frozen=True)
class _Formula:
    source: str
    tex: str  # escaped for HTML
    is_displayed: bool

    def html(self, before: str, after: str) -> str:
        """Punctuation goes inside the span, so that a line never breaks between them."""
        if self.is_displayed:
            return rf'{before}<span class="math display">\[{self.tex}\]</span>{after}'
        return rf'<span class="math">{before}\({self.tex}\){after}</span>'


class Formulas:
    """The formulas of one text. `shielded` is that text with a placeholder for each."""

    def __init__(self, text: str) -> None:
        self._found: list[_Formula] = []
        self.shielded = self._lift(re.sub(f"[{_OPEN}{_CLOSE}]", "", text.replace("\r\n", "\n")))

    def as_math(self, html: str) -> str:
        return _PUNCTUATED.sub(lambda m: self._found[int(m[2])].html(m[1], m[3]), html)

    def as_text(self, html: str) -> str:
        """For code and attributes, where a formula is not typeset."""
        return _PLACEHOLDER.sub(lambda match: escape(self.as_source(match[0])), html)

    def as_source(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._found[int(match[1])].source, text)

    def _lift(self, text: str) -> str:
        pieces, position = [], 0
        while match := _TOKEN.search(text, position):
            end = match.start() + 1 if _is_price(match) else match.end()
            kept = text[match.start() : end] if _is_price(match) else self._replace(match)
            pieces += [text[position : match.start()], kept]
            position = end
        return "".join(pieces) + text[position:]

    def _replace(self, match: re.Match[str]) -> str:
        displayed = match["dollars"] or match["brackets"] or match["environment"]
        tex = displayed or match["dollar"] or match["parentheses"]
        if not tex:
            return match[0]
        self._found.append(_Formula(match[0], _escaped(tex, match), bool(displayed)))
        return f"{_OPEN}{len(self._found) - 1}{_CLOSE}"


def _is_price(match: re.Match[str]) -> bool:
    """Whether the opening dollar is money, as in "$5 and $10" or "$5 for each $x$"."""
    inside = match["dollar"]
    if not inside or not inside[0].isdigit():
        return False
    follows = match.string[match.end() : match.end() + 1]
    return follows.isdigit() or _PRICE_THEN_WORDS.fullmatch(inside) is not None


def _escaped(tex: str, match: re.Match[str]) -> str:
    """A formula that wraps inside a block quote sheds the quote's marks."""
    if "\n" in tex:
        marks = _QUOTE_MARKS.match(match.string, match.string.rfind("\n", 0, match.start()) + 1)
        if marks and (depth := marks[0].count(">")):
            tex = re.sub(rf"\n(?:[ \t]*>){{1,{depth}}}", "\n", tex)
    return escape(tex, quote=False)
