from tests.courseapp.gradebook.conftest import Visitor, release


def judge(staff, variant, **fields):
    last = variant.submissions.latest("pk")
    return staff.post("queue_case", variant.pk, "number", submission=last.pk, **fields)


def test_a_second_look_from_request_to_reply(half, staff, ada):
    half.answer("2/3")
    assert ada.url("second_look", half.variant.pk, "number") in half.page()
    ada.post("second_look", half.variant.pk, "number", message="I counted <the edge>.")
    assert "I counted &lt;the edge&gt;." in staff.page("queue")
    case = staff.page("queue_case", half.variant.pk, "number")
    assert all(text in case for text in ["<code>2/3</code>", "read as", ">Key<"])
    assert "Nothing is waiting" in judge(staff, half.variant, credit=25, reply="Ingenious").text
    assert half.score == 2.5
    assert "Ingenious" in ada.page("course")
    assert "Ingenious" in ada.page("my_grades")
    assert "Ingenious" not in ada.page("course")
    assert "Ingenious" in staff.page("history")


def test_a_reply_with_no_credit_lets_the_grade_stand(half, staff, ada):
    half.answer("0.5")
    ada.post("second_look", half.variant.pk, "number", message="Sure?")
    judge(staff, half.variant, reply="Quite sure")
    assert half.score == 10
    assert "Quite sure" in ada.page("second_look", half.variant.pk, "number")


def test_one_request_is_open_at_a_time(half, ada):
    half.answer("3")
    for message in ["First", "First", "Second"]:
        page = ada.post("second_look", half.variant.pk, "number", message=message).text
    assert half.variant.second_looks.get().message == "First"
    assert "no reply yet" in page
    assert "Second</textarea>" in page


def test_the_request_page_has_no_key_and_is_the_students_own(half, enrol, ada):
    half.answer("3")
    assert ">Key<" not in ada.page("second_look", half.variant.pk, "number")
    assert Visitor(enrol("ben")).get("second_look", half.variant.pk, "number").status_code == 404


def test_unreadable_exam_text_is_marked_by_staff_and_stays_secret_until_release(
    exam, sit, student, staff, ada, pass_deadline
):
    variant = sit(student, "one half (")
    pass_deadline(exam)
    assert "could not be read" in staff.page("queue_case", variant.pk, "number")
    assert "required" in judge(staff, variant, reply="Fine").text
    judge(staff, variant, credit=100, reply="Right, in words")
    assert "Nothing is waiting" in staff.page("queue")
    assert "in words" not in ada.page("my_grades") + ada.page("course")
    assert ada.get("second_look", variant.pk, "number").status_code == 404
    release(exam)
    assert all(text in ada.page("my_grades") for text in ["in words", "<b>100%</b>"])


def test_unreadable_text_needs_a_note_only_if_the_student_has_asked(
    exam, sit, student, staff, ada, pass_deadline
):
    variant = sit(student, "one half (")
    pass_deadline(exam)
    request = variant.second_looks.create(part="number", message="I meant 1/2")
    assert "required" in judge(staff, variant, credit=100).text
    request.delete()
    judge(staff, variant, credit=100)
    release(exam)
    assert all(text in ada.page("my_grades") for text in ["“A fair coin”.", "<b>100%</b>"])
