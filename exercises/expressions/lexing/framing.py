"""What surrounds an answer: the name before it, the full stop after it, and a `+ const`."""

import re
from itertools import pairwise

from ..scope import Scope
from .tokens import Token, outermost
from .vocabulary import vocabulary_of

_CONSTANT_WORDS = frozenset({"const", "constant", "constants", "cst", "cte", "c", "k"})
_BEFORE_A_CONDITION = frozenset({",", "for", "if", "when", "where"})
_AFTER_A_TERM = _BEFORE_A_CONDITION | {"+", "-"}
_OF_ANY_MODEL = frozenset({"f", "P", "Pr", "E", "Var", "L", "l", "ell"})
_OF_A_LIKELIHOOD = frozenset({"l", "ell", "lik", "likelihood", "loglik", "loglikelihood"})
_QUANTIFIERS = frozenset({"all", "each", "every"})
_OF_A_RATIO = ("d", "partial", "hat")
_LAST_RANGE = re.compile(
    r"(?: ,| (?:, )?(?:for|from|over|where))(?: [ijk] (?:=|in|from))? 1"
    r" (?:to|:|(?:, 2 )?(?:, )?…(?: ,)?) n$"
)
_NEVER_IN_A_NAME = frozenset({"+", "-", "*", "×", "lt", "le", "gt", "ge", "=", "!"})


def unframed(tokens: list[Token], scope: Scope) -> list[Token]:
    while tokens and tokens[-1].kind in (".", ",", ";"):
        tokens = tokens[:-1]
    if tokens and tokens[-1].kind == "number":
        tokens[-1].text = tokens[-1].text.removesuffix(".")
    tokens, is_first = _without_last_range(tokens), True
    while length := _name_length(tokens, scope, is_first):
        tokens, is_first = tokens[length:], False
    return tokens


def _without_last_range(tokens: list[Token]) -> list[Token]:
    """`sum(x_i), i = 1..n` ends by saying what is assumed anyway."""
    if not tokens or tokens[-1].text != "n" or _QUANTIFIERS & {token.text for token in tokens}:
        return tokens
    tail = " ".join("…" if token.kind == "dots" else token.text for token in tokens[-14:])
    match = _LAST_RANGE.search(tail)
    return tokens[: -len(match[0].split())] if match else tokens


def _name_length(tokens: list[Token], scope: Scope, is_first: bool) -> int:
    """How many tokens a leading `name =` takes, or 0. Only the first name may mention x."""
    for place, token in outermost(tokens):
        is_arrow = token.kind == "lt" and _is_tight_minus(tokens[place + 1 : place + 2])
        if is_arrow or token.kind in ("=", "∝"):
            name = tokens[:place]
            is_name = _is_name(name, scope) and (is_first or not _mentions_data(name, scope))
            return place + 1 + is_arrow if is_name or _is_general(name, scope) else 0
    return 0


def _is_general(tokens: list[Token], scope: Scope) -> bool:
    """Working that holds for any model, such as `prod f(x_i)`, only names what follows it."""
    texts = [token.text for token in tokens]
    if not texts or texts[-1] in ("i", "j", "k") or _BEFORE_A_CONDITION.intersection(texts):
        return False
    return any(
        name in _OF_ANY_MODEL and name not in scope.variables and after in ("(", "[", "_", "'")
        for name, after in pairwise(texts)
    )


def _is_tight_minus(tokens: list[Token]) -> bool:
    return bool(tokens) and tokens[0].kind == "-" and not tokens[0].spaced


def _is_name(tokens: list[Token], scope: Scope) -> bool:
    if not tokens:
        return True
    if tokens[0].kind not in ("word", "hat", "bar", "frac", "{", "^"):
        return False
    words = [token.text for token in tokens if token.kind == "word"]
    if any(word.lower().endswith(("likelihood", "lik")) for word in words) or words[1:] == ["hat"]:
        return True
    outer = [token for _, token in outermost(tokens)]
    if outer and outer[-1].kind == "*":
        outer.pop()
    kinds = {token.kind for token in outer if not _is_raised_star(token, tokens)}
    if kinds & _NEVER_IN_A_NAME or _BEFORE_A_CONDITION.intersection(words):
        return False
    if kinds & {"/", "frac"}:
        return any(token.text.startswith(_OF_A_RATIO) or token.kind == "hat" for token in tokens)
    return _is_worded_as_a_name(tokens, outer, words, scope)


def _is_raised_star(token: Token, tokens: list[Token]) -> bool:
    return token.kind == "*" and tokens[tokens.index(token) - 1].kind == "^"


def _is_worded_as_a_name(
    tokens: list[Token], outer: list[Token], words: list[str], scope: Scope
) -> bool:
    """`log L(θ)` and `Var(θ̂)` are names. `log(2)` and the `sum_i` of `sum_i=1^n` are not."""
    vocabulary = vocabulary_of(scope)
    kinds = {kind for t in outer if t.kind == "word" for kind, _ in vocabulary.pieces(t.text)}
    if not words or (words[0] in ("e", "pi") and kinds == {"constant"}):
        return False
    if not kinds & {"function", "aggregate"}:
        return True
    if len(words) > 1 and words[1].lower() in _OF_A_LIKELIHOOD:
        return True
    is_range = words[-1] in ("i", "j", "k") and tokens[-1].kind == "word"
    has_number = any(token.kind == "number" for token in tokens)
    return not (is_range or has_number or _mentions_data(tokens, scope))


def _mentions_data(tokens: list[Token], scope: Scope) -> bool:
    pieces = vocabulary_of(scope).pieces
    return any(kind == "sample" for t in tokens if t.kind == "word" for kind, _ in pieces(t.text))


def without_constant(tokens: list[Token], scope: Scope, allowed: bool) -> list[Token]:
    """Drop a term such as `+ C`, or refuse it where every term counts."""
    for place, token in outermost(tokens):
        if token.kind != "word" or token.text.lower() not in _CONSTANT_WORDS:
            continue
        end = _end_of_constant(tokens, place)
        is_term = (place == 0 or tokens[place - 1].kind in ("+", "-")) and (
            tokens[end].text in _AFTER_A_TERM if end < len(tokens) else place > 0
        )
        if is_term and not _is_declared(tokens[place:end], scope):
            if not allowed:
                raise token.error(
                    f"This answer needs all of its terms. Write out what {token.text} stands for."
                )
            return without_constant(tokens[: max(place - 1, 0)] + tokens[end:], scope, allowed)
    return tokens


def _is_declared(tokens: list[Token], scope: Scope) -> bool:
    spelling = "".join(token.text for token in tokens if token.kind in ("word", "number"))
    return spelling.lower() in map(str.lower, vocabulary_of(scope).declared)


def _end_of_constant(tokens: list[Token], place: int) -> int:
    """Past `const.`, `C'`, `C_1` or `C(x)`."""
    texts = [token.text for token in tokens[place + 1 : place + 4]]
    if texts in (["(", "x", ")"], ["(", "X", ")"]):
        return place + 4
    if texts[:1] == ["_"] and len(texts) > 1 and texts[1].isdigit():
        return place + 3
    return place + 1 + (texts[:1] in (["."], ["'"]))
