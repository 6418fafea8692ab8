import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from courseapp.courses.models import Role
from courseapp.roster.matching import match_table
from courseapp.roster.tables import read_table
from tests.courseapp.roster.samples import EXPECTED, sample

PLAIN = sample("plain.csv").decode()


def roster_of(course):
    return [
        {
            "first_name": each.first_name,
            "last_name": each.last_name,
            "username": each.login or None,
            "student_id": each.student_id or None,
            "email": each.email or None,
            "section": ", ".join(section.name for section in each.sections.all()) or None,
            "lms_id": each.lms_id or None,
        }
        for each in course.enrolments.students().order_by("pk")
    ]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_sample_through_the_page_twice(office, name):
    preview = office.preview(sample(name))
    assert "Álvarez Núñez" in preview.text
    assert roster_of(office.course) == []
    assert "6 added" in office.confirm(preview).text
    assert "0 added, 0 changed, 0 dropped" in office.load(sample(name), drop="on").text
    assert roster_of(office.course) == EXPECTED[name]


@pytest.mark.parametrize("first", ["canvas_gradebook.csv", "moodle_participants.csv"])
def test_the_same_class_from_every_system_is_one_class(office, first):
    office.load(sample(first))
    for name in EXPECTED:
        page = office.load(sample(name), drop="on").text
        assert "0 added" in page
        assert "0 dropped" in page


def test_excels_byte_order_mark(office):
    roster = "Student ID,Name\r\n00123,Zoë Núñez\r\n".encode("utf-8-sig")
    office.load(roster)
    office.load(roster)
    (student,) = office.course.enrolments.students()
    assert (student.student_id, student.name) == ("00123", "Zoë Núñez")


def test_a_spreadsheet_does_not_take_known_zeros(office, place):
    assert "0 added, 0 changed" in office.load("Student ID,Name\n123,Priya Raman").text


def test_the_preview_shows_who_is_added_changed_and_dropped(office):
    office.load(PLAIN)
    later = PLAIN.replace("Raman,", "Raman-Lee,").split("xwang")[0] + "n@example.edu,New,Comer,7,C"
    preview = office.preview(later)
    for text in ("Raman → <b>Raman-Lee", "Comer", "小明 王", 'name="drop" checked'):
        assert text in preview.text
    assert "1 added, 1 changed, 1 dropped" in office.confirm(preview, drop="on").text


def test_a_short_list_proposes_no_drops(office):
    office.load(PLAIN)
    assert 'name="drop">' in office.preview("late@example.edu").text


def test_a_bad_row_stops_everything(office):
    preview = office.preview(PLAIN.replace("xwang@", "xwang"))
    assert "Row 7" in preview.text
    assert "Nothing was imported" in office.confirm(preview).text
    assert roster_of(office.course) == []


def test_a_table_with_no_students_drops_nobody(office, place):
    office.load("Name,Email", drop="on")
    assert len(roster_of(office.course)) == 1


def test_an_outdated_preview_imports_nothing(office):
    preview = office.preview(PLAIN)
    office.preview("other@example.edu")
    assert "Nothing was imported" in office.confirm(preview).text
    assert roster_of(office.course) == []


def test_mapping_columns(office):
    office.preview("Kod,Nazwisko,Imię\n007,Raman,Priya")
    mapping = {"header_row": 1, "student_id": 0, "last_name": 1, "first_name": 2}
    office.confirm(office.client.get(office.url("roster_preview"), mapping))
    (student,) = office.course.enrolments.students()
    assert (student.student_id, student.name) == ("007", "Priya Raman")


def test_a_dropped_students_work_is_kept(office, student, half):
    half.answer_rightly("number")
    office.load("other@example.edu", drop="on")
    assert student.client.get(half.url).status_code == 404
    assert "Comes back" in office.preview("Username,Name\nada,Ada Median").text
    office.load("Username,Name\nada,Ada Median")
    assert "Correct" in half.page()
    assert half.score == 10


def test_staff_in_a_list_stay_staff(office, enrol):
    assistant = enrol("ta", Role.ASSISTANT, email="ta@example.edu")
    office.load("ta@example.edu\nstudent@example.edu", drop="on")
    assistant.refresh_from_db()
    assert (assistant.role, assistant.is_dropped) == (Role.ASSISTANT, False)
    assert len(roster_of(office.course)) == 1


def test_a_shared_id_does_not_hand_a_place_to_someone_else(office, place):
    preview = office.preview("ID,Name,Email\n00123,Li Wang,li@example.edu")
    assert "Row 2: Li Wang shares an ID or address with Priya Raman" in preview.text


def test_namesakes_stay_two_people(office, place):
    assert "1 added, 0 changed" in office.load("ID,Name\n456,Priya Raman").text


def test_several_sections(office):
    office.load("Email,Section\na@x.edu,a and B\nb@x.edu,A\nc@x.edu,Probability and Statistics")
    sections = [each["section"] for each in roster_of(office.course)]
    assert sections == ["A, B", "A", "Probability and Statistics"]
    assert office.course.sections.count() == 3


def test_blackboards_headers_outlive_a_pasted_list(office):
    office.load(sample("blackboard_gradecenter.xls"))
    office.load("late@example.edu")
    office.course.refresh_from_db()
    assert office.course.lms_headers[-1] == "Homework 1 [Total Pts: 10 Score] |50002"


def test_marks_are_matched_to_the_class(office):
    office.load(PLAIN.split("xwang")[0])
    table = match_table(read_table(sample("canvas_gradebook.csv")), office.course.enrolments.all())
    assert [row.enrolment.last_name for row in table.rows[:2]] == ["Álvarez Núñez", "Raman"]
    assert table.rows[-1].problem == "小明 王 is not in this class."
    assert table.points_possible[5] == "10.00"


def test_queries_do_not_grow_with_the_class(office):
    def queries(size):
        rows = "".join(f"s{n}@example.edu,Student {size},S{n % 3}\n" for n in range(size))
        with CaptureQueriesContext(connection) as captured:
            office.load(f"Email,Name,Section\n{rows}")
            office.post("invitations_links")
            office.client.get(office.url("invitations"))
        return len(captured)

    queries(3)
    assert queries(6) == queries(40)
