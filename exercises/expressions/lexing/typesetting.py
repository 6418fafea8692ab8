"""LaTeX that changes how a formula looks, and not what it means."""

from .tokens import Token, closing

_SCRIPTS = {"underset": "_", "overset": "^", "stackrel": "^"}
_TAKES_A_GROUP = ("frac", "binom", "bar", "hat", "font", "_", "^")


def without_typesetting(tokens: list[Token]) -> list[Token]:
    tokens = list(tokens)
    for place in reversed(range(len(tokens) - 1)):
        token = tokens[place]
        if token.kind == "font":
            _drop_font(tokens, place)
        elif token.kind == "{":
            _drop_needless_braces(tokens, place)
        elif token.text in _SCRIPTS and tokens[place + 1].kind == "{":
            _stacked_to_script(tokens, place)
    return tokens


def _drop_font(tokens: list[Token], place: int) -> None:
    r"""Drop `\text` and its like, and their braces where these hold words and not a formula."""
    spaced = tokens.pop(place).spaced
    if place < len(tokens) and tokens[place].kind == "{":
        end = closing(tokens, place)
        inside = tokens[place + 1 : end]
        if end < len(tokens) and all(map(_is_wording, inside)):
            tokens[place : end + 1] = inside
    if place < len(tokens):
        tokens[place].spaced |= spaced


def _is_wording(token: Token) -> bool:
    return token.kind in ("word", ",", ".", ";", ":") or token.text.isdigit()


def _drop_needless_braces(tokens: list[Token], place: int) -> None:
    """Equation editors write `{x}_{i}`."""
    kinds = [token.kind for token in tokens[place + 1 : place + 4]]
    if kinds not in (["word", "}", "_"], ["word", "}", "^"]) or tokens[place].typeset:
        return
    if not place or not _takes_a_group(tokens[place - 1], script=kinds[-1]):
        tokens[place + 1].spaced |= tokens[place].spaced
        tokens[place : place + 3] = [tokens[place + 1]]


def _takes_a_group(token: Token, script: str) -> bool:
    if token.kind == "word":
        return token.text == "sqrt" or not token.typeset
    return token.kind in _TAKES_A_GROUP or (token.kind == "}" and script == "^")


def _stacked_to_script(tokens: list[Token], place: int) -> None:
    r"""`\underset{i}{\max}` is `\max_{i}`."""
    middle = closing(tokens, place + 1) + 1
    if middle < len(tokens) and tokens[middle].kind == "{":
        end = closing(tokens, middle)
        sign = tokens[place].renamed(_SCRIPTS[tokens[place].text], "")
        stacked = [*tokens[middle + 1 : end], sign, *tokens[place + 1 : middle]]
        whole = sign.start, tokens[min(end, len(tokens) - 1)].end
        for token in stacked:  # Reordered, they can only point at the whole.
            token.start, token.end = whole
        tokens[place : end + 1] = stacked
