from __future__ import annotations

import shutil
import sys
import time
from typing import NamedTuple

from ._images import is_instance

_BAR_WIDTH = 20


class Progress(NamedTuple):
    """What a `progress` callback is told."""

    activity: str
    done: float
    """The share of the work allowed, from 0 to 1. Training may end sooner."""
    stages: int
    """Finished so far."""
    trees: int


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook's cell."""
    return is_instance(sys.stderr, "ipykernel.iostream", "OutStream") or bool(
        sys.stderr and sys.stderr.isatty()
    )


class ProgressBar:
    """One line on standard error, drawn over itself."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._drawn_at = 0.0
        self._length = 0

    def __call__(self, progress: Progress) -> None:
        elapsed = time.monotonic() - self._start
        if self._length and elapsed - self._drawn_at < 0.1:
            return
        self._drawn_at = elapsed
        bar = "#" * round(progress.done * _BAR_WIDTH)
        line = f"{progress.done:4.0%} [{bar:{_BAR_WIDTH}}]"
        if progress.done > 0.02:
            line += f" {elapsed / progress.done - elapsed:.0f} s left,"
        self._draw(f"{line} stage {progress.stages + 1}, {progress.activity}")

    def clear(self) -> None:
        if self._length:
            self._draw("")

    def _draw(self, line: str) -> None:
        line = line[: shutil.get_terminal_size().columns - 1]
        sys.stderr.write("\r" + line.ljust(self._length) + ("" if line else "\r"))
        sys.stderr.flush()
        self._length = len(line)
