import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from exercises.course import load_course

LECTURES = [f"/courses/1/lectures/{slug}/" for slug in load_course().lectures]
PAGES = [
    "/",
    "/account/password/",
    "/notation/",
    "/courses/1/",
    "/courses/1/lectures/",
    LECTURES[0],
    "/courses/1/practice/",
    "/courses/1/assignments/mle-homework/",
    "/courses/1/assignments/mle-homework/1/",
    "/courses/1/gradebook/",
    "/courses/1/gradebook/4/mle-homework/",
]
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}


def visit(page, url):
    assert page.goto(url).ok
    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0, timeout=20_000)


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_pages_fit_the_screen_and_are_accessible(demo, page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    demo.sign_in(page, "instructor")
    for path in PAGES:
        visit(page, demo.url + path)
        assert not overflows(page), path
        results = Axe().run(page, options=WCAG)
        assert results.violations_count == 0, path + results.generate_report()


@pytest.mark.parametrize("path", LECTURES)
def test_a_lecture_is_typeset_without_error_and_fits_a_phone(demo, page, path):
    page.set_viewport_size({"width": 360, "height": 800})
    demo.sign_in(page, "student")
    visit(page, demo.url + path)
    expect(page.locator("mjx-merror, .lecture .error")).to_have_count(0)
    assert not overflows(page)


def test_a_printed_lecture_drops_the_controls(demo, page):
    demo.sign_in(page, "student")
    visit(page, demo.url + LECTURES[0])
    page.emulate_media(media="print")
    expect(page.locator(".lecture")).to_be_visible()
    expect(page.locator(".masthead, .actions, .palette").filter(visible=True)).to_have_count(0)
