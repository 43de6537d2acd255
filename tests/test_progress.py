from analyzer import progress


def test_a_log_hears_of_long_work_every_few_seconds_and_never_of_short_work(monkeypatch):
    clock, said = iter([0, 1, 6, 7, 12]), []
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    with progress.shown_by(progress.lines(said.append)), progress.task("Simulating", 10) as advance:
        for _ in range(4):
            advance(2)
    assert said == ["Simulating: 40% done, 6 s from the start", "Simulating: 80% done, 12 s from the start"]
