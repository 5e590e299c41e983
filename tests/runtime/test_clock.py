import pytest

from toddle.runtime.clock import RealClock


def test_ticks_keep_to_their_deadlines_and_a_late_one_is_not_made_up():
    now, ends = [0.0], []
    clock = RealClock(0.1, lambda: now[0], lambda seconds: now.append(now.pop() + seconds))
    for work_s in (0, 0.03, 0.09, 0.25, 0.01):
        now[0] += work_s
        clock.wait()
        ends += now
    assert ends == pytest.approx([0.1, 0.2, 0.3, 0.55, 0.65])
    assert (clock.ticks, clock.late) == (5, 1)
