"""`explain` on seeded faults and slownesses. PARLAB_TEST_FULL=1 runs them all, and every rung."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from seeds import FAULTS, GPU_FAULTS, GPU_SLOWNESSES, SLOWNESSES, seed
from support import (
    BARE,
    EXAMPLES,
    MAKE,
    SOURCE,
    course,
    edited,
    has,
    lacks,
    needs,
    needs_tools,
    read,
    refuses,
    run,
    write,
)

from parlab_course.explain import gpu, slowness
from parlab_course.explain.subject import variant_files
from parlab_course.explain.trace import Span, Total, Trace
from parlab_course.wording import Wording

RECORDED = SOURCE / "tests/course/recorded"
TRACES = {t["seed"]: t for t in map(json.loads, read(RECORDED / "traces.jsonl").splitlines())}
SEEDS = FAULTS | SLOWNESSES | GPU_FAULTS | GPU_SLOWNESSES
# What these must name depends on no time.
QUICK = ("missing barrier", "row too many", "sends first", "serialised exchange")
RUNGS = [
    f"{backend}-{problem}-{variant}"
    for backend in ("omp", "mpi", "cuda", "acc")
    for problem in ("diffusion", "jacobi", "sort", "matmul")
    for variant in variant_files(SOURCE, backend, problem)
    if variant != "student"
]
full = pytest.mark.skipif(
    not os.environ.get("PARLAB_TEST_FULL"), reason="PARLAB_TEST_FULL=1 adds it"
)


def findings(folder="out"):
    return json.loads(read(Path(folder, "trace.json")))["otherData"]["findings"]


def explain(planted, *options, **more):
    needs(planted.backend)
    needs_tools(*(["numpy"] if planted.backend == "cuda" else ["matplotlib", "clang"]))
    source = write("my code/student.c" + "u" * (planted.backend == "cuda"), planted.text)
    words = [planted.problem, "--backend", planted.backend, "--source", source, "--dir", "out"]
    code = int(planted.cause.startswith("fault"))
    return course("explain", *words, *options, code=code, **more).stdout


def names_cause(planted):
    """With its line, if the seed has one."""
    found = [f for f in findings() if re.match(planted.cause, f["key"])]
    assert found, findings()
    if planted.line:
        has(planted.text.split("\n")[int(found[0]["place"].rpartition(":")[2]) - 1], planted.line)
    return found[0]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in QUICK else full, id=f"{planted.backend}-{name}")
        for name, planted in SEEDS.items()
    ],
)
def test_it_names_the_cause(name):
    said = explain(SEEDS[name], *(["--size", 256] if name in QUICK else []))
    has(said, names_cause(SEEDS[name])["place"])


@full
@pytest.mark.parametrize("rung", RUNGS)
def test_no_fault_in_a_shipped_rung(rung):
    backend, problem, variant = rung.split("-")
    needs(backend)
    course("explain", problem, "--backend", backend, "--variant", variant, "--dir", "out")
    keys = {finding["key"] for finding in findings()}
    assert "slow.scalar" not in keys or variant == "naive"
    gaps = {key for key in keys if key.startswith("gap")}
    assert gaps <= {"gap.disturbed", "gap.check", "gap.roof", "gap.pictures"}


def test_wrong_cells_are_drawn_with_the_seams():
    said = explain(FAULTS["stale halo"])
    # Three seams, two rows on either side of each, and 63 interior cells in a row.
    has(said, f"{3 * 4 * 63} of the 4,095 cells", "of a seam", "NaN", "./parlab-mpi diffusion")
    has(Path("out/explain.html"), '<img src="data:image/png', "4 ranks")
    assert json.loads(read("out/trace.json"))["traceEvents"] == []


def test_a_timeline_for_the_page_for_perfetto_and_for_the_report():
    shutil.copytree(EXAMPLES / "O1", "out")
    said = explain(SLOWNESSES["swapped loops"], "--size", 256, "--cores", 2, "--lang", "ja")
    names_cause(SLOWNESSES["swapped loops"])
    has(said, "遅さの原因", "キャッシュライン", "GB/s")
    assert read("out/explain.html").count("<img") == 2

    events = json.loads(read("out/trace.json"))["traceEvents"]
    for thread in (1, 2):
        spans = [e for e in events if e["ph"] == "X" and e["tid"] == thread]
        assert all(a["ts"] + a["dur"] == pytest.approx(b["ts"]) for a, b in zip(spans, spans[1:]))
        # Each of 20 steps has two barriers, and the region ends in another.
        assert sum(span["name"] == "barrier" for span in spans) in (40, 41)

    needs_tools("weasyprint", "pandoc")
    course("report", "O1", "--dir", "out", "--lang", "en")
    has(Path("out/report.html"), "Where the time goes", 'alt="Timeline"', 'alt="The split of time"')
    has(Path("out/report.html"), "another version of omp/diffusion/student.c")
    write("out/trace.json", '{"otherData": {"totals": [[{}]]}}')
    refuses("trace.json is damaged", "report", "O1", "--dir", "out")


def test_a_missing_tool_is_named_and_the_rest_runs():
    said = explain(seed("O1", "fault", "", "x = 1", "x = 2"), CLANG="no-clang")
    has(" ".join(said.split()), "Races were not looked for", "no-clang: command not found")
    has(said, "The result is wrong", "AddressSanitizer and UBSan found no")
    lacks(said, "found no race")


def test_a_compile_error_is_a_fault_and_stays_text():
    broken = seed("O1", "fault.build", "<b>", "swap_grids(task, 1);", "<b>;")
    explain(broken)
    names_cause(broken)
    has(Path("out/explain.html"), "&lt;b&gt;")
    lacks(Path("out/explain.html"), "<b>")


def test_bad_arguments():
    needs("omp")
    omp = ("--backend", "omp")
    refuses("try bsort, diffusion, jacobi, matmul, mpm, mpm3d, sort", "explain", "heat", *omp)
    refuses("sort here has", "explain", "sort", *omp, "--variant", "best")
    refuses("--size", "explain", "sort", *omp, "--size", "12abc")
    refuses("no file mine.c", "explain", "sort", *omp, "--source", "mine.c")
    assert not Path("work").exists()


@full
@pytest.mark.parametrize("backend", ["omp", "mpi"])
def test_a_freestyle_problem_in_a_handout_that_was_never_built(backend, monkeypatch):
    needs(backend)
    needs_tools("automake", "clang")
    course("handout", "-o", "course.tar.gz")
    run("tar", "xzf", "course.tar.gz")
    monkeypatch.chdir("course")
    run("./configure", "--without-cuda", *BARE)
    run(*MAKE, "parlab-course")
    own = {"program": "./parlab-course"}
    course("new", "heat", "--backend", backend, **own)
    course("explain", "heat", "--backend", backend, **own)
    assert "fact.memory_roof" in {finding["key"] for finding in findings("work/heat")}
    mistakes = {
        "omp": ("for\n    for (int64_t i = 0; i < n;", "for\n    for (int64_t i = 0; i <= n;"),
        "mpi": ("VALUES).count", "VALUES).count + 1"),
    }
    write("freestyle/heat.c", edited(read("freestyle/heat.c"), *mistakes[backend]))
    said = course("explain", "heat", "--backend", backend, code=1, **own).stdout
    assert re.search(r"freestyle/heat.c:\d+: This line \w+ past the end", said)


def recorded(name):
    about = dict(TRACES[name])
    return Trace(about, [[Total(*total) for total in own] for own in about.pop("totals")], [])


@pytest.mark.parametrize("name", TRACES)
def test_the_rules_on_a_recorded_trace(name):
    found = sorted(slowness.causes(recorded(name)), key=lambda finding: -finding.weight)
    assert [f.key for f in found[:1]] == ([SEEDS[name].cause] if name in SEEDS else [])


def logs(pattern):
    return {path.stem.replace("-", " "): path for path in sorted(RECORDED.glob(pattern))}


@pytest.mark.parametrize("name", logs("*check"))
def test_a_recorded_log_of_compute_sanitizer(name):
    error = gpu.read_sanitizer(read(logs("*check")[name]), Path("student.cu"))
    if name == "right":
        assert error is None
        return
    finding, stack = error
    assert re.fullmatch(SEEDS[name].cause, finding.key)
    has(SEEDS[name].text.split("\n")[int(dict(stack[::-1])["student.cu"]) - 1], SEEDS[name].line)
    lacks(finding.text(Wording("en")) + finding.evidence, "{", "Host Frame")


@pytest.mark.parametrize("name", logs("*.ncu"))
def test_a_recorded_log_of_nsight_compute(name):
    fact, *causes = gpu.read_profile(read(logs("*.ncu")[name]), 132)  # an H100
    assert [finding.key for finding in causes] == ([] if name == "right" else [SEEDS[name].cause])
    for finding in (fact, *causes):
        has(finding.text(Wording("ja")), "`step_student`")


def test_a_busy_machine_is_not_blamed_on_the_code():
    def causes(off_cpu, alone):
        own = [Total("work", "", 1, 0.6, off_cpu, 0), Total("barrier", "a.c:1", 1, 0.4, 0, 0)]
        trace = Trace({"backend": "omp", "seconds": 1, "steps": 1}, [own, own], [])
        return [f.key for f in slowness.causes(trace, alone) + slowness.facts(trace)[1:]]

    assert causes(0, 1.2) == ["slow.waits_omp"]
    assert causes(0, 0.6) == ["slow.waits_omp", "slow.more_work"]
    assert causes(0.3, 0.3) == ["gap.disturbed"]


@pytest.mark.parametrize(
    "peers, serialised",
    [
        ([1, 0, 1, 2, 3], True),
        ([1, 0, 3, 2, 3], False),
        ([1, 0, 0, 0, 0], False),
        ([-1] * 5, False),
    ],
    ids=["in turn", "odd and even", "a gather", "none blocks"],
)
def test_only_a_queue_through_all_ranks_is_a_chain(peers, serialised):
    spans = [[Span("MPI_Recv", "a.c:1", 0, 1, peer)] for peer in peers]
    assert bool(slowness.chain(Trace({}, [], spans))) == serialised
