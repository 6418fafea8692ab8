from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseapp.gradebook.totals import Counted, Group, Scheme, total

LETTERS = (("A", Decimal(90)), ("B", Decimal(80)), ("F", Decimal(0)))
quickly = settings(derandomize=True, max_examples=300, deadline=None)
hundredths = st.integers(-500, 12_000).map(lambda n: Decimal(n) / 100)
marks = st.lists(st.tuples(hundredths, st.sampled_from([0, 1, 5, 10, 37, 100])), max_size=7)


def total_of(*categories):
    """Each is a weight, how many to drop, and pairs of points earned and possible."""
    groups = [Group("", Decimal(weight), drop) for weight, drop, _ in categories]
    counted = [
        Counted(index, group, Decimal(earned), Decimal(possible))
        for group, (_, _, pairs) in zip(groups, categories, strict=True)
        for index, (earned, possible) in enumerate(pairs)
    ]
    return total(Scheme(tuple(groups), LETTERS), counted)


def test_categories_are_weighted():
    result = total_of((40, 0, [(8, 10), (10, 20)]), (60, 0, [(45, 50)]))
    assert (result.percent, result.letter) == (78, "F")


def test_a_category_with_nothing_in_it_is_no_zero():
    assert total_of((40, 0, [(8, 10)]), (60, 0, [])).percent == 80


@pytest.mark.parametrize("category", [(40, 0, []), (0, 0, [(1, 2)]), (40, 0, [(3, 0)])])
def test_there_is_no_total_until_something_counts(category):
    assert total_of(category)[:2] == (None, "")


def test_the_drop_that_helps_most_need_not_be_the_lowest_percentage():
    result = total_of((1, 1, [(80, 100), (20, 100), (1, 20)]))
    assert (result.percent, result.dropped) == (Decimal("67.5"), {1})


def test_the_last_mark_is_never_dropped():
    assert total_of((1, 5, [(3, 10), (7, 10)])).percent == 70


def test_extra_credit_is_never_dropped():
    assert total_of((1, 1, [(1, 0), (8, 10), (2, 10)])).percent == 90


def test_the_letter_follows_the_total_as_shown():
    assert total_of((1, 0, [("899.95", 1000)]))[:2] == (90, "A")
    assert total_of((1, 0, [("899.94", 1000)]))[:2] == (Decimal("89.99"), "B")


def test_thirds_that_add_up_to_a_half_round_up():
    thirds = [(1, 0, [(earned, 300)]) for earned in (100, 100, "100.15")]
    assert total_of(*thirds).percent == Decimal("33.35")
    assert total_of(*[(1, 0, [(e, 3000)]) for e in (1000, 1000, "1000.15")]).percent == Decimal(
        "33.34"
    )


@quickly
@given(marks, st.integers(1, 4))
def test_dropping_gives_the_best_of_all_choices_and_never_hurts(pairs, drop):
    def share(dropped):
        kept = [pair for index, pair in enumerate(pairs) if index not in dropped]
        return Fraction(sum(earned for earned, _ in kept)) / sum(possible for _, possible in kept)

    droppable = [index for index, (_, possible) in enumerate(pairs) if possible]
    result = total_of((1, drop, pairs))
    if not droppable:
        assert result.percent is None
        return
    choices = [(), *combinations(droppable, min(drop, len(droppable) - 1))]
    assert share(result.dropped) == max(map(share, choices))
    assert result.percent >= total_of((1, 0, pairs)).percent


@quickly
@given(marks.filter(lambda pairs: any(p for _, p in pairs)), st.integers(0, 3), st.data())
def test_a_better_mark_never_lowers_a_total(pairs, drop, data):
    index = data.draw(st.integers(0, len(pairs) - 1))
    better = [(earned + (n == index), possible) for n, (earned, possible) in enumerate(pairs)]
    assert total_of((1, drop, better)).percent >= total_of((1, drop, pairs)).percent
