from decimal import Decimal

from courseapp.courses.models import Course, Enrolment, Role

STUDENT = {"role": "student", "time_factor": 1}


def test_an_accommodation_is_set_once(office, place):
    office.post("person", place.pk, last_name="Raman", role="student", time_factor="1.5")
    place.refresh_from_db()
    assert place.time_factor == Decimal("1.5")


def test_an_assistant_is_limited_to_their_sections(office, course, enrol, student, place):
    own = course.sections.create(name="A")
    student.sections.add(own, course.sections.create(name="B"))
    assistant = enrol("ta", Role.ASSISTANT)
    assert set(Enrolment.objects.graded_by(assistant)) == {student, place}
    office.post(
        "person", assistant.pk, login="ta", role="assistant", time_factor=1, sections=own.pk
    )
    assert list(Enrolment.objects.graded_by(assistant)) == [student]
    assert "Raman" not in assistant.client.get(office.url("people")).text


def test_deleting_a_section_lifts_no_limit(office, course, enrol):
    section = course.sections.create(name="A")
    enrol("ta", Role.ASSISTANT).sections.add(section)
    office.post("section", section.pk, delete="")
    assert course.sections.exists()


def test_another_courses_section_is_refused(office, place):
    foreign = Course.objects.create(title="Algebra").sections.create(name="A")
    office.post("person", place.pk, last_name="Raman", sections=foreign.pk, **STUDENT)
    assert not place.sections.exists()


def test_two_places_cannot_share_an_id(office, place):
    page = office.post("person_new", last_name="Other", student_id="123", **STUDENT).text
    assert "Priya Raman already has this one" in page


def test_an_instructor_cannot_leave_a_course_without_one(office, instructor):
    office.post("person", instructor.pk, login="teacher", **STUDENT)
    office.post("person_drop", instructor.pk)
    instructor.refresh_from_db()
    assert (instructor.role, instructor.is_dropped) == (Role.INSTRUCTOR, False)


def test_search(office, place, student):
    page = office.client.get(office.url("people"), {"q": "ráman 00123"}).text
    assert "Priya" in page
    assert "Median" not in page
