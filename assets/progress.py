"""A long step's progress, as lines in its log."""

import time
from collections.abc import Callable

_FIRST_SECONDS, _LONGEST_SECONDS = 5, 60


class ProgressLog:
    """Logs soon after a stage begins, and then less and less often."""

    def __init__(self, log: Callable[[str], None], clock: Callable[[], float] = time.monotonic) -> None:
        self._log, self._clock = log, clock
        self._began = clock()
        self._next = self._began + _FIRST_SECONDS

    def note(self, stage: str, done: int, total: int | None) -> None:
        now = self._clock()
        if now < self._next:
            return
        elapsed = now - self._began
        self._next = now + min(_LONGEST_SECONDS, max(_FIRST_SECONDS, elapsed / 4))
        line = f"{stage}: {done:,}" + (f" of {total:,}" if total else "") + " judgments"
        if done:
            line += f", {60 * done / elapsed:,.0f} a minute"
        if total:
            line += f", about {_duration((total - done) * elapsed / done)} left" if done else ", time left unknown"
        self._log(line)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
