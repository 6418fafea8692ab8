import json
import re
from decimal import Decimal

import pytest

from exercises import AuthorError, Exercise, MisfitError, Variant, render_markdown
from tests.exercises.problems import (
    BERNOULLI,
    EXPONENTIAL,
    NORMAL,
    POSITIVE,
    POWER_LAW,
    UNIFORM,
    attempt,
    data,
    drawn,
    model,
    part,
    pose,
    text,
    verdict,
)

ESTIMATE = part("estimate")
SCALED = text(
    "[constants]\nc = { choose = [2, 3, 5] }\n",
    model("Uniform(low=0, high=c*theta)", theta=POSITIVE),
    drawn(5, theta=4),
    ESTIMATE,
    statement="$@{model}$, with $n = @{n}$: @{sample}",
)


def test_a_seed_gives_one_variant_and_others_differ():
    exercise = Exercise.parse(SCALED)
    variants = [exercise.draw(seed) for seed in range(30)]
    assert variants[7] == exercise.draw(7)
    assert len({variant.sample for variant in variants}) == 30
    assert len({variant.constants for variant in variants}) == 3


def test_the_key_comes_from_the_stored_data_as_shown():
    exercise = Exercise.parse(SCALED)
    stored = json.loads(json.dumps(exercise.draw(0).to_json()))
    stored |= {"constants": {"c": "5"}, "data": ["1.50", "8.25"]}
    problem = exercise.pose(Variant.from_json(stored))
    assert problem.statement == r"$\mathrm{Unif}[0, 5\theta]$, with $n = 2$: 1.50, 8.25"
    assert problem.data_text == "1.50, 8.25"
    assert verdict(problem, "estimate", "1.65") == "correct"


def test_no_sample_is_all_equal_or_rounded_out_of_its_support():
    for seed in range(150):
        assert (
            len(set(pose(BERNOULLI, drawn(10, theta=0.2), ESTIMATE, seed=seed).study.sample.values))
            == 2
        )
        sample = pose(POWER_LAW, drawn(6, 1, theta=1), part("score"), seed=seed).study.sample
        assert 0 < min(sample.values) <= max(sample.values) < 1


def test_a_sample_with_no_mle_is_drawn_again():
    declared = model("Normal(mean=t, sd=1)", t=POSITIVE)
    for seed in range(20):
        assert sum(pose(declared, drawn(3, t=0.1), ESTIMATE, seed=seed).study.sample.values) > 0


def test_letter_case_does_not_matter_in_a_kind_or_a_family():
    problem = pose(UNIFORM.replace("Uniform", "UNIFORM"), part("Log-Likelihood"))
    assert verdict(problem, "log-likelihood", "-n log(theta)") == "correct"


def test_counts_are_shown_as_a_table_and_copied_as_rows():
    problem = pose(BERNOULLI, data(0, 1), "counts = [7, 9]\n", ESTIMATE, statement="@{sample}")
    assert "<table" in render_markdown(problem.statement)
    assert problem.data_text == "x\tcount\n0\t7\n1\t9"


def test_computed_values_are_substituted():
    problem = pose(
        UNIFORM, data(1.1, 2.2), '[computed]\nS = "sum(x)"\n', ESTIMATE, statement="@{S}"
    )
    assert problem.statement == "3.3"


@pytest.mark.parametrize(
    "changed",
    [
        text(BERNOULLI, drawn(5, theta=0.5), ESTIMATE),
        text("[constants]\nc = 2\n", EXPONENTIAL, drawn(5, theta=1), ESTIMATE),
        text(EXPONENTIAL, part("estimator")),
        text(EXPONENTIAL, '[[case]]\nname = "new"\n', drawn(5, theta=1), ESTIMATE),
        text(model("Uniform(low=t, high=t + 0.001)", t=POSITIVE), drawn(5, 6, t=1), ESTIMATE),
    ],
)
def test_a_version_that_the_data_no_longer_fit_is_refused(changed):
    variant = Exercise.parse(text(EXPONENTIAL, drawn(5, theta=1), ESTIMATE)).draw(0)
    with pytest.raises(MisfitError):
        Exercise.parse(changed).adopt(variant)


def test_the_best_answer_counts_and_a_hint_costs_only_later_ones():
    hints = "hints = [{ text = 'a', cost = 0.2 }, { text = 'b', cost = 0.3 }]"
    problem = pose(UNIFORM, data(1, 3), part("estimator", hints, "weight = 3"), ESTIMATE)
    wrong, number = attempt(problem, "estimator", "xbar"), attempt(problem, "estimate", "3")
    assert problem.credit([attempt(problem, "estimator", "max(x)"), wrong]) == Decimal("0.75")
    assert problem.credit([attempt(problem, "estimator", "max(x)", 2), number]) == Decimal("0.625")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("title = ", "not valid TOML"),
        ('title = "\\sigma"', "single quotes"),
        ("a = " + "[" * 5000, "nested"),
        (text(), "part: this field is needed"),
        (text(part("guess")), "part 1: ask: choose from"),
        (text(UNIFORM, part("estimator", 'kye = "1"')), "part 1: kye: there is no such field"),
        (text(UNIFORM, part("estimator", 'key = "max(y)"')), "part “estimator”: key: cannot read"),
        (text(UNIFORM, part("estimator", 'key = "theta"')), "cannot contain the parameter"),
        (text(UNIFORM, part("estimator"), part("estimator")), "two parts have this id"),
        (text(POWER_LAW, part("estimator")), "give a `key`"),
        (text(NORMAL, part("estimator")), "with `of`: mu or sigma"),
        (text(UNIFORM, 'support = "[0, 1]"\n', ESTIMATE), "the distribution has another"),
        (text(UNIFORM, ESTIMATE), "needs a [sample]"),
        (text(part("score")), "needs a [model]"),
        (text(UNIFORM, part("score")), "support depends on a parameter"),
        (text(UNIFORM, part("fisher-information")), "support depends on a parameter"),
        (text(UNIFORM, drawn(5, theta=-1), ESTIMATE), "outside the parameter space"),
        (text(UNIFORM, drawn(10**7, theta=1), ESTIMATE), "size: give a whole number"),
        (text(UNIFORM, part("estimator"), statement="@{theta}"), "@{theta} stands for nothing"),
        (text(model("Normal(t, 1)", t=POSITIVE), ESTIMATE), "Normal(mean=..., sd=...)"),
        (text(model("Bernoulli(p=t)", t=POSITIVE), ESTIMATE), "p must stay in [0, 1]"),
        (text(model("Poisson(rate=t)", t="positive"), ESTIMATE), "parameters: cannot read"),
        (text(model("Poisson(rate=n)", n=POSITIVE), ESTIMATE), "the name n is taken"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_authors_error_names_the_place_and_the_mend(source, message):
    with pytest.raises(AuthorError, match=re.escape(message)):
        Exercise.parse(source)
