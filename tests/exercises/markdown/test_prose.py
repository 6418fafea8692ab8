import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.markdown import render_inline, render_markdown


def formulas(text):
    pattern = r'class="math[^"]*">\\[(\[](.*?)\\[)\]]\.?</span>'
    found = re.findall(pattern, render_markdown(text), re.S)
    return [unescape(tex) for tex in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a_2 b_8$", ["a_2 b_8"]),
        (r"$\theta^*$ and $\mathbb{P}_{\theta^*}$", [r"\theta^*", r"\mathbb{P}_{\theta^*}"]),
        ("the $ x^{(i)} $ is the $i$th", [" x^{(i)} ", "i"]),
        ("a sum $a +\nb$ that wraps", ["a +\nb"]),
        ("so $$ a * b * c $$ holds", [" a * b * c "]),
        ("$$\na\n- b\n= c\n$$", ["\na\n- b\n= c\n"]),
        (r"\(a_1\) and \[b_2 \\[2pt] c\]", ["a_1", r"b_2 \\[2pt] c"]),
        (r"$\{x : 0 < x\}$", [r"\{x : 0 < x\}"]),
        (r"$1 \text{ if $x$ is odd}$", [r"1 \text{ if $x$ is odd}"]),
        ("- $a_1$\n- $$b_1$$\n  1. $c_1$", ["a_1", "b_1", "c_1"]),
        ("> $$\n> a > b\n> $$", ["\n a > b\n "]),
        ("| f | g |\n|---|---|\n| $|x|$ | $P(a|b)$ |", ["|x|", "P(a|b)"]),
        ("**$x$** and $2x$ and $1 - p $", ["x", "2x", "1 - p "]),
        ("It costs $5 for each $x$.", ["x"]),
        (r"\$3 buys $\$x$", [r"\$x"]),
        ("`$` and $x$", ["x"]),
        ("a\r\n$b$\r\n", ["b"]),
    ],
)
def test_formulas_pass_through_intact(text, expected):
    assert formulas(text) == expected


def test_a_bare_environment_is_a_displayed_formula():
    tex = "\\begin{align*}\na &= b_1 \\\\\n  &= c_1\n\\end{align*}"
    assert formulas(f"Then\n{tex}\nfollows.") == [tex]


@pytest.mark.parametrize(
    "text",
    ["$5 and $10", "$5-$10", "`$x$`", "```\n$x$\n```", "    $x$", "$a\n\nb$", "[a](/$x/$y)"],
)
def test_prices_code_and_addresses_stay_text(text):
    assert formulas(text) == []
    assert render_markdown(text).count("$") == 2


def test_a_formula_with_bars_leaves_the_table_whole():
    assert render_markdown("| f | g |\n|---|---|\n| $|x|$ | 1 |").count("<td>") == 2


def test_punctuation_stays_with_its_formula():
    assert render_inline("so ($x$).") == 'so <span class="math">(\\(x\\)).</span>'


def test_a_displayed_formula_does_not_break_its_paragraph():
    assert render_markdown("a $$x$$ b") == '<p>a <span class="math display">\\[x\\]</span> b</p>\n'


@pytest.mark.parametrize(
    "text", ["<script>alert(1)</script>", "$<script>$", "a <script> b", "    $<script>$"]
)
def test_html_is_escaped(text):
    assert "<script" not in render_markdown(text)


def test_a_link_cannot_run_a_script():
    assert "javascript:" not in render_markdown("[a](javascript:alert(1))")


def test_a_formula_cannot_leave_an_attribute():
    html = render_markdown('[a](/b "$" onclick="x$") ![$" onload="x$](/c)')
    assert '" onclick' not in html
    assert '" onload' not in html


def test_inline_text_has_no_paragraph():
    assert render_inline("*a*") == "<em>a</em>"
    assert render_inline("a\n\nb") == "<p>a</p>\n<p>b</p>"


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*"$\\`*_[]()<>|\n x1\ue000\ue001", "$$", "\\begin{a}"])))
def test_no_placeholder_reaches_the_page(pieces):
    assert not re.search("[\ue000\ue001]", render_markdown("".join(pieces)))


def test_tex_without_dollars_keeps_its_underscores():
    tex = r"\hat{p}_n = \sum_{i} x_i"
    assert render_markdown(f"{tex} and _this_") == f"<p>{tex} and <em>this</em></p>\n"
