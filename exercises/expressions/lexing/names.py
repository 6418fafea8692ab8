"""Words to names. `nxbar` is split into three."""

from ..scope import Scope
from ..symbols import GREEK
from .compounds import joined
from .tokens import Token
from .vocabulary import Vocabulary, vocabulary_of


def named(tokens: list[Token], scope: Scope) -> list[Token]:
    vocabulary = vocabulary_of(scope)
    if vocabulary.has_compounds:
        tokens = joined(tokens, vocabulary)
    elements = _comprehension_names(tokens, vocabulary)
    result = []
    for place, token in enumerate(tokens):
        if token.kind != "word":
            result.append(token)
        elif token.text == "where" and place and not _is_called(tokens, place):
            result.append(token.renamed("if", token.text))
        elif token.text in elements:
            result.append(token.renamed("element", token.text))
        else:
            result += _split(token, vocabulary)
    return result


def _is_called(tokens: list[Token], place: int) -> bool:
    return any(token.kind == "(" and not token.spaced for token in tokens[place + 1 : place + 2])


def _split(token: Token, vocabulary: Vocabulary) -> list[Token]:
    is_one_sign = token.typeset and (token.text in GREEK or token.text == "int")
    if is_one_sign and token.text not in vocabulary.declared:
        return [token.renamed(*_GREEK.get(token.text, ("unknown", token.text)))]
    pieces = vocabulary.pieces(token.text)
    if len(pieces) == 1:
        return [token.renamed(*pieces[0])]
    tokens, start = [], token.end - len(token.text)
    for (kind, text), length in vocabulary.spans(token.text):
        tokens.append(Token(kind, text, max(start, token.start), max(start + length, token.start)))
        start += length
    first = tokens[0]
    first.start, first.spaced, first.typeset = token.start, token.spaced, token.typeset
    return tokens


_GREEK = {
    "pi": ("constant", "pi"),
    "psi": ("function", "digamma"),
    "chi": ("indicator", "ind"),
    "Sigma": ("aggregate", "sum"),
    "Pi": ("aggregate", "prod"),
    "Gamma": ("function", "gamma"),
    "Phi": ("function", "Phi"),
}


def _comprehension_names(tokens: list[Token], vocabulary: Vocabulary) -> set[str]:
    """The `v` of each `for v in x`."""
    return {
        name.text
        for place, token in enumerate(tokens[:-3])
        if token.text == "for" and vocabulary.scope.sample
        for name, keyword, source in [tokens[place + 1 : place + 4]]
        if keyword.text == "in" and source.text in ("x", "X") and name.text not in ("x", "X")
    }
