"""Characters to tokens, before any name is looked up."""

import re
from collections.abc import Iterator
from itertools import islice

from ..errors import ReadError
from ..limits import MAX_LENGTH, MAX_TOKENS
from ..symbols import GREEK
from .characters import normalize
from .prose import in_symbols
from .tokens import Token
from .typesetting import without_typesetting

_MODULES = "np|numpy|math|Math|scipy|sp|special|stats|statistics|sympy|torch|jnp|base"
_FONTS = (
    "text(?:rm|it|bf|tt|sf|normal)?|math(?:rm|it|bf|sf|tt|bb|bbm|ds|cal|scr|op|ord|normal)"
    "|operatorname|boldsymbol|bm|bold|Bbb|mbox|boxed|vec"
)
_LAYOUT = (
    r"(?:display|text|script)style|(?:no)?limits|q?quad|(?:thin|med|thick|en)space|space"
    r"|m?left(?!\s*\||\s*\\vert)|m?right(?!\s*[|.]|\s*\\vert)|[bB]igg?[lrm]?|middle|rm|bf|it"
)
_TOKEN = re.compile(
    rf"""(?P<module>(?:(?:{_MODULES})(?:\.|::))+(?=[A-Za-z]))
    |(?P<word>(?:norm|expon|poisson)\.(?:log)?(?:pdf|cdf|pmf)|na\.rm|as\.[a-z]+
        |(?i:var|stdev)\.[PSps]\b|count_nonzero|float(?:32|64)|[A-Za-z]+)
    |(?P<digit>(?:(?<=frac)|(?<=frac\ )|(?<=frac\d))\d)
    |(?P<number>(?:\d+(?:_\d{{3}})*(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][+-]?\d+|\ [eE][+-]\d+)?)
    |(?P<space>[\s$~`]+|\\[,;:>\ ()\[\]]|\\(?:{_LAYOUT})(?![A-Za-z])|\\hspace\{{[^{{}}]*\}}
        |\\(?:begin|end)\{{(?:equation|align|aligned)\*?\}})
    |(?P<nothing>\\!|\{{\}}|\\(?=\\[A-Za-z]{{2}})(?<!\\\\)(?!.*\\end))
    |(?P<dots>\.(?:\ ?\.)+|…|···|·\ ·\ ·)
    |(?P<one>\\(?:mathbbm?|mathds|Bbb)\s*(?:\{{\s*[1I]\s*\}}|[1I]))
    |(?P<font>\\(?:{_FONTS})\*?(?![A-Za-z]))
    |(?P<cases>\\begin\{{(?:d?cases\*?|matrix|array\}}\{{[lcr\ ]*)\}})
    |(?P<endcases>\\end\{{(?:d?cases\*?|matrix|array)\}})
    |(?P<sign>\\m?(?:left|right)\s*(?:[|.]|\\vert)|\\\\(?:\[\d+\w\w\])?|\\[A-Za-z]+|\\.|\{{[,.]\}}
        |(?<!\^)\*\*|[<>=!:]=|=<|=>|<>|&&|\.[*/^]|%in%|.)
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)

_SPELLINGS = {
    "*": r"* .* \ast \star",
    "×": r"× · \cdot \times \bullet \centerdot \cdotp",
    "/": r"/ ./ \div \slash",
    "^": "^ .^",
    "**": "**",
    "lt": r"< \lt",
    "le": r"<= =< ≤ \le \leq \leqslant \leqq",
    "gt": r"> \gt",
    "ge": r">= => ≥ \ge \geq \geqslant \geqq",
    "eq": "==",
    "ne": r"!= <> ≠ \ne \neq",
    "=": r"= := ≔ ≈ ≃ ≅ ≡ ≜ ← \approx \simeq \equiv \coloneqq \coloneq \triangleq \leftarrow",
    "∝": r"∝ \propto",
    "and": r"&& ∧ ∩ \land \wedge \cap",
    "or": r"∨ ∪ \lor \vee \cup",
    "not": r"¬ \neg \lnot",
    "in": r"∈ \in %in%",
    "forall": r"∀ \forall",
    "dots": r"\dots \ldots \cdots \dotsc \dotsb \dotsm \mathellipsis",
    "frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
    "binom": r"\binom \dbinom \tbinom",
    "over": r"\over",
    "bar": "\\bar \\overline \\widebar",
    "hat": "\\hat \\widehat",
    "indicator": "𝟙",
    "{": r"{ \{ \lbrace",
    "}": r"} \} \rbrace \right. \mright.",
    "(": r"( \lparen",
    ")": r") \rparen",
    "[": r"[ \lbrack",
    "]": r"] \rbrack",
    "|": r"| \vert \mid",
    "|(": r"\left| \mleft| \lvert \left\vert",
    "|)": r"\right| \mright| \rvert \right\vert",
    "⌊": r"⌊ \lfloor",
    "⌋": r"⌋ \rfloor",
    "⌈": r"⌈ \lceil",
    "⌉": r"⌉ \rceil",
    "%": r"% \%",
    "#": r"# \#",
    ",": ", {,}",
    ".": ". {.}",
    ";": r"; @ \\ \cr",
    ":": r": \colon",
    "_": r"_ \_",
    **{sign: sign for sign in "+-!&?'"},
}
_KINDS = {spelling: kind for kind, group in _SPELLINGS.items() for spelling in group.split()}
_ACCENTS = {"\u0304": "bar", "\u0302": "hat"}

_WORDS = {letter: name for name, letter in GREEK.items()} | {
    "∑": "sum",
    "∏": "prod",
    "√": "sqrt",
    "∛": "cbrt",
    "∞": "inf",
    "∂": "partial",
    r"\vartheta": "theta",
    r"\varphi": "phi",
    r"\varepsilon": "epsilon",
    r"\exponentialE": "e",
    r"\imaginaryI": "i",
    r"\surd": "sqrt",
}


def scan(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        message = f"This is too long. Keep it within {MAX_LENGTH:,} characters."
        raise ReadError(message, MAX_LENGTH, len(text))
    tokens = list(islice(_tokens(text), MAX_TOKENS + 1))
    if len(tokens) > MAX_TOKENS:
        raise tokens[MAX_TOKENS].error("This is too long. Simplify it.")
    return without_typesetting(tokens) if "\\" in text else tokens


def _tokens(text: str) -> Iterator[Token]:
    plain, origins = in_symbols(*normalize(text))
    spaced, module, module_start = False, "", 0
    for match in _TOKEN.finditer(plain):
        kind = match.lastgroup or ""
        if kind == "space":
            spaced = True
        elif kind == "module":
            module, module_start = match[0].rstrip(".:"), match.start()
        elif kind != "nothing":
            kind = "number" if kind == "digit" else kind
            start = origins[module_start if module else match.start()]
            token = Token(
                kind, match[0], start, origins[match.end() - 1] + 1, spaced, False, module
            )
            yield _identified(token) if kind in ("sign", "one") else token
            spaced, module = False, ""


def _identified(token: Token) -> Token:
    spelling = "".join(token.text.split())
    token.typeset = spelling.startswith("\\") or not spelling.isascii()
    if token.kind == "one":
        token.kind = "indicator"
    elif spelling in _KINDS:
        token.kind = _KINDS[spelling]
    elif spelling in _ACCENTS:
        token.kind, token.spaced, token.typeset = _ACCENTS[spelling], False, False
    elif spelling in _WORDS or (spelling[1:].isalpha() and spelling.isascii()):
        token.kind, token.text = "word", _WORDS.get(spelling, spelling[1:])
    elif spelling.startswith("\\\\"):
        token.kind = ";"
    return token
