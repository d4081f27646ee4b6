from sim.output import progress


def test_the_pace_is_that_between_the_chunks_that_have_come_in(monkeypatch):
    pace, now = progress._Pace(), [0.0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: now[0])
    lines = {}
    for now[0], done in ((0, 0), (49, 0), (50, 500), (51, 500), (100, 1000), (140, 1000)):
        lines[now[0]] = pace.text(done, 4000, "games")
    assert lines[51] == "500 of 4,000 games"
    assert lines[100] == lines[140] == "1,000 of 4,000 games, 10.0 a second, 0:05:00 left"
