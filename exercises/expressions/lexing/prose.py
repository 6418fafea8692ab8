"""Words around and inside a formula: `the answer is`, `the sample mean`, `(3 s.f.)`.

Only words that cannot change a value are dropped. Any others reach the parser, which refuses them.
"""

import re
from collections.abc import Callable, Sequence

Meaning = str | Callable[[re.Match[str]], str]
"""What replaces a pattern's match, or just its group `words` if it has one."""

_THEREFORE = (
    r"[⇒⟹→∴]|[-=]=?>(?=[^<>=)]*=)|\\(?:Rightarrow|implies|therefore)"
    r"|\b(?:so|therefore|hence|thus)\b"
)
_WHOLE_NUMBERS = r"\\?\{?0, ?1(?:, ?\d)*(?:, ?(?:\.{2,}|…|\\[lc]?dots))?\\?\}?"
_DIGITS = r"s\.?f\.?|d\.?p\.?|sig(?:nificant|\.)? ?(?:fig|digit)[a-z.]*|decimals?(?: places?)?"
_PRECISION = rf"(?:(?:rounded )?to )?\d ?(?:{_DIGITS})|rounded"

_SURROUNDINGS: dict[str, Meaning] = {
    r"\s#(?! ?[({\[\\]| ?of\b).*": "",  # A comment in code, as opposed to #{i: x_i > 0}.
    r"^\*\*.*(?P<words>\*\*)$": "",  # Bold, in Markdown.
    r"^\*\*": "",
    r"(?:\?|[∎□]|\\(?:blacksquare|square|qed))\s*$": "",
    rf"^(?:[^=]*(?<![<>!])=(?![<>=]).*|\s*)(?:{_THEREFORE}),?": "",  # Working, then a conclusion.
    r"^\s*\[1\]\s+(?=[-\d])": "",  # R prints this before a value.
    r"^\s*(?:(?:final )?answer|ans|result|solution|mle|estimat(?:e|or))\s*:(?!=)": "=",
    r"^(?:lambda [\w, ]+:|return\b)|\bfunction ?\([\w, ]*\)": "",
    r"(?<![\\a-z])(?:about|approx(?:imately)?|roughly|just|simply|i think)\b(?:\.(?!\d))?": "",
    rf" (?:nats|per observation|{_PRECISION}|\((?:{_PRECISION})\))\.?$": "",
    r" \((?:the|since|because) [a-z ]+\)\.?$": "",
    r"(?:, ?)?(\()?\bup to (?:an? )?(?:additive )?const(?:ant)?s?\.?(?(1)\))": "+ const",
    r"\b(?:terms?|stuff) (?:not|without|free|independent|that do)[^-+*/=]*$": "const",
    rf"(?:,|\bfor)[\\ ]*x(?:_?i)? ?(?:=|∈|\\?in) ?{_WHOLE_NUMBERS}$": "",  # The given support.
}

_STATISTICS = {
    "mean(x)": "mean|average|avg",
    "exp(mean(log(x)))": "geometric mean",
    "median(x)": "median",
    "max(x)": "maximum|max|largest|biggest|greatest|highest",
    "min(x)": "minimum|min|smallest|lowest",
    "sum(x)": "sum|total",
    "prod(x)": "product",
    "variance(x)": "variance",
    "std(x)": "standard deviation",
    "length(x)": "size|number",
}
_FORMULAS = {name: formula for formula, names in _STATISTICS.items() for name in names.split("|")}
_STATISTIC = "|".join(_FORMULAS)
_DATA = r"(?:sample|data(?: points?)?|observations?|(?:x |observed )?values?|x(?:_?i)?'?s)"
_OF_THE_DATA = rf"(?: (?:of|in)(?: all)?(?: the)?)? {_DATA}\b(?! ?\^| squared)"
_OF_NOTHING_ELSE = r"(?! ?[(\[{_=x]| (?:of|is|likelihood)\b)"
# By itself, `mean` is a function. With `the` or `sample` before it, it is the mean of the sample.
_NAMED_STATISTIC = (
    rf"\b((?:the |sample |empirical ){{1,2}}|(?=geometric))?(?P<name>{_STATISTIC})\b"
    rf"(?:{_OF_THE_DATA}|(?(1){_OF_NOTHING_ELSE}|(?!)))"
    r"(?P<again>,? (?=x|n\b|max|min|\\bar))?"
)


def _statistic(match: re.Match[str]) -> str:
    """`the largest value X(n)` says one thing twice, and is no product."""
    return _FORMULAS[match["name"].lower()] + (" = " if match["again"] else "")


_PHRASES: dict[str, Meaning] = {
    _NAMED_STATISTIC: _statistic,
    rf"\bthe\b|\b(?:sample|empirical) (?={_STATISTIC})": "",
    r"\b(?:is|equals)\b|(?:, )?\bi\.e\.,?|(?:\\\\\s*)?&\s*=": "=",
    r"\b(?:as long as|provided that|given that)\b": "if",
    r"\bo(?:/w\b|\.w\b\.?)": "otherwise",
    r"\bzero\b": "0",
    r"\btwice\b": "2 ",
    r"^(?:negative|minus)\b": "-",
    r"(?<![xis] )\bsquared\b": "^2",  # The mean of x squared could be either.
    # With a sum on either side, speech does not show where a fraction ends.
    r"^[^-+]*? (?P<words>over|divided by) (?!all |[ijk]\b)[^-+]*$": "/",
    r"\.\d*(\d)\1\1(?P<words>\.{3}|…)$": lambda match: match[1] * 20,  # A recurring decimal.
    r"\.0*[1-9]\d\d+(?P<words>\.{3}|…)$": "",  # A calculator's digits, cut short.
    r"(?<=lambda)_(?=\*\*|[\s)/,+-]|$)": "",  # Python reserves the bare word.
    r"(?-i:In)(?=\()": "ln",  # The two look alike in most typefaces.
}
_RULES = [
    (re.compile(pattern, re.IGNORECASE | re.ASCII), meaning)
    for pattern, meaning in (_SURROUNDINGS | _PHRASES).items()
]


def in_symbols(text: str, origins: Sequence[int]) -> tuple[str, Sequence[int]]:
    """The text with its phrases in notation, and where each character came from."""
    for pattern, meaning in _RULES:
        if pattern.search(text):
            text, origins = _replaced(text, origins, pattern, meaning)
    return text, origins


def _replaced(
    text: str, origins: Sequence[int], pattern: re.Pattern[str], meaning: Meaning
) -> tuple[str, list[int]]:
    result, sources, done = "", list[int](), 0
    for match in pattern.finditer(text):
        start, end = match.span("words" if "words" in pattern.groupindex else 0)
        symbols = meaning if isinstance(meaning, str) else meaning(match)
        result += text[done:start] + symbols
        sources += origins[done:start]
        if symbols:
            sources += [origins[start]] + [origins[end - 1]] * (len(symbols) - 1)
        done = end
    return result + text[done:], [*sources, *origins[done:]]
