"""Week one, as a new instructor and their first student live it."""

import csv

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.courseapp.roster.samples import FOLDER

PASSWORD = "maximum likelihood"


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()
    page.wait_for_load_state()


def check(page):
    """The page is accessible, and fits a phone."""
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.set_viewport_size({"width": 1280, "height": 720})


def make_account(page, button):
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.get_by_label("The password again").fill(PASSWORD)
    check(page)
    press(page, button)


def create_course(page):
    press(page, "New course", "link")
    page.get_by_label("Title").fill("Inference, spring")
    expect(page.get_by_label("Time zone")).not_to_have_value("")
    page.get_by_label("Time zone").select_option("Europe/Helsinki")
    check(page)
    press(page, "Create the course")


def import_roster(page):
    press(page, "Import a roster", "link")
    page.get_by_label("Choose a file").set_input_files(FOLDER / "canvas_gradebook.csv")
    check(page)
    press(page, "Preview")
    page.get_by_text("Choose the columns").click()
    check(page)
    press(page, "Import")
    expect(page.get_by_role("status")).to_contain_text("6 added")
    check(page)


def download_links(page):
    press(page, "Invite people", "link")
    with page.expect_download() as download:
        press(page, "Download the links")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return {row["Username"]: row["Link"] for row in csv.DictReader(file)}


def test_week_one(demo, page, browser):
    demo.sign_in(page, "instructor")
    create_course(page)
    import_roster(page)
    links = download_links(page)
    with browser.new_page() as student:
        student.goto(links["praman"])
        make_account(student, "Make my account")
        expect(student.get_by_role("status")).to_contain_text("sign in as praman")

    press(page, "Turn on the join link")
    with browser.new_page() as student:
        student.goto(page.get_by_label("Join link").input_value())
        student.get_by_label("Last name").fill("Latecomer")
        student.get_by_label("Username").fill("late")
        make_account(student, "Ask to join")
        page.reload()
        check(page)
        press(page, "Admit the ticked")
        student.reload()
        expect(student.get_by_role("heading", name="Inference, spring")).to_be_visible()

    press(page, "People", "link")
    press(page, "Priya Raman", "link")
    press(page, "Make a one-time link")
    press(page, "Copy")
    assert "/invitation/" in page.evaluate("navigator.clipboard.readText()")
    check(page)

    page.locator(".account").click()
    press(page, "View as a student")
    expect(page.get_by_role("link", name="People")).to_have_count(0)
    check(page)
    press(page, "Back to the staff view")

    press(page, "Settings", "link")
    check(page)
    press(page, "Archive the course")
    press(page, "Copy to the next term", "link")
    check(page)
    press(page, "Copy the course")
    expect(page.get_by_role("status")).to_contain_text("moved by 182 days")
