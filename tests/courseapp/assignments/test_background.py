from courseapp import background


def test_a_failing_sweep_holds_up_no_other_and_a_busy_one_asks_for_more(db, monkeypatch):
    monkeypatch.setattr(background, "close_old_connections", lambda: None)
    batches = [False, True]
    sweeps = [lambda: 1 / 0, batches.pop]
    assert [background.run_round(sweeps) for _ in range(2)] == [True, False]
