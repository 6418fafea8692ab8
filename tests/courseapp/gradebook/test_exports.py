import io
import zipfile

import pytest
from python_calamine import CalamineWorkbook

BLACKBOARD = "Homework 1 [Total Pts: 10 Score] |50002"


@pytest.fixture
def column(course, enrol):
    """A mark, an excuse and a negative mark."""
    column = course.typed_columns.create(title="Homework 1", possible=10, is_released=True)
    people = [
        ("jalvarez", "José", "Álvarez", "00012345", "4101", "8.5"),
        ("praman", "Priya", "Raman", "20260417", "4102", None),
        ("zz", "Zoë", "Zorn", "", "", "-1.25"),
    ]
    for login, first, last, number, lms_id, points in people:
        details = {"first_name": first, "last_name": last, "student_id": number, "lms_id": lms_id}
        student = enrol(login, email=f"{login}@example.edu", **details)
        column.marks.create(enrolment=student, points=points)
    return column


def lines(staff, lms):
    return staff.page("lms_csv", lms).splitlines()


def test_the_export_fits_canvas(course, column, staff):
    for name in "AB":
        course.enrolments.get(login="jalvarez").sections.create(course=course, name=name)
    assert lines(staff, "canvas") == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1",
        "Points Possible,,,,,10",
        '"Álvarez, José",4101,00012345,jalvarez,A and B,8.5',
        '"Raman, Priya",4102,20260417,praman,,EX',
        '"Zorn, Zoë",,,zz,,-1.25',
    ]


def test_canvas_gets_no_title_that_it_ignores_and_no_thousands_separator(course, column, staff):
    course.typed_columns.update(title="Final Score, part 1", possible=2000)
    column.marks.update(points=1500)
    assert [row[5] for row in staff.csv("lms_csv", "canvas")[:3]] == [
        "Final-Score, part 1",
        "2000",
        "1500",
    ]


def test_the_export_fits_moodle(column, staff):
    assert lines(staff, "moodle") == [
        "Email address,ID number,Homework 1",
        "jalvarez@example.edu,00012345,8.5",
        "praman@example.edu,20260417,-",
        "zz@example.edu,,-1.25",
    ]


def test_a_student_who_would_abort_moodles_import_is_left_out_and_named(column, enrol, staff):
    enrol("ghost", last_name="Nowhere")
    assert len(lines(staff, "moodle")) == 4
    assert "Nowhere" in staff.page("exports")


def test_the_export_fits_blackboard(course, column, staff):
    course.lms_headers = ["Username", "Total [Total Pts: up to 10 Score] |50001", BLACKBOARD]
    course.save()
    assert lines(staff, "blackboard") == [
        f'\ufeff"Last Name","First Name","Username","Student ID","{BLACKBOARD}"',
        '"Álvarez","José","jalvarez","00012345","8.5"',
        '"Raman","Priya","praman","20260417",""',
        '"Zorn","Zoë","zz","","-1.25"',
    ]
    assert "match Blackboard" not in staff.page("exports")
    course.typed_columns.update(possible=30)
    assert "is out of 30 here, and 10 there" in staff.page("exports")


def test_the_export_fits_brightspace(column, staff):
    assert lines(staff, "brightspace") == [
        "OrgDefinedId,Username,Homework 1 Points Grade,End-of-Line Indicator",
        "#00012345,#jalvarez,8.5,#",
        "#20260417,#praman,,#",
        ",#zz,-1.25,#",
    ]


def test_columns_of_one_title_stay_apart(course, column, staff):
    course.typed_columns.create(title=column.title, possible=5, is_released=True)
    assert lines(staff, "moodle")[0].endswith("Homework 1,Homework 1 no. 2")


@pytest.mark.parametrize("name", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1"])
def test_text_stays_text_while_a_negative_score_stays_a_number(name, course, column, staff):
    course.enrolments.filter(login="zz").update(last_name=name)
    course.typed_columns.update(title=name)
    row = staff.grades()["zz"]
    assert (row["Last name"], row[f"'{name} (10)"]) == (f"'{name}", "-1.25")
    for lms in ["canvas", "moodle", "blackboard", "brightspace"]:
        assert not any(cell.startswith(name) for row in staff.csv("lms_csv", lms) for cell in row)


def test_a_workbook_has_no_formula_and_keeps_leading_zeros(course, column, staff):
    course.enrolments.filter(login="zz").update(last_name="=1+1")
    file = staff.get("gradebook_xlsx").content
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(file))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert (rows[1][0], rows[1][6], rows[2][3]) == ("=1+1", -1.25, "00012345")
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(file)).read("xl/worksheets/sheet1.xml")


def test_every_submission_has_a_row(half, staff):
    for text in ["=1/3", "-0.5", "-|2|"]:
        half.answer(text)
    header, *rows = staff.csv("submissions_csv")
    records = [dict(zip(header, row, strict=True)) for row in rows]
    assert [each["Answer"] for each in records] == ["'=1/3", "-0.5", "'-|2|"]
    assert (records[1]["Verdict"], records[1]["Credit"]) == ("incorrect", "0")
    assert records[0]["Submitted"][-6:] in ("+02:00", "+03:00")
