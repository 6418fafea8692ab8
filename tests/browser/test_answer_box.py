import pytest
from playwright.sync_api import expect


@pytest.fixture
def part(demo, page):
    """The estimator of a freshly drawn problem. Staff can practise any exercise."""
    demo.sign_in(page, "instructor")
    page.goto(f"{demo.url}/courses/1/assignments/mle-homework/1/")
    title = page.locator("h1").inner_text()
    page.get_by_role("link", name="Practice").click()
    page.get_by_role("link", name=title, exact=True).click()
    drawn = page.locator(".problem").get_attribute("id")
    page.get_by_role("button", name="Try it with new numbers").click()
    expect(page.locator(".problem")).not_to_have_id(drawn)
    return page.locator(".part[id$=-estimator]")


@pytest.fixture
def box(part):
    return part.locator("input[name=value]")


def test_the_preview_typesets_or_explains(part, box):
    box.press_sequentially("sum(x_i)/n")
    expect(part.locator(".preview mjx-mfrac")).to_be_visible()
    box.fill("1/2n")
    expect(part.locator(".preview .unread")).to_be_visible()


def test_a_students_text_is_never_typeset(part, box, page):
    box.fill(r"\(\href{a}{b}\)")
    box.press("Enter")
    expect(part.locator(".notice")).to_be_visible()
    page.reload()
    expect(page.locator(".statement mjx-container").first).to_be_visible()
    expect(part.locator(".notice mjx-container")).to_have_count(0)


def test_the_palette_inserts_at_the_cursor(part, box, page):
    part.get_by_title("Sum over the sample").click()
    part.get_by_title("One observation").click()
    page.keyboard.press("End")
    page.keyboard.type("/n")
    expect(box).to_have_value("Σ(x_i)/n")
    page.keyboard.press("Enter")
    expect(part.locator(".feedback .status")).to_have_text("Correct")


def test_a_wrong_estimator_keeps_the_focus_and_gets_a_picture(part, box):
    box.fill("xbar^2 / 3")
    box.press("Enter")
    expect(part.locator(".feedback .status")).to_have_text("Not right")
    expect(part.locator(".feedback svg").first).to_be_visible()
    expect(box).to_be_focused()


def test_the_data_can_be_copied(part, page, demo):
    page.get_by_role("button", name="Copy the data").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == demo.problem_on(page).data_text


def test_typed_text_survives_a_reload(box, page):
    box.fill("sum(x_i")
    page.reload()
    expect(box).to_have_value("sum(x_i")


def test_a_lost_connection_is_reported_and_the_text_kept(part, box, page):
    page.context.set_offline(True)
    box.fill("xbar")
    box.press("Enter")
    expect(part.get_by_role("alert")).to_contain_text("did not confirm")
    page.context.set_offline(False)
    box.press("Enter")
    expect(part.locator(".feedback .status")).to_have_text("Correct")


def test_a_forced_sign_in_comes_back_to_the_text(part, box, page, demo):
    page.context.clear_cookies(name="sessionid")
    box.fill("xbar")
    box.press("Enter")
    demo.give_password(page, "instructor")
    expect(part.locator(".notice")).to_contain_text("not submitted")
    expect(box).to_have_value("xbar")


def test_signing_in_from_another_tab_does_not_spoil_this_one(part, box, page, demo):
    page.context.clear_cookies()
    demo.sign_in(page.context.new_page(), "instructor")
    box.fill("xbar")
    box.press("Enter")
    expect(part.locator(".feedback .status")).to_have_text("Correct")


def test_the_solution_is_typeset_and_ends_the_problem(part, box, page):
    page.get_by_role("button", name="Show the solution").click()
    expect(page.locator(".solution mjx-container").first).to_be_visible()
    expect(box).to_be_disabled()


def test_answering_works_without_javascript(part, page, browser):
    state = page.context.storage_state()
    with browser.new_context(java_script_enabled=False, storage_state=state) as context:
        plain = context.new_page()
        plain.goto(page.url)
        plain.locator(".part[id$=-estimator] input[name=value]").fill("xbar")
        plain.keyboard.press("Enter")
        expect(plain.locator(".feedback .status")).to_have_text("Correct")


def test_a_formula_too_wide_for_a_phone_scrolls_by_itself(part, box, page):
    page.set_viewport_size({"width": 360, "height": 800})
    box.fill("sqrt(" + " + ".join(["max(x)"] * 12) + ")")
    box.press("Enter")
    expect(part.locator(".feedback .read-as")).to_have_attribute("tabindex", "0")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
