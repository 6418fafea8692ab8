import json
import math

import pytest

from exercises.expressions import (
    Scope,
    free_symbols,
    over_sample,
    parse,
    substitute,
    symbol_latex,
    to_json,
    to_latex,
    to_text,
    uses_sample,
)

SCOPE = Scope(("theta", "mu", "k"), sample=True)
DENSITY = Scope(("x", "mu"))


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("2*theta*(1 - theta)", r"2\theta(1 - \theta)"),
        ("theta*2", r"\theta \cdot 2"),
        ("-n*log(theta) + -mu", r"-n\log\theta - \mu"),
        ("log(theta)*sum(x)", r"\log(\theta)\sum_{i=1}^{n} x_i"),
        ("sum(x)*log(theta)", r"\left(\sum_{i=1}^{n} x_i\right)\log\theta"),
        ("mean((x - mean(x))^2)", r"\frac{1}{n}\sum_{i=1}^{n} (x_i - \bar{x})^{2}"),
        ("sum(x - sum(x))", r"\sum_{i=1}^{n} \left(x_i - \sum_{j=1}^{n} x_j\right)"),
        ("exp(-theta)/max(x)", r"\frac{e^{-\theta}}{\max_{i} x_i}"),
        ("(2*pi)^(-n/2)", r"(2\pi)^{-n/2}"),
        ("ind(0 < mu <= theta)", r"\mathbf{1}\{0 < \mu \le \theta\}"),
        ("2*mean(x^2)", r"2 \cdot \frac{1}{n}\sum_{i=1}^{n} x_i^{2}"),
        ("-3*(theta/n)", r"-3 \cdot \frac{\theta}{n}"),
        ("mu*(theta/n)", r"\mu\frac{\theta}{n}"),
        ("log(sqrt(2*pi))", r"\log\left(\sqrt{2\pi}\right)"),
        ("ind(mu < 1/n)", r"\mathbf{1}\left\{\mu < \frac{1}{n}\right\}"),
        ("ind(all(x < mu))", r"\mathbf{1}\{x_i < \mu \text{ for all } i\}"),
        ("3.2e-18", r"3.2 \times 10^{-18}"),
    ],
)
def test_latex_is_set_as_in_a_textbook(text, latex):
    assert to_latex(parse(text, SCOPE)) == latex


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("lambda", r"\lambda"),
        ("mu0", r"\mu_0"),
        ("theta_star", r"\theta^*"),
        ("mu_hat", r"\hat{\mu}"),
        ("rate_hat", r"\widehat{\mathrm{rate}}"),
        ("p_hat", r"\hat{p}"),
        ("Emax", r"E_{\mathrm{max}}"),
        ("ED50", r"\mathrm{ED}_{50}"),
        ("rate_star", r"\mathrm{rate}^*"),
        ("x_m", "x_m"),
    ],
)
def test_a_name_reads_back_from_its_latex(name, latex):
    assert symbol_latex(name) == latex
    assert to_text(parse(latex, Scope((name,), sample=True))) == name


def test_json():
    tree = parse("where(x < 0.5, pi*mu, -inf)", DENSITY)
    expected = ["where", ["lt", "x", 0.5], ["mul", math.pi, "mu"], ["neg", ["inf"]]]
    assert json.loads(json.dumps(to_json(tree), allow_nan=False)) == expected


def test_a_tree_with_a_sample_has_no_json():
    with pytest.raises(ValueError, match="without a sample"):
        to_json(parse("xbar", SCOPE))


def test_an_estimator_can_be_substituted_into_a_sum():
    squares = over_sample("sum", parse("(x - mu)^2", DENSITY))
    profiled = substitute(squares, {"mu": parse("xbar", SCOPE)})
    assert profiled == parse(r"\sum_j (x_j - \bar x)^2", SCOPE)
    assert (free_symbols(squares), free_symbols(profiled)) == ({"mu", "n"}, {"n"})


def test_the_size_alone_is_not_the_sample():
    assert uses_sample(parse("X_1", SCOPE))
    assert not uses_sample(parse("n*theta", SCOPE))
