from collections import Counter

import pytest

from courseapp.authoring.columns import read_columns, read_values
from courseapp.authoring.composing import compose
from courseapp.authoring.recipe_form import FIRST_RECIPE, PRESETS
from courseapp.roster.tables import TableError
from exercises import AuthorError, Exercise
from exercises.verification import verify

DATA = ["1.50", "0.2", "3", "4.25", "0.9", "2.2", "7", "7"]


def exercise_of(**typed):
    return Exercise.parse(compose(FIRST_RECIPE | typed))


@pytest.mark.parametrize("family", PRESETS)
def test_every_family_starts_as_a_sound_exercise(family):
    asks = ["estimate"] if family == "Cauchy" else FIRST_RECIPE["asks"]  # it has no closed form
    assert verify(exercise_of(family=family, asks=asks, **PRESETS[family]), seeds=3) == []


@pytest.mark.parametrize("story", [r"$\theta$ and 'quotes'", "''' and \"\"\" \\", "tab\there"])
def test_a_story_is_kept_to_the_letter(story):
    assert exercise_of(story=story).spec.statement.strip().startswith(story)


def test_whole_data_keep_their_order_and_digits():
    variant = exercise_of(source="whole", observations="\n".join(DATA)).draw(1)
    assert list(map(str, variant.sample.values)) == DATA


def test_a_subsample_is_drawn_without_replacement():
    exercise = exercise_of(source="subsample", observations=", ".join(DATA), size="5")
    samples = [tuple(map(str, exercise.draw(seed).sample.values)) for seed in range(20)]
    assert all(len(each) == 5 and Counter(each) <= Counter(DATA) for each in samples)
    assert len(set(samples)) > 15


@pytest.mark.parametrize(
    ("data", "size", "message"),
    [("1 2 3", "2, 4", "from 1 to 3"), ("1 2 -3 4 5", "2", "-3 is outside")],
)
def test_data_that_cannot_be_subsampled(data, size, message):
    with pytest.raises(AuthorError, match=message):
        exercise_of(source="subsample", observations=data, size=size)


@pytest.mark.parametrize(
    "text",
    [
        "1.5, -2, 30",
        "1.5 −2 30",
        "wait\r\n1.5\r\nNA\r\n-2\r\n\r\n3e1",
        "Waits\n\nmin\n+1.5\n-2\n30",
    ],
)
def test_ways_to_paste_a_column(text):
    assert read_values(text) == ("1.5", "-2", "30")


def test_commas_are_decimal_marks_only_when_said():
    assert read_values("1,5\n2,25", decimal_comma=True) == ("1.5", "2.25")
    with pytest.raises(TableError, match="decimal marks"):
        read_values("1,5\n2,25")


def test_a_typo_is_named_with_its_row():
    with pytest.raises(TableError, match=r"Row 3: “2\.o”"):
        read_values("wait\n1\n2.o\n3")


def test_a_total_is_not_an_observation():
    (column,) = read_columns(b"stop;wait\nA;1.5\nB;\nC;2\nTotal;3.5\n")
    assert (column.name, column.values, column.skipped) == ("wait", ("1.5", "2"), 1)


@pytest.mark.parametrize("flaw", ["inf", "#DIV/0!", "about 1.5"])
def test_a_flawed_first_value_is_not_taken_for_a_heading(flaw):
    for table in (f"wait\n{flaw}\n2\n3", f"day,wait\n1,{flaw}\n2,2\n3,3"):
        assert read_columns(table.encode())[-1].fault.startswith(f"Row 2: “{flaw}”")


def test_a_familys_statement_prints_its_density():
    exercise = exercise_of()
    assert r"f(x) = \theta" in exercise.pose(exercise.draw(0)).statement
