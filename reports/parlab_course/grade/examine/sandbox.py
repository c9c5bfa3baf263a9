"""Where a learner's code is built and run: within limits, and under bubblewrap if there is one."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ... import process
from ...errors import CourseError
from ...launcher import AS_ROOT

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/sys")
# The rest of the instructor's environment may hold secrets.
PASSED_ON = re.compile(
    r"(|LD_LIBRARY_|LIBRARY_|C)PATH$|(ACC|NVHPC|CUDA|NVCC|MPICH|OMPI|PRTE|PMIX|I_MPI|FI)_"
)
NOBODY = 65534  # the user and the group
# What bubblewrap says when Ubuntu's AppArmor policy denies it a user namespace.
DENIED = re.compile("uid map: Permission denied|RTM_NEWADDR: Operation not permitted")
APPARMOR_REMEDY = """AppArmor blocks bubblewrap on Ubuntu 24.04 and later. To allow it, run:

  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' |
      sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser --replace /etc/apparmor.d/bwrap

Or lift the rule for every program, until the next boot:

  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
"""


def install_prefixes(tools: Iterable[str]) -> list[Path]:
    """The prefixes under which those programs and their libraries are installed."""
    found = (shutil.which(tool.split()[0]) for tool in tools if tool.strip())
    folders = [p.parent for file in found if file for p in (Path(file), Path(file).resolve())]
    prefixes = [f if Path.home().is_relative_to(f.parent) else f.parent for f in folders]
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    return prefixes + [Path(folder) for folder in libraries if folder.startswith("/")]


class Sandbox:
    def __init__(self, shared: list[Path], hidden: list[Path], memory: int, wanted: bool) -> None:
        """`hidden` stay out of sight even if they lie within the system or the `shared`."""
        system = [Path(folder) for folder in SYSTEM]
        outside = [p for p in shared if not any(p.is_relative_to(s) for s in system)]
        self.visible = list(dict.fromkeys(system + outside))
        exposed = (p for p in hidden if any(p.is_relative_to(v.resolve()) for v in self.visible))
        self.hidden = [path for path in dict.fromkeys(exposed) if path.exists()]
        self.memory, self.private = memory, hidden
        self.user: int | None = None
        self.why_not = "" if wanted else "--no-sandbox was given"
        if wanted and not shutil.which("bwrap"):
            self.why_not = "bubblewrap (bwrap) is not installed"
        elif wanted:
            with tempfile.TemporaryDirectory() as scratch:
                done = self.run(["true"], Path(scratch), 30)
            if not done.ok:
                self.why_not = f"bubblewrap does not work here: {done.output.strip()}"

    @property
    def blocked_by_apparmor(self) -> bool:
        return bool(DENIED.search(self.why_not))

    def use_another_user(self) -> bool:
        """For root in a container that forbids bubblewrap. Returns whether that works."""
        self.user = NOBODY
        with tempfile.TemporaryDirectory() as scratch, contextlib.suppress(CourseError, OSError):
            if self.run(["true"], Path(scratch), 30).ok:
                return True
        self.user = None
        return False

    def _hand_over(self, writable: list[Path], readable: Sequence[Path]) -> None:
        process.must("chown", ["chown", "-R", f"{NOBODY}:{NOBODY}", *map(str, writable)], Path("/"))
        for folder in (folder for path in [*writable, *readable] for folder in path.parents):
            if folder.is_relative_to(tempfile.gettempdir()):
                folder.chmod(folder.stat().st_mode | stat.S_IXOTH)

    def _bubblewrap(self, work: Path, tmp: str, readable: Sequence[Path]) -> list[str]:
        words = ["bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
        words += ["--dev", "/dev", "--proc", "/proc", "--bind", tmp, "/tmp"]
        for device in map(str, Path("/dev").glob("nvidia*")):
            words += ["--dev-bind", device, device]
        for folder in map(str, self.visible):
            words += ["--ro-bind-try", folder, folder]
        for path in self.hidden:
            words += [*(["--tmpfs"] if path.is_dir() else ["--ro-bind", "/dev/null"]), str(path)]
        for folder in map(str, readable):
            words += ["--ro-bind", folder, folder]
        return [*words, "--bind", str(work), str(work), "--chdir", str(work), "--"]

    def run(
        self,
        command: Sequence[str],
        work: Path,
        seconds: float,
        readable: Sequence[Path] = (),
        split: bool = False,
        talk: Callable[[process.Running], None] | None = None,
    ) -> process.Finished:
        """The command starts in `work`, and can change nothing else that lasts."""
        env = {name: value for name, value in os.environ.items() if PASSED_ON.match(name)}
        with tempfile.TemporaryDirectory() as tmp:
            home = tmp if self.why_not else "/tmp"
            env |= {**AS_ROOT, "HOME": home, "TMPDIR": home, "LC_ALL": "C"}
            prefix = [] if self.why_not else self._bubblewrap(work, tmp, readable)
            # Only our own programs are in the private folders, and the other user cannot read them.
            ours = any(p.is_relative_to(folder) for p in readable for folder in self.private)
            if user := None if ours else self.user:
                self._hand_over([work, Path(tmp)], readable)
            return process.run(
                [*prefix, *command], seconds, cwd=work, env=env, memory=self.memory, split=split,
                user=user, talk=talk, contained=not self.why_not,
            )  # fmt: skip
