from itertools import count

from judgments_dagster.assets.progress import ProgressLog


def test_progress_is_logged_soon_and_then_at_most_once_a_minute():
    lines = []
    log = ProgressLog(lines.append, clock=count().__next__)
    for second in range(1, 3601):
        log.note("issue_lists", 2 * second, 10_000)
    assert lines[0] == "issue_lists: 10 of 10,000 judgments, 120 a minute, about 83 min left"
    assert 60 < len(lines) < 80


def test_no_rate_is_claimed_before_anything_is_done():
    lines = []
    ProgressLog(lines.append, clock=count(step=10).__next__).note("issue_lists", 0, 15)
    assert lines == ["issue_lists: 0 of 15 judgments, time left unknown"]
