"""The rubric, timing from outside, the rules on symbols, and the autograder for Gradescope."""

import json
import os
import pty
import shutil
import subprocess
import threading
import zipfile
from pathlib import Path

import pytest
from support import (
    BUILD,
    EXAMPLES,
    SOURCE,
    course,
    edited,
    has,
    lacking,
    needs,
    needs_tools,
    read,
    refuses,
    run,
    script,
    write,
)

from parlab_course import assignment as assignments
from parlab_course import process
from parlab_course.errors import CourseError
from parlab_course.grade.cases import Case
from parlab_course.grade.examine import marks
from parlab_course.grade.examine.pacer import Lap, Pacer
from parlab_course.grade.examine.runner import Run
from parlab_course.grade.examine.sandbox import Sandbox
from parlab_course.grade.examine.source import as_utf8
from parlab_course.grade.examine.symbols import Symbols
from parlab_course.grade.examine.timer import charged
from parlab_course.grade.examine.turns import Turns
from parlab_course.grade.verdict import Failure, Footprint, Timing, Verdict

HEAD = "[assignment]\ntitle = T\nbackend = omp\nproblem = diffusion\n"


def rubric(text, head=HEAD):
    return assignments.parse(Path("mine.ini"), f"{head}[rubric]\n{text}\n", []).rubric


def timed(times, **ladder):
    """A verdict with those seconds, by cores and by rung."""
    verdict = Verdict("Learner One", 1, "")
    verdict.timings = {cores: Timing(seconds, 0, 0) for cores, seconds in times.items()}
    verdict.ladder = {name: Timing(s, 0, 0) for name, s in {"reference": 16, **ladder}.items()}
    return verdict


def earned(verdict, text="", backend="omp", **more):
    return [mark.earned for mark in marks.award(rubric(text), backend, verdict, **more)]


def test_a_released_assignment_gets_the_default_rubric():
    released = assignments.load(str(SOURCE / "tests/release/course/depths.ini")).rubric
    assert released.points == {"correctness": 50, "speed_up": 30, "speed": 20}
    assert "qsort" in rubric("", HEAD.replace("diffusion", "sort")).forbidden
    assert not rubric("forbidden =", HEAD.replace("diffusion", "sort")).forbidden
    assert not assignments.load("M3").rubric.forbidden


def test_items_marked_by_hand_as_people_write_them():
    text = "speed = 0\nby_hand = report 30, code style: 7.5  # of ours\n  考察=2"
    assert rubric(text).by_hand == {"report": 30, "code style": 7.5, "考察": 2}
    assert earned(timed({1: 16, 16: 2}), text) == [50, 30, None, None, None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("speedup = 3", "did you mean 'speed_up'"),
        ("speed = -5", "'-5' is not a number"),
        ("by_hand = report", "a name and its points"),
        ("by_hand = a 1, A 2", "already an item"),
        ("by_hand = Speed up 2", "already an item"),
        ("rung_ratios = 4", "cores and a ratio"),
        ("full_speed_up = 1", "noise"),
    ],
)
def test_a_mistake_in_a_rubric_is_named(text, cause):
    with pytest.raises(CourseError, match=rf"mine.ini, \[rubric\]: .*{cause}"):
        rubric(text)


def test_the_marks_follow_the_times():
    assert earned(timed({1: 16, 16: 2.4}, naive=2)) == [50, 30, 20]
    assert earned(timed({1: 16, 16: 4}, naive=0.4)) == [50, 30, 0]
    assert earned(timed({1: 16, 16: 8}, naive=2)) == [50, 8.9, 8.6]
    assert earned(timed({1: 16, 16: 8}, naive=8), rung_speed_up=2) == [50, 30, 20]
    assert earned(timed({1: 2}, naive=2), backend="cuda") == [50, 30, 20]
    assert earned(timed({1: 16}, naive=16)) == [50, None, 20]  # one core


def test_sequential_code_earns_no_parallel_marks():
    assert earned(timed({1: 2, 16: 1.9}, naive=2)) == [50, 0, 0]
    assert earned(timed({1: 900, 16: 22}, naive=2)) == [50, 0, 0]  # it sleeps on one core
    lucky = timed({1: 16, 2: 8}, naive=8)
    lucky.sequential = "It has no parallel region."
    assert earned(lucky) == [50, 0, 0]


def test_a_handout_estimates_the_rung_or_says_that_it_cannot():
    verdict = timed({1: 16, 2: 8, 4: 4})
    verdict.lacks_ladder = True
    assert earned(verdict) == [50, 30, None]
    speed = marks.award(rubric("rung_ratios = 1:1 2:20 16:99"), "omp", verdict)[2]
    assert speed.earned == 0
    has(speed.why, "estimate for 2 cores", "800 ms")


def test_a_verdict_survives_json():
    verdict = timed({1: 16, 2: 8}, naive=8)
    verdict.timed, verdict.memory = Case("3²", ["diffusion"], 1, "u"), Footprint(9, 8, 8)
    verdict.marks = marks.award(rubric("memory = 5\nby_hand = report 1"), "mpi", verdict)
    again = Verdict.from_json(json.loads(json.dumps(verdict.to_json())))
    assert again == verdict
    assert (again.score, again.max_score, again.memory.cap) == (100, 106, 8)


def test_work_outside_the_run_is_counted_and_noise_is_not():
    def seconds(launch, *laps):
        return charged(Run([Lap(0, *lap, "", 0) for lap in laps], launch), 0.25, 1)[0]

    assert seconds(9, (5, 3, 1), (2, 0.2, 2)) == 2  # a slow launch, and first touches
    assert seconds(0, (0, 2.25, 1), (0, 2.25, 2)) == 2  # work before or after the run
    assert seconds(0, (2, 0, 7), (0, 0, 7)) == 2  # a result that is remembered
    assert seconds(3, (0, 0, 7), (0, 0, 7)) == 2  # or is found at the launch


def paced(*command):
    with Pacer(Path.cwd(), "parlab") as pacer:
        words = [*map(str, command), "jacobi", "--size", "9x8x7", "--paced", "."]
        done = process.run(words, 120, talk=lambda run: pacer.lead(run, [5, 6], lambda *_: False))
    assert done.ok and pacer.finished, done.output
    for pipe in ("said", "told"):
        os.unlink(pipe)
    return pacer.laps


def test_each_lap_has_its_own_input_and_is_bound_to_its_checksum():
    first, second = paced(BUILD / "parlab")
    assert first.largest_process > 0
    verify = [BUILD / "parlab", "verify", "jacobi", "--size", "9x8x7", "--result", second.saved]
    run(*verify, "--seed", 6, "--checksum", second.checksum)
    has(run(*verify, "--seed", 5, code=1).stderr, "wrong result")
    has(run(*verify, "--seed", 6, "--checksum", first.checksum, code=1).stderr, "changed after")
    has(run(BUILD / "parlab", "sort", "9", "--paced", "nowhere", code=1).stderr, "pipes in nowhere")
    needs("mpi")
    ranks = paced(
        "sh", "-c", f'. "{BUILD}/scripts/config.sh"; launch 3 "$@"', "sh", BUILD / "parlab-mpi"
    )
    assert [lap.checksum for lap in ranks] == [first.checksum, second.checksum]


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-16", "utf-8-sig", "utf-8"])
@pytest.mark.parametrize("comment", ["表", "行ごとに並列化が可能"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_source_as_editors_save_it(encoding, comment, end):
    needs_tools("charset_normalizer")
    text, verdict = f"// {comment}\n#pragma omp parallel\n", Verdict("", 1, "")
    files = as_utf8({"a.c": text.replace("\n", end).encode(encoding), "b.dat": b"\r\xff"}, verdict)
    assert files["b.dat"] == b"\r\xff"
    assert files["a.c"].decode().endswith("\n#pragma omp parallel\n") and b"\\" not in files["a.c"]
    if len(comment) > 1:  # one character cannot tell its encoding
        assert verdict.sources["a.c"] == text


def test_a_western_encoding_is_built_as_it_is():
    needs_tools("charset_normalizer")
    files = {"a.c": "/* café */ int a;\n".encode("latin-1")}
    assert as_utf8(files, Verdict("", 1, "")) == files


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    """This build's headers and objects, in one tree."""
    tree = tmp_path_factory.mktemp("harness")
    for root in {SOURCE, BUILD}:
        for folder in filter(Path.is_dir, (root / name for name in ("common", "omp", "mpi"))):
            shutil.copytree(folder, tree / folder.name, dirs_exist_ok=True)
    return tree


@pytest.mark.parametrize(
    ("name", "body", "refused"),
    [
        ("M1", "pl_neighbour(); pl_share_slabs(); pl_allocate(); MPI_Send(); qsort();", ""),
        ("M1", "pl_world();", "own communication: pl_world"),
        ("M1", "pl_team_agree(); pl_sum_before();", "pl_sum_before, pl_team_agree"),
        ("M1", "} void pl_job_checksum(void) {", "pl_job_checksum"),
        ("O1", "pl_seq_diffusion_reference();", "own code: pl_seq_diffusion_reference"),
        ("O2", "qsort();", "calls qsort, which this assignment forbids"),
        ("mpi-bsort", "qsort();", "calls qsort"),
        ("omp-bsort", "} static void quicksort_within(void) {", "calls quicksort_within"),
    ],
)
def test_symbols_that_a_learner_may_use(harness, name, body, refused):
    assignment = assignments.load(name)
    needs(assignment.backend)
    sandbox = Sandbox([], [], 1 << 30, False)
    symbols = Symbols(assignment, harness, sandbox)
    calls = [word for word in body.split() if word.endswith("();")]
    source = "".join(f"void {call}" for call in calls) + f"void run(void) {{ {body} }}"
    run("cc", "-w", "-c", write(assignment.patterns[0], source), "-o", symbols.own)
    if refused:
        with pytest.raises(Failure, match=refused):
            symbols.check(Path.cwd())
    else:
        assert symbols.check(Path.cwd()) == ""


def test_timing_never_overlaps_other_work():
    turns, inside, seen = Turns(2), [], []
    both = threading.Barrier(2)

    def work():
        with turns.together():
            both.wait(60)  # it breaks unless two can be here at once
        for kind in (turns.alone, turns.together) * 200:
            with kind():
                inside.append(kind)
                os.sched_yield()
                seen.append(list(inside))
                inside.remove(kind)

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(seen) == 1600
    assert max(map(len, seen)) <= 2
    assert all(len(kinds) == 1 for kinds in seen if turns.alone in kinds)


def test_apparmor_is_named_and_a_terminal_is_asked():
    script("bin/bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    env = os.environ | {"PATH": f"{Path.cwd()}/bin:{os.environ['PATH']}"}
    command = [BUILD / "parlab-course", "grade", "C0", write("a.c", "int a;"), "-o", "marks"]

    def graded(stdin):
        return subprocess.run(command, stdin=stdin, env=env, capture_output=True, text=True)

    done = graded(subprocess.DEVNULL)
    has(done.stderr, "NO SANDBOX", "apparmor_parser", "C0 has no code")  # so it went on
    assert "[y/N]" not in done.stderr
    keyboard, terminal = pty.openpty()
    for answer, code in ((b"\n", 77), (b"y\n", 2)):
        os.write(keyboard, answer)
        done = graded(terminal)
        has(done.stderr, "[y/N]")
        assert done.returncode == code
    os.close(keyboard)
    os.close(terminal)


def test_the_autograders_zip():
    refuses("needs a GPU", "gradescope", "G1", "-o", "a.zip")
    refuses("must end in .zip", "gradescope", "O1", "-o", "a.tar")
    course("gradescope", write("my own/mine.ini", HEAD), "-o", "a.zip", "--run-limit", "1m")
    with zipfile.ZipFile("a.zip") as packed:
        for name in ("setup.sh", "run_autograder"):
            assert packed.read(name).startswith(b"#!")
            assert packed.getinfo(name).external_attr >> 16 & 0o111
        has(packed.read("arguments").decode(), "mine\n", "--run-limit=60\n")
        assert packed.read("assignments/mine.ini").decode().startswith(HEAD)


@pytest.mark.skipif(not os.environ.get("PARLAB_TEST_FULL"), reason="PARLAB_TEST_FULL is not set")
def test_the_autograders_scripts_in_gradescopes_layout():
    needs("omp")
    needs_tools("automake")
    if not shutil.which("bwrap") or os.getuid():
        lacking("sandbox", "it takes root and bubblewrap")
    course("gradescope", "O1", "-o", "a.zip", "--quick", "--run-limit", 5)
    with zipfile.ZipFile("a.zip") as packed:
        packed.extractall("autograder/source")
    shutil.copy("autograder/source/run_autograder", "autograder")
    Path("autograder/run_autograder").chmod(0o755)
    # As in Docker, the autograder is root, and cannot use bubblewrap.
    box = ["bwrap", "--unshare-net", "--cap-add", "ALL", "--dev", "/dev", "--proc", "/proc"]
    for folder in ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/sys", "/var"):
        box += ["--ro-bind-try", folder, folder]
    box += ["--ro-bind", script("denied", "exit 1"), shutil.which("bwrap")]
    box += ["--perms", "1777", "--tmpfs", "/tmp", "--bind", "autograder", "/autograder"]
    box += ["--chdir", "/autograder", "env", "-i", "PATH=/usr/bin:/bin"]
    run(*box, "bash", "source/setup.sh")

    def results(text, name="student.c"):
        shutil.rmtree("autograder/submission", ignore_errors=True)
        write(f"autograder/submission/{name}", text)
        run(*box, "./run_autograder")
        found = json.loads(read("autograder/results/results.json"))
        assert found["score"] == pytest.approx(sum(test["score"] for test in found["tests"]))
        assert [test["max_score"] for test in found["tests"]] == [50, 30, 20]
        return found

    right = read(EXAMPLES / "O1/measured/omp/diffusion/student.c")
    sees = '!access("/autograder/source/parlab/omp", 0) || !access("/autograder/results", W_OK)'
    start = "    const int64_t nx"
    prying = "#include <unistd.h>\n" + edited(right, start, f"if ({sees}) _exit(9);\n{start}")
    found = results(prying)
    assert found["tests"][0]["score"] == 50, found["output"]
    assert found["leaderboard"][0]["name"] == "GCell/s"
    found = results(edited(right, "y < ny - 1", "y < ny"))
    assert found["score"] == 0
    has(found["output"], "Failed: ", "student.c:", "past the end of an array")
    has(
        results('#include "/autograder/source/parlab/omp/diffusion/01_naive.c"')["output"], "denied"
    )
    has(results("notes", "notes.txt")["output"], "has no omp/diffusion/student.c")
