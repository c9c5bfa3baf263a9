"""The parts of parlab-course that are tested on their own."""

import time
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest
from support import needs_tools, script, write

from parlab_course import (
    arguments,
    assignment,
    datafile,
    files,
    process,
    records,
    resources,
    tasks,
    wording,
)
from parlab_course.errors import CourseError
from parlab_course.launcher import Launcher
from parlab_course.measure import plan
from parlab_course.report import scaling


def test_the_fit_recovers_a_serial_fraction():
    times = [(p, 0.07 + 0.93 / p) for p in (1, 2, 5, 16)]
    assert scaling.serial_fraction(times) == pytest.approx(0.07)
    assert scaling.serial_fraction([(1, 1.0)]) is None


def test_doubling_ends_at_the_most():
    found = [resources.doubling(n) for n in (1, 2, 3, 17, 28)]
    assert found == [[1], [1, 2], [1, 2, 3], [1, 2, 4, 8, 17], [1, 2, 4, 8, 16, 28]]


def test_numbers():
    found = [wording.number(x) for x in (0, 0.012345, 9.996, 123456, None)]
    assert found == ["0", "0.0123", "10.0", "123,000", "–"]
    assert [wording.percent(x) for x in (0, 0.0001, 0.034, 0.5)] == ["0%", "<0.1%", "3.4%", "50%"]


def test_times_as_typed():
    typed = ("90", "90s", "1.5 min", "1:30", "0:01:30", "0.025H")
    assert {arguments.seconds(text) for text in typed} == {90}


def test_the_languages_have_the_same_keys_and_values():
    def shape(lang):
        return {
            key: ({part[1] for part in Formatter().parse(text)} - {None}, text.count("|"))
            for key, text in wording.Wording(lang).texts.items()
        }

    assert shape("en") == shape("ja") != {}


def test_every_assignment_has_both_languages():
    assignments = tasks.every_assignment()
    assert len(assignments) >= 11
    for task in assignments:
        assert task.title("en") != task.title("ja")
        assert task.questions("en") != task.questions("ja")
        assert len(task.questions("en")) == len(task.questions("ja"))


def test_a_sweep_keeps_both_kinds_of_host_memory():
    class Gpu:
        backend, info = "cuda", {"machine": {}}

        def ladder(self, _):
            return {"tuned": {"backend": "cuda", "threaded": False, "knobs": {}}}

        def describe(self, *_):
            return {"dims": 1, "steps": None, "inits": ["random"], "memory": 1, "work": 1}

    task = assignment.load("G3")
    made = plan.Plan(task, SimpleNamespace(cpus=1), 1, "quick", {})
    made.add(next(sweep for sweep in task.sweeps if sweep.name == "transfer"), Gpu())
    assert [p.settings for p in made.points] == [["host=pageable"]] * 2 + [["host=pinned"]] * 2
    assert "--host-memory pinned" in made.points[-1].label
    for right, wrong in (("pageable pinned", "locked"), ("backend = cuda", "backend = omp")):
        with pytest.raises(CourseError, match="host_memory"):
            assignment.parse(task.path, task.text.replace(right, wrong), [])


JAPANESE = {
    "prose": "表の考察\r\nです\r",
    "one word": "速い",
    "a name in a table": "learner,verdict\n山田,passed\n",
    "one comment in code": "/* 袖領域を交換する */\n" + "x = y + 1;\n" * 300,
    "half-width kana": "ｽﾚｯﾄﾞ数を増やすと速くなる。",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_typed_text_opens(encoding):
    needs_tools("charset_normalizer")
    for text in JAPANESE.values():
        Path("text").write_bytes(text.encode(encoding))
        assert files.read_typed(Path("text")) == text.replace("\r\n", "\n").replace("\r", "\n")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_english_in_utf16_opens(encoding):
    needs_tools("charset_normalizer")
    Path("text").write_bytes("\ufeffIt’s fast.".encode(encoding))
    assert files.read_typed(Path("text")) == "It’s fast."


def test_western_code_pages_are_refused_rather_than_garbled():
    needs_tools("charset_normalizer")
    for text in ("A résumé.", "It’s fast.", "Müller", "x² at 20 °C ± 1"):
        Path("text").write_bytes(f"Fine.\n{text}".encode("cp1252"))
        with pytest.raises(files.NotUTF8, match="line 2: the encoding is not UTF-8"):
            files.read_typed(Path("text"))


def test_a_run_counts_only_with_all_its_records():
    def part(number):
        tag = {"assignment": "A", "point": "p", "part": number, "parts": 2}
        return {"machine": {}, "course": tag}

    assert records.latest_runs([part(1)], "A") == []
    assert records.latest_runs([part(1), part(1), part(2)], "A") == [[part(1), part(2)]]


def test_a_timed_out_run_leaves_no_process():
    # Many shells, so that some child is killed before its parent.
    script = "for i in $(seq 60); do (sleep 1; echo >late) & done; sleep 100"
    done = process.run(["sh", "-c", script], 0.2)
    time.sleep(1.5)
    assert done.timed_out and not Path("late").exists()


@pytest.mark.parametrize(
    "env",
    [
        {"PE_HOSTFILE": "hosts"},
        {"PBS_NODEFILE": "hosts"},
        {"SLURM_JOB_ID": "1", "SLURM_JOB_NUM_NODES": "2"},
    ],
    ids=["Grid Engine", "PBS", "Slurm"],
)
def test_nodes(env, monkeypatch):
    write("hosts", "a 4 q\na 4 q\nb 4 q\n")
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert resources.detect(1).nodes == 2
    assert resources.detect(1).hosts == (() if "SLURM_JOB_ID" in env else ("a", "b"))


def test_cpu_quotas_of_nested_cgroups():
    write("2/proc/self/cgroup", "0::/job/step/task\n")
    for group, limit in {"": "800000", "job": "250000", "job/step/task": "max"}.items():
        write(f"2/sys/fs/cgroup/{group}/cpu.max", f"{limit} 100000\n")
    assert resources.quotas(Path("2")) == [8, 2]
    # This container's mount starts at /docker/abc.
    write("1/proc/self/cgroup", "4:cpuset:/x\n3:cpu,cpuacct:/docker/abc/a/b\n0::/\n")
    for group, limit in {"": -1, "a": 150000, "a/b": -1, "x": 1}.items():
        write(f"1/sys/fs/cgroup/cpu,cpuacct/{group}/cpu.cfs_quota_us", f"{limit}\n")
        write(f"1/sys/fs/cgroup/cpu,cpuacct/{group}/cpu.cfs_period_us", "50000\n")
    assert resources.quotas(Path("1")) == [3]
    assert resources.quotas(Path("none")) == []


def test_comments_after_values():
    def value(kind, line):
        (section,) = datafile.read_sections(Path("x.ini"), f"[{kind}]\n{line}\n")
        return section.get(line.split()[0])

    for comment in ("  # not tuned", " #not tuned", "# not tuned", " ; not tuned", "\t#"):
        assert value("sweep", f"variants = naive{comment}") == "naive"
        assert value("site", f"prefix = #SBATCH{comment}") == "#SBATCH"
    assert value("sweep", "set = # all\n a=1 # one\n b=2") == "a=1\nb=2"
    assert value("sweep", "options.quick = --seed 5  # it's fixed") == "--seed 5"
    assert value("program", "build = make  # all") == "make"
    for kind, line in (
        ("site", "prefix = #$"),
        ("site", "prefix = # @"),
        ("assignment", "title.ja = C# ; lab # 2"),
        ("assignment", "questions = Why is #pragma omp slow; or # 2?"),
        ("sweep", "options = --colour #ff0000 --label 'a # b' --other \"c ; d\" \\# e"),
        ("program", "time = time # {seconds} ; s"),
        ("program", "ignore = # threads {number}"),
    ):
        assert value(kind, line) == line.partition(" = ")[2]


def test_launchers():
    def flags(name, version):
        have = resources.Resources(cpus=4, physical=4, nodes=2, hostfile="H", hosts=("a", "b"))
        launcher = Launcher(have, str(script(name, f"echo '{version}'")))
        return " ".join(launcher.command(3, 2, env)[1:])

    env = {"LD_LIBRARY_PATH": "/lib", "OMP_WAIT_POLICY": "passive", "HOME": "/"}
    assert flags("mpirun", "mpirun (Open MPI) 5.0.2") == (
        "--oversubscribe --bind-to none -hostfile H -npernode 2 -x LD_LIBRARY_PATH "
        "-x OMP_WAIT_POLICY -n 3"
    )
    for version in ("Intel(R) MPI Library for Linux* OS", "HYDRA build details:"):
        assert flags("mpirun", version) == "-hosts a:2,b:2 -ppn 2 -n 3"
    assert flags("srun", "") == "--nodes=2 --ntasks-per-node=2 --cpus-per-task=2 -n 3"
