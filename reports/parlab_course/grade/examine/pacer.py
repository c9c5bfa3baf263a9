"""Times a program's runs by our own clock. common/driver/run/paced.c is the other end."""

from __future__ import annotations

import contextlib
import os
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from ...process import Running


class Lap(NamedTuple):
    """One run of the variant, on one input."""

    seed: int
    seconds: float
    around: float  # spent on making the input and summing the output, when the seed was known
    checksum: int
    saved: str  # the file, if the result has still to be judged
    largest_process: int


class Ended(Exception):
    """The program ended early, passed a limit, or did not keep to the messages."""


class Pacer:
    def __init__(self, folder: Path, weighed: str = "") -> None:
        """`weighed` names the program, if its memory is wanted."""
        self.folder, self.weighed = folder, weighed
        self.laps: list[Lap] = []
        self.launch = 0.0  # seconds until it was first ready
        self.finished = False

    def _pipe(self, name: str) -> int:
        os.mkfifo(self.folder / name)
        return os.open(self.folder / name, os.O_RDWR | os.O_NONBLOCK)

    def __enter__(self) -> Pacer:
        self._said, self._told = self._pipe("said"), self._pipe("told")
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._said)
        os.close(self._told)

    def _hear(self, running: Running, pattern: str) -> str:
        with contextlib.suppress(BlockingIOError):
            said = os.read(self._said, 64).decode("latin-1") if running.wait(self._said) else ""
            if re.fullmatch(f"{pattern}\n", said):
                return said
        raise Ended

    def _tell(self, line: object = "") -> float:
        """Returns the time just before, so that a delay of ours cannot shorten a run."""
        now = time.perf_counter()
        os.write(self._told, f"{line}\n".encode())
        return now

    def _lap(self, running: Running, seed: int, is_right: Callable[[int, int], bool]) -> Lap:
        began = self._tell(seed)
        self._hear(running, "loaded")
        started = self._tell()
        self._hear(running, "ran")
        seconds = self._tell() - started
        checksum = int(self._hear(running, "[0-9]{1,15}"))
        around = time.perf_counter() - began - seconds
        # Before writing a file adds to it.
        largest = running.peak_memory(self.weighed) if self.weighed else 0
        saved = "" if is_right(seed, checksum) else f"output{len(self.laps)}.npy"
        self._tell(saved)
        return Lap(seed, seconds, around, checksum, saved, largest)

    def lead(
        self, running: Running, seeds: Iterable[int], is_right: Callable[[int, int], bool]
    ) -> None:
        """A lap for each seed. `is_right` knows the results that need not be saved and judged."""
        with contextlib.suppress(Ended, BlockingIOError):
            self._hear(running, "ready")
            self.launch = running.seconds
            for seed in seeds:
                self.laps.append(self._lap(running, seed, is_right))
                self._hear(running, "ready")
            self._tell()
            self.finished = True
