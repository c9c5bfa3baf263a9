"""The command line. Each command's module is loaded only when it is chosen, so that `measure` and
`job` need nothing but the standard library."""

from __future__ import annotations

import argparse
import importlib
import io
import os
import signal
import sys
import threading
from pathlib import Path
from typing import NoReturn

from . import edition, ids, process
from .arguments import count, job_time, path, seconds
from .backends import SINGLE
from .errors import FAILED, CourseError, Stopped, why_missing
from .grade import options as grade_options
from .tree import setting
from .wording import LANGUAGES


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="parlab-course", description="Measures, reports, hands out and grades assignments."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {setting('VERSION')}")
    course = "an edition such as tokyo-2026, or its file (default: the handout's)"
    parser.add_argument("--course", metavar="NAME", help=course)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, module: str, text: str, *shared: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=text, description=text[0].upper() + text[1:] + ".")
        sub.set_defaults(module=module)
        add = sub.add_argument
        add("--course", metavar="NAME", default=argparse.SUPPRESS, help=course)
        if "id" in shared:
            add("id", metavar="ID", help="an assignment, such as O1, or its file")
        if "dir" in shared:
            add("--dir", type=path, metavar="D", help="the report's folder (default: work/ID)")
        if "runs" in shared:
            add("--cores", type=count, metavar="N", help="CPUs to use on each node")
            add("--launcher", metavar="COMMAND", help="for MPI, such as 'srun --mpi=pmix'")
            add("--quick", action="store_true", help="small sizes, to try things out")
        if "cover" in shared:
            add("--lang", choices=LANGUAGES, help="(default: as last time, or en)")
            add("--name", "--author", help="yours, for the title block; it is remembered")
            add("--title", help="instead of the assignment's; it is remembered")
        if "keep" in shared:
            add(
                "--keep", nargs="+", action="extend", default=[], metavar="VARIANT",
                help="rungs that learners get too: NAME, PROBLEM/NAME or BACKEND/PROBLEM/NAME",
            )  # fmt: skip
        if "limits" in shared:
            grade_options.add_limits(sub)
        return sub

    add = command("tasks", "tasks", "list the assignments, or show one's task sheet").add_argument
    add("id", metavar="ID", nargs="?")
    add("--lang", choices=LANGUAGES, default="en")

    add = command("new", "new", "start a problem of your own, in freestyle/NAME.c").add_argument
    add("name", metavar="NAME", help="lower-case letters, digits and '_'")
    add("--backend", choices=SINGLE, required=True)

    text = "say why a variant is wrong, or why it is slow"
    add = command("explain", "explain.command", text).add_argument
    add("problem", metavar="PROBLEM", help="such as diffusion, or one in freestyle/")
    add("--backend", choices=SINGLE, required=True)
    add("--variant", default="student", metavar="V", help="(default: student)")
    add("--source", type=path, metavar="FILE", help="a file to use in place of the variant's")
    add("--dir", type=path, dest="folder", metavar="D", help="(default: its assignment's work/ID)")
    add("--size", help="of the timed runs (default: one that takes under a second)")
    add("--cores", type=count, metavar="N", help="CPUs to use (default: up to 8)")
    add("--launcher", metavar="COMMAND", help="for MPI, such as 'srun --mpi=pmix'")
    add("--lang", choices=LANGUAGES, default="en")

    text = "run an assignment's sweeps, or go on with them"
    add = command("measure", "measure.command", text, "id", "dir", "runs").add_argument
    add("--time-limit", type=seconds, metavar="T", help="stop cleanly within this: 90s, 10m")
    add("--run-limit", type=seconds, metavar="T", help="leave out longer runs (60s; quick 10s)")
    add("--ranks", type=count, metavar="N", help="the most ranks (default: one for each CPU)")
    add("--again", action="store_true", help="repeat the runs that failed or are in doubt")
    add("--dry-run", action="store_true", help="only list the runs")

    text = "write a batch script that measures on a cluster"
    add = command("job", "job", text, "id", "dir", "runs").add_argument
    add("--site", required=True, help="tsubame4, tsubame3, tsubame2, slurm, pbs, or a file")
    add("--nodes", type=count, metavar="N", help="nodes, or TSUBAME's resource units")
    add("--gpus", type=count, metavar="N", help="on each node, for MPI with CUDA (default: 4)")
    add("--time", type=job_time, metavar="T", help="10m, 2h or HH:MM:SS")
    add("--account", "--group", help="the project or TSUBAME group that pays")
    add("--modules", "--module", action="append", metavar="A,B", help="(default: those loaded)")
    add("--type", help="TSUBAME's resource type, such as node_f")
    add("--queue", "--partition")

    text = "write report.pdf, report.docx and report.html"
    command("report", "report.command", text, "id", "dir", "cover")

    text = "show the marks that your code would earn"
    command("score", "grade.score", text, "id", "runs", "limits")

    text = "make the archive to hand in, and prove that it builds"
    add = command("submit", "submit", text, "id", "dir", "cover").add_argument
    add("-o", "--output", type=path, metavar="FILE", help="(default: D/ID.tar.gz)")

    text = "draw a field, a slice, particles, an animation, or the ladders in some results"
    add = command("picture", "picture", text).add_argument
    add("files", type=path, nargs="+", metavar="FILE", help=".npy, or .jsonl")
    add("-o", "--output", type=path, required=True, metavar="FILE", help=".png or .gif")
    add("--slice", metavar="AXIS[=N]", default="z", help="of a 3-D field (default: the middle z)")
    add("--as", dest="drawn_as", choices=("field", "particles"), help="default: as the data fits")
    add("--fps", type=count, default=10, metavar="N", help="frames a second (default: 10)")
    add("--title")

    text = "make the tarball for learners, without the solutions"
    add = command("handout", "handout", text, "keep").add_argument
    add("-o", "--output", type=path, required=True, metavar="FILE.tar.gz")

    text = "build, check and time submissions"
    grade_options.add_to(command("grade", "grade.command", text, "runs", "keep"))

    shared = ("id", "runs", "keep", "limits")
    text = "make an autograder for Gradescope"
    add = command("gradescope", "grade.gradescope", text, *shared).add_argument
    add("-o", "--output", type=path, required=True, metavar="FILE.zip")

    text = "grade /autograder/submission; that autograder calls this"
    add = command("autograde", "grade.autograde", text, *shared).add_argument
    add("--prepare", action="store_true", help="only build what every submission needs")
    return parser


def _on_signal(number: int, _frame: object) -> NoReturn:
    """As an exception, so that runs are stopped and drafts removed on the way out."""
    process.stopping.set()
    raise Stopped(number)


def _on_unraisable(lost: sys.UnraisableHookArgs) -> None:
    """Python drops what is raised in a finalizer, so the signal is sent again."""
    if isinstance(lost.exc_value, Stopped):
        threading.Timer(0.05, os.kill, (os.getpid(), *lost.exc_value.args)).start()
    else:
        sys.__unraisablehook__(lost)


def main() -> int:
    for stream in (sys.stdout, sys.stderr):  # a job's locale may be ASCII
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    options = build_parser().parse_args()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _on_signal)
    sys.unraisablehook = _on_unraisable
    try:
        if options.course is not None:
            edition.choose(options.course)
        if getattr(options, "dir", "") is None:
            options.dir = Path("work", ids.id_of(options.id))
        return int(importlib.import_module(f".{options.module}", __package__).main(options))
    except CourseError as error:
        print(f"parlab-course: {error}", file=sys.stderr)
        return error.code
    except Stopped as stop:
        print(f"parlab-course: stopped by {signal.Signals(stop.args[0]).name}", file=sys.stderr)
        return 128 + int(stop.args[0])
    except ModuleNotFoundError as error:
        print(f"parlab-course: {why_missing(str(error.name).partition('.')[0])}", file=sys.stderr)
        return FAILED
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print(f"parlab-course: {where}{error.strerror or error}", file=sys.stderr)
        return FAILED
