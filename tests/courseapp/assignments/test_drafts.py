import pytest

from tests.courseapp.assignments.conftest import save


def test_a_homework_draft_is_kept_and_not_graded(half):
    assert "not submitted" in save(half, "0.5").json()["note"]
    assert 'value="0.5"' in half.page()
    assert (half.attempts_used, half.score) == (0, None)


def test_a_submission_replaces_an_older_draft_and_a_newer_draft_replaces_it(half):
    save(half, "0.3")
    half.answer("0.4")
    assert 'value="0.4"' in half.page()
    save(half, "0.45")
    assert 'value="0.45"' in half.page()


def test_a_stale_tab_cannot_overwrite_a_draft(half):
    save(half, "0.5", _tab="one", _sequence=1)
    stale = save(half, "0.1", _tab="two", _sequence=1, _revision=0)
    assert (stale.status_code, stale.json()["revision"]) == (409, 1)
    assert 'value="0.5"' in half.page()


def test_two_tabs_can_work_on_different_parts(waiting_times):
    assert save(waiting_times, "1/xbar", "estimator", _tab="one", _revision=0).status_code == 200
    assert save(waiting_times, "0.03", "estimate", _tab="two", _revision=0).status_code == 200


def test_a_lost_reply_is_no_conflict_and_a_delayed_save_undoes_nothing(half):
    for sequence, text, status in ((1, "0.", 200), (3, "0.5", 200), (2, "0.4", 409)):
        assert save(half, text, _tab="one", _sequence=sequence, _revision=0).status_code == status
    assert 'value="0.5"' in half.page()


@pytest.mark.parametrize(
    ("fields", "status"), [({"value": "1" * 2001}, 422), ({"value": "1", "_revision": "x"}, 400)]
)
def test_a_bad_save_is_refused(half, fields, status):
    assert half.post("save", "number", **fields).status_code == status


def test_a_signed_out_save_is_told_so_without_a_redirect(half):
    half.client.logout()
    assert save(half, "0.5").status_code == 401


def test_attempts_that_are_given_back_can_be_used(half):
    for wrong in "123":
        half.answer(wrong)
    half.variant.refresh_from_db()
    half.variant.forgiven_through = half.variant.submissions.last().pk
    half.variant.save()
    assert "3 attempts left" in half.page()
    assert "Correct" in half.answer("0.5")
