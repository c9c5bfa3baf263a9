"""Runs a command under limits, and leaves nothing of it running afterwards."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import itertools
import os
import re
import resource
import select
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .errors import FAILED, CourseError, Stopped

PR_SET_PDEATHSIG = 1
KEPT_OUTPUT, MOST_OUTPUT, MOST_PROCESSES, POLL_SECONDS = 1 << 16, 1 << 26, 2048, 0.1
# An outer make's options would reach the builds that we start.
FROM_MAKE = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS")
# A signal reaches only the main thread. This ends the runs of the others.
stopping = threading.Event()
_looking = threading.Lock()


@dataclass
class Finished:
    code: int = 0
    output: str = ""  # both streams, or only standard error if they were split
    stdout: str = ""
    seconds: float = 0
    timed_out: bool = False
    exceeded: str = ""  # the other limit that it passed
    largest_process: int = 0  # bytes, if memory was watched

    @property
    def ok(self) -> bool:
        return self.code == 0 and not self.timed_out and not self.exceeded

    def cause(self) -> str:
        if self.timed_out:
            return f"did not finish in {self.seconds:.0f} s: a deadlock, an endless loop, or slow"
        if self.exceeded:
            return self.exceeded
        # Launchers and sandboxes pass a signal on as 128 plus its number.
        number = -self.code if self.code < 0 else self.code - 128
        if 0 < number < signal.SIGRTMIN:
            return f"crashed: {signal.strsignal(number)}"
        return f"ended with exit code {self.code}"

    def why(self, lines: int = 12) -> str:
        """The cause, and the end of the output."""
        return "\n".join([self.cause(), *(self.stdout + self.output).strip().splitlines()[-lines:]])


@functools.lru_cache(maxsize=1)
def _processes(_moment: float) -> dict[int, tuple[int, int, int]]:
    """The parent, session and resident bytes of each. This holds up every thread for milliseconds,
    so those that ask together share one look, and a short run should need none."""
    found = {}
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        with contextlib.suppress(OSError, IndexError):
            stat = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
            if stat[0] != b"Z":
                found[pid] = int(stat[1]), int(stat[3]), int(stat[21]) * resource.getpagesize()
    return found


def _process_tree(root: int, age: float = 1e-9) -> dict[int, int]:
    """The resident bytes of each live process in root's session, or descended from one."""
    members: list[int] = []
    children: dict[int, list[int]] = {}
    with _looking:
        processes = _processes(time.monotonic() // age)
    for pid, (parent, session, _) in processes.items():
        (members if session == root else children.setdefault(parent, [])).append(pid)
    for pid in members:
        members += children.pop(pid, [])
    return {pid: processes[pid][2] for pid in members}


def _stop(child: subprocess.Popen[bytes]) -> None:
    known = set(_process_tree(child.pid))
    if child.poll() is None:
        child.terminate()  # so that a launcher can stop its ranks on other nodes
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(3)
    for _ in range(100 if known else 0):  # they may fork meanwhile
        # All stop before any dies: a shell that sees its child die would run its next command.
        for number, pid in itertools.product((signal.SIGSTOP, signal.SIGKILL), known):
            with contextlib.suppress(OSError):
                os.kill(pid, number)
        if not (known := set(_process_tree(child.pid))):
            break
    child.wait()


class Running:
    """A command, whose limits are enforced while we wait for it."""

    def __init__(
        self, child: subprocess.Popen[bytes], logs: list[IO[bytes]], limit: float, memory: int
    ) -> None:
        self.child, self.logs, self.limit, self.memory = child, logs, limit, memory
        self.done, self.start = Finished(), time.monotonic()
        self.ended, writer = os.pipe()

        def announce() -> None:  # wait(timeout) would wake 50 ms late
            child.wait()
            with contextlib.suppress(BrokenPipeError):
                os.write(writer, b".")
            os.close(writer)

        threading.Thread(target=announce, daemon=True).start()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.start

    def _enforce(self) -> None:
        done, memory = self.done, self.memory
        done.timed_out = self.seconds > self.limit
        sizes = list(_process_tree(self.child.pid, POLL_SECONDS).values()) if memory else []
        done.largest_process = max([done.largest_process, *sizes])
        if sum(sizes) > memory:
            done.exceeded = f"used more than {memory >> 20} MiB of memory"
        elif len(sizes) > MOST_PROCESSES:
            done.exceeded = f"started more than {MOST_PROCESSES} processes"
        elif sum(os.fstat(log.fileno()).st_size for log in self.logs) > MOST_OUTPUT:
            done.exceeded = f"printed more than {MOST_OUTPUT >> 20} MiB"

    def wait(self, pipe: int | None = None) -> bool:
        """Until it ends or passes a limit; or, if that comes first, until the pipe can be read."""
        poll = select.poll()
        for descriptor in filter(None, (self.ended, pipe)):
            poll.register(descriptor, select.POLLIN)
        while not self.done.timed_out and not self.done.exceeded:
            ready = dict(poll.poll(1000 * POLL_SECONDS))
            if stopping.is_set():
                raise Stopped(signal.SIGTERM)
            if ready:
                return pipe in ready
            self._enforce()
        return False

    def peak_memory(self, program: str) -> int:
        """The most that was ever resident in one of its processes that run this program."""
        peaks = [0]
        for pid in _process_tree(self.child.pid):
            with contextlib.suppress(OSError):
                status = Path(f"/proc/{pid}/status").read_bytes()
                if Path(f"/proc/{pid}/exe").readlink().name == program:
                    peaks += [int(kib) << 10 for kib in re.findall(rb"VmHWM:\s*(\d+)", status)]
        return max(peaks)


def _head_and_tail(log: IO[bytes]) -> str:
    length = log.seek(0, os.SEEK_END)
    log.seek(0)
    data = log.read(KEPT_OUTPUT)
    if length > 2 * KEPT_OUTPUT:
        data += b"\n...\n"
        log.seek(length - KEPT_OUTPUT)
    return (data + log.read(KEPT_OUTPUT)).decode(errors="replace")


def run(
    command: Sequence[str],
    seconds: float,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    memory: int = 0,
    split: bool = False,
    user: int | None = None,
    talk: Callable[[Running], None] | None = None,
    contained: bool = False,
) -> Finished:
    """`env` replaces the environment. `memory` limits all its processes together, and each file.
    `talk` is called while the command runs. One that is `contained` leaves no process behind."""
    prctl = ctypes.CDLL(None).prctl

    def confine() -> None:
        prctl(PR_SET_PDEATHSIG, signal.SIGTERM)  # it ends with us, even after kill -9
        if memory:
            resource.setrlimit(resource.RLIMIT_FSIZE, (memory, memory))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    # Files, since a pipe would wait for any process that is left behind.
    with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as out:
        try:
            child = subprocess.Popen(
                command,
                cwd=cwd,
                env={k: v for k, v in (env or os.environ).items() if k not in FROM_MAKE},
                stdin=subprocess.DEVNULL,
                stdout=out if split else log,
                stderr=log,
                start_new_session=True,
                preexec_fn=confine,
                user=user,
                group=user,
                extra_groups=None if user is None else [],
            )
        except OSError as error:
            raise CourseError(f"cannot run {command[0]}: {error.strerror}", FAILED) from None
        running = Running(child, [log, out], seconds, memory)
        done = running.done
        try:
            if talk:
                talk(running)
            running.wait()
            done.seconds = running.seconds
        finally:
            if not contained or child.returncode is None:
                _stop(child)
            os.close(running.ended)
        done.code, done.output = child.returncode, _head_and_tail(log)
        out.seek(0)
        done.stdout = out.read().decode(errors="replace")
    return done


def must(what: str, command: Sequence[str], cwd: Path) -> None:
    """For steps of a build."""
    done = run(command, 3600, cwd=cwd)
    if not done.ok:
        raise CourseError(f"{what}: {' '.join(command[:2])} {done.why(25)}", FAILED)
