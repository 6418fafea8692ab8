from random import Random

import pytest

from exercises.expressions import parse, to_latex

from .trees import EXACT_NOTATIONS, SCOPE, as_typeset, random_tree


@pytest.mark.parametrize("notation", EXACT_NOTATIONS)
def test_a_random_tree_reads_back_as_itself(notation):
    for seed in range(300):
        tree = random_tree(Random(seed))
        assert parse(notation(tree), SCOPE) == tree, notation(tree)


def test_a_random_tree_reads_back_from_latex_up_to_what_print_does_not_show():
    for seed in range(600):
        tree = random_tree(Random(seed))
        assert as_typeset(parse(to_latex(tree), SCOPE)) == as_typeset(tree), to_latex(tree)
