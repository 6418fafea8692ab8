import json
import math

import numpy as np
import pytest
from django.template import Context, Template
from playwright.sync_api import expect

from exercises import Exercise
from exercises.expressions import Call, Symbol, evaluate, to_json
from exercises.expressions.functions import FUNCTIONS
from exercises.figures import parse_figure
from exercises.inference.families import FAMILIES
from exercises.inference.likelihood import Likelihood
from exercises.parts.pictures import explorer
from tests.exercises.inference.members import member

PAGE = Template("""{% extends "interactive.html" %}{% block content %}
<form>{% include "explorer/explorer.html" %}<button>Submit</button></form>{% endblock %}""")
NORMAL = """
[model]
distribution = "Normal(mean=mu, sd=sigma)"
parameters = { mu = "(-inf, inf)", sigma = "(0, inf)" }
[sample]
size = %d
truth = { mu = 50, sigma = 15 }
"""


@pytest.fixture
def show(page, live_server):
    def show(picture, **context):
        html = PAGE.render(Context({"picture": picture, **context}))
        page.route("**/picture", lambda route: route.fulfill(body=html, content_type="text/html"))
        page.goto(f"{live_server.url}/picture")
        page.locator("[data-drawn]").wait_for()

    return show


def by_hand(size=10):
    exercise = Exercise.parse(
        f'title = "T"\nstatement = ""\n{NORMAL % size}\n[[part]]\nask = "maximize"'
    )
    return exercise.pose(exercise.draw(0))


@pytest.fixture
def problem(show):
    problem = by_hand()
    show(problem.questions()[0].form.picture, prefix="part")
    return problem


def point_on(page):
    return {name: float(page.locator(f"[name={name}]").input_value()) for name in ("mu", "sigma")}


def shown_log_likelihood(page):
    return float(page.locator(".log-likelihood").inner_text().split()[-1].replace("−", "-"))


def type_point(page, point):
    for name, text in point.items():
        page.locator(f"[name={name}]").fill(text)


def drag(page, plot, across, down):
    box = plot.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=8)
    page.mouse.up()


def in_browser(page, module, call, argument):
    """Numbers cross as text, because JSON has neither infinity nor NaN."""
    script = f"async a => {{ const m = await import('/static/explorer/{module}'); return {call}; }}"
    return np.array(page.evaluate(script, argument), dtype=float)


def test_every_function_has_the_servers_values(page, problem):
    values = [-np.inf, -30, -2.5, -2, -0.3, 0, 1e-5, 0.5, 1, 2, 3, 7.25, 40, np.inf, np.nan]
    for name, function in FUNCTIONS.items():
        symbols = "abc"[: function.arity]
        is_special = name in ("gamma", "lgamma", "digamma", "factorial", "choose")
        tried = [v for v in values if 0 < v < np.inf or v == -2.5] if is_special else values
        columns = dict(zip(symbols, np.meshgrid(*[tried] * len(symbols)), strict=True))
        tree = Call(name, tuple(map(Symbol, symbols)))
        expected = np.ravel(evaluate(tree, columns))
        rows = [
            {s: json.dumps(c.flat[i]) for s, c in columns.items()} for i in range(len(expected))
        ]
        call = (
            "a.rows.map(row => String(m.compile(a.tree)("
            "Object.fromEntries(Object.entries(row).map(([k, v]) => [k, Number(v)])))))"
        )
        found = in_browser(page, "expression.js", call, {"tree": to_json(tree), "rows": rows})
        np.testing.assert_allclose(
            found, expected, rtol=1e-11, atol=1e-14 * is_special, err_msg=name
        )


def test_every_family_has_the_servers_log_likelihood(page, problem):
    for family in FAMILIES:
        model, truth, data = member(family, size=200)
        likelihood = Likelihood(model, data)
        points = [{name: value * scale for name, value in truth.items()} for scale in (0.6, 1, 1.4)]
        call = "a.points.map(point => String(new m.Likelihood(a.picture).at(point)))"
        argument = {"picture": explorer(likelihood, []), "points": points}
        found = in_browser(page, "likelihood.js", call, argument)
        np.testing.assert_allclose(found, [likelihood.at(p) for p in points], rtol=1e-11)


def test_typing_with_a_decimal_comma_moves_the_picture_and_keeps_the_text(page, problem):
    type_point(page, {"mu": "50,5", "sigma": "15"})
    expected = problem.study.likelihood.at({"mu": 50.5, "sigma": 15})
    assert shown_log_likelihood(page) == pytest.approx(expected, abs=6e-4)
    expect(page.locator("[name=mu]")).to_have_value("50,5")


def test_enter_in_a_box_does_not_submit(page, problem):
    page.evaluate("addEventListener('submit', e => { window.sent = true; e.preventDefault(); })")
    page.locator("[name=mu]").press("Enter")
    assert page.evaluate("window.sent") is None


def test_keys_and_nudge_buttons_move_one_step(page, problem):
    step = problem.questions()[0].form.picture["sliders"][0]["step"]
    start = point_on(page)["mu"]
    page.get_by_label("μ, slider").press("ArrowRight")
    page.get_by_label("Increase μ").click()
    assert point_on(page)["mu"] == pytest.approx(start + 2 * step)


def test_dragging_the_curve_right_and_up_raises_the_mean_and_narrows_it(page, problem):
    type_point(page, {"mu": "48", "sigma": "14"})
    drag(page, page.locator(".plots svg"), 25, -20)
    point = point_on(page)
    assert point["mu"] > 48
    assert point["sigma"] < 14


def test_a_touch_on_the_trail_sets_both_parameters(page, problem):
    start, box = point_on(page), page.locator(".asides svg").last.bounding_box()
    touch = {"x": box["x"] + box["width"] * 0.5, "y": box["y"] + box["height"] * 0.4}
    device = page.context.new_cdp_session(page)
    device.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [touch]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert all(point_on(page)[name] != value for name, value in start.items())


def test_the_best_point_so_far_can_be_returned_to_and_earns_credit(page, problem):
    type_point(page, problem.right_answer("maximize"))
    page.get_by_label("σ, slider").press("End")
    page.get_by_role("button", name="Back to my best").click()
    answer = {name: str(value) for name, value in point_on(page).items()}
    assert problem.grade("maximize", answer).verdict == "correct"


def test_a_graded_picture_marks_no_maximum_and_never_fills_its_bar(page, problem):
    type_point(page, problem.right_answer("maximize"))
    expect(page.locator(".summit, .contour")).to_have_count(0)
    assert "scaleX(1)" not in page.locator(".gauge.best .track span").get_attribute("style")


def test_two_hundred_points_do_not_underflow(page, show):
    problem = by_hand(200)
    show(problem.questions()[0].form.picture, prefix="part")
    type_point(page, problem.right_answer("maximize"))
    assert math.exp(shown_log_likelihood(page)) == 0
    expect(page.locator(".gauge.current .amount")).to_contain_text("× 10−3")
    assert "scaleX(0)" not in page.locator(".gauge.current .track span").get_attribute("style")


def test_a_lectures_explorer_shows_contours_and_goes_to_the_maximum(page, show):
    picture = parse_figure(NORMAL % 10)
    show(picture)
    page.get_by_role("button", name="Go to the maximum").click()
    expect(page.locator(".summit")).to_be_visible()
    assert page.locator(".contour").count() > 3
    mean = float(page.get_by_label("μ", exact=True).input_value())
    assert mean == pytest.approx(np.mean(picture["data"]))


def test_resampled_curves_settle_as_the_sample_grows(page, show):
    show(
        parse_figure("""
kind = "settling"
truth = 0.3
range = [0.02, 0.98]
model = { distribution = "Bernoulli(p=theta)", parameters = { theta = "[0, 1]" } }
""")
    )
    scatter = "document.querySelector('.summits').getBBox().width"
    before = page.evaluate(scatter)
    page.get_by_label("Sample size").press("End")
    assert page.evaluate(scatter) < before
