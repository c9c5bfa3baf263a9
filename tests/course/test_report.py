"""`parlab-course report` and `picture`, on the worked examples and on damaged copies of them."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest
from support import (
    BUILD,
    EXAMPLES,
    SOURCE,
    bare_python,
    course,
    has,
    lacking,
    lacks,
    needs_renderer,
    needs_tools,
    pages,
    pdf_text,
    read,
    records,
    refuses,
    run,
    word_text,
    write,
    write_records,
)

from parlab_course.page import Page
from parlab_course.report.convert import to_pdf
from parlab_course.wording import Wording

PAGE, DISCUSSION = Path("d/report.html"), Path("d/discussion.md")
# The fewest pages, the number of figures, and some of the words.
WORKED = {
    "O1": (4, 4, ["Serial fraction", "Rate against size", "Roofline", "in FP32", "pragma omp"]),
    "M1": (5, 7, ["Weak scaling", "The message model", "do not divide", "MPI_Irecv"]),
    "G1": (5, 7, ["The shape of a block", "student swap=1", "Launch geometry", "H100"]),
    "A1": (4, 4, ["tokyo-2026", "student copy=1", "pragma acc data", "H100"]),
    "PG": (4, 4, ["Other inputs", "shuffled", "add_atomically", "H200"]),
    "C0": (2, 2, ["475,712 threads, in 7,433 blocks of 64", "105,472", "H100"]),
}


def scaling_runs():
    """A folder with only these renders quickly."""
    return [r for r in records(EXAMPLES / "O1") if r["course"]["sweep"] == "scaling"]


def bare_report():
    """Without its libraries, a report is still a page with the text and the tables."""
    return course("report", "O1", "--dir", "d", code=1, PYTHON=bare_python())


@pytest.mark.parametrize("name", WORKED)
def test_the_worked_report(name):
    needs_renderer()
    least, figures, words = WORKED[name]
    shutil.copytree(EXAMPLES / name, "d")
    run("chmod", "-R", "u+w", "d")
    edition = "tokyo-2026" if name == "A1" else "default"
    assert not course("report", name, "--course", edition, "--dir", "d").stderr
    assert least <= pages("d") <= least + 3
    text = pdf_text("d")
    has(text, "1. The problem", "2. How it was parallelised", "3. Machine and method")
    has(text, "4. Verification", "6. Discussion", f"Figure {figures}.", *words)
    lacks(text, f"Figure {figures + 1}.", "Not written", "no measurements", "incomplete")
    assert re.findall(r'src="([a-z]*)', read(PAGE)) == ["data"] * figures
    has(word_text("d"), "Discussion", f"Figure {figures}.")
    with zipfile.ZipFile("d/report.docx") as word:
        assert sum(member.endswith(".png") for member in word.namelist()) == figures
    assert read(DISCUSSION) == read(EXAMPLES / name / "discussion.md")


def test_a_long_source_file_starts_under_its_heading():
    needs_renderer()
    page = Page("Title", Wording("en"))
    page.paragraph("Words.")
    page.subsection("student.c")
    page.listing("".join(f"line_{n}\n" for n in range(150)))
    Path("report.pdf").write_bytes(to_pdf(page.html()))
    has(pdf_text(".").split("\f")[0], "student.c", "line_0")


def test_japanese_from_shift_jis():
    needs_renderer()
    needs_tools("charset_normalizer")
    if not run("fc-list", ":lang=ja").stdout:
        lacking("course", "no Japanese font")
    write_records("d", scaling_runs())
    DISCUSSION.write_bytes(typed := "# 考察\r\nメモリ帯域が律速である。表示\r\n".encode("cp932"))
    done = course("report", "O1", "--dir", "d", "--lang", "ja", "--name", "山田 太郎")
    has(done.stderr, "read as Shift-JIS")
    has(pdf_text("d"), "OpenMPによる拡散計算", "メモリ帯域が律速である。表示", "逐次割合", "山田")
    assert re.search("CJK|Gothic|Mincho", run("pdffonts", "d/report.pdf").stdout, re.IGNORECASE)
    assert DISCUSSION.read_bytes() == typed
    has(bare_report().stderr, "charset_normalizer is missing")


def test_names_and_prose_stay_text():
    needs_renderer()
    name, variant = '<b>O_Neil_ "$x$"</b> & `y`', r"_s$\i<m>$d"
    prose = "It costs $5 or $6 if a<b and my_var_name <script>x</script>."
    runs = [r | {"variant": r["variant"].replace("simd", variant)} for r in scaling_runs()]
    write_records("d", runs)
    more = "2*m*n `a*b*c`<!-- aside -->.\r\n\r\n![far](http://example.invalid/a.png)\r\n"
    write(DISCUSSION, f"\ufeff{prose}\r\n\r\n{more}")
    done = course("report", "O1", "--dir", "d", "--name", name, "--title", "*T* <i>")
    has(done.stderr, "'http://example.invalid/a.png' is refused")
    for text in (pdf_text("d"), word_text("d")):
        has(text, name, "*T* <i>", prose, variant, "2*m*n a*b*c.")
    lacks(PAGE, "<script", "<b>", 'src="http')


def test_missing_tools_are_named_and_the_rest_is_made():
    write_records("d", scaling_runs())
    warnings = bare_report().stderr
    has(warnings, "matplotlib is missing", "report.pdf is not written", "weasyprint is missing")
    has(warnings, "still the template")
    has(PAGE, "Serial fraction", "There are no measurements for: sizes, roofline")
    has(DISCUSSION, "## Why does the rate change with the size")
    assert not Path("d/report.pdf").exists()
    done = course("picture", "a.npy", "-o", "a.png", code=1, PYTHON=bare_python())
    has(done.stderr, "numpy is missing")


def test_failed_noisy_and_oversubscribed_runs_are_flagged():
    runs = scaling_runs()
    for r in runs:
        r.update(seconds=0.2 + 0.8 / r["threads"], spread=0, samples=[])
        if r["variant"] == "student" and r["threads"] == 16:
            r.update(oversubscribed=True, seconds=9)
    runs[1].update(check="failed", rate=None, error="cell 7 is wrong")
    runs[2].update(spread=0.5)
    write_records("d", runs)
    bare_report()
    has(PAGE, "Runs that failed: 1", "cell 7 is wrong", "above 25%: 1 of", "than CPUs: 1 of")
    has(PAGE, "serial fraction of 20%, and misses by at most 0%")


def test_noisy_times_cast_no_doubt_on_memory():
    runs = records(EXAMPLES / "M1")
    for r in runs:
        r["spread"] = 0.5
    write_records("d", runs)
    sweeps = read(SOURCE / "reports/parlab_course/data/assignments/M1.ini").partition("[figure")[0]
    for y, flagged in (("rate", True), ("memory", False)):
        figure = f"[figure f]\nkind = curve\nsweeps = scaling\nx = workers\ny = {y}\n"
        write("M1.ini", sweeps + figure)
        course("report", "M1.ini", "--dir", "d", code=1, PYTHON=bare_python())
        assert ("Noisy measurements" in read(PAGE)) == flagged


def test_a_disturbed_probe_and_a_missing_field():
    runs = [r | {"fp32_gflops": 1} if "fp32_gflops" in r else r for r in records(EXAMPLES / "O1")]
    write_records("d", runs)
    bare_report()
    has(PAGE, "the roof is not to be trusted")
    lacks(PAGE, "of the arithmetic roof")
    del runs[6]["unit"]
    write_records("d", runs)
    refuses("line 7: 'unit' is missing", "report", "O1", "--dir", "d")


def test_transfers_say_how_they_were_made():
    runs = records(EXAMPLES / "G1")
    write_records("d", runs)
    course("report", "G1", "--dir", "d", code=1, PYTHON=bare_python())
    lacks(PAGE, "includes its transfers")
    for r in runs:
        if (r["backend"], r["variant"]) == ("cuda", "tuned"):
            r.update(variant="streamed", host_memory="pinned", includes_transfer=True)
    write_records("d", runs)
    course("report", "G1", "--dir", "d", code=1, PYTHON=bare_python())
    before, _, roofline = read(PAGE).partition("Roofline")
    assert before.count("The time of <code>streamed</code> includes its transfers") == 3
    assert roofline and "streamed" not in roofline


def test_machines_stay_apart():
    runs = scaling_runs()
    for r in runs:
        r["machine"]["host"] = "far" if r["threads"] > 2 else "near"
    write_records("d", runs)
    bare_report()
    has(PAGE, "from 2 machines", "Results on near", "Results on far", "On 2 threads")
    has(PAGE, "no speed-up can be given")
    lacks(PAGE, "On 16 threads")


def test_the_learners_variant_is_not_told_to_edit_itself():
    runs = scaling_runs()
    for r in runs:
        if r["variant"] == "student":
            r["course"]["idea"] = "your own: edit omp/diffusion/student.c"
    write_records("d", runs)
    bare_report()
    has(PAGE, "the version that this report is about", "a parallel for over the rows")
    lacks(PAGE, "your own")


def test_labels_in_charts_are_drawn_as_typed():
    """Boxes, for characters that the font lacks, would all look the same."""
    needs_tools("matplotlib")
    if not run("fc-list", ":lang=ja").stdout:
        lacking("course", "no Japanese font")
    from parlab_course.report.charts import Bars, Mark
    from parlab_course.report.plot import Plotter

    def chart(label, name):
        return Plotter().png([Bars("", label, {name: Mark.exact(0, 1)})])

    cases = [("速度", "a"), ("時間", "a"), ("a", "速度"), ("a", "時間"), ("a", r"$\i$")]
    assert len({chart(*case) for case in cases}) == len(cases)


def test_bad_folders():
    needs_tools("charset_normalizer")
    refuses("first run: parlab-course measure O1", "report", "O1", "--dir", "nowhere")
    write_records("d", scaling_runs())
    refuses("no results of M1, only of O1", "report", "M1", "--dir", "d")
    DISCUSSION.write_bytes("Fine.\nA résumé.\n".encode("cp1252"))
    refuses("discussion.md, line 2: the encoding is not UTF-8", "report", "O1", "--dir", "d")


def test_pictures():
    needs_tools("matplotlib")
    from PIL import Image

    snapshots = ["--snapshot-every", 100, "--output", "ink.npy"]
    run(BUILD / "parlab", "diffusion", 300, "--size", "64x48", *snapshots)
    run(BUILD / "parlab", "jacobi", 5, "--size", "9x8x7", "--output", "cube.npy")
    course("picture", *sorted(Path().glob("ink-*.npy")), "-o", "ink.gif")
    course("picture", "cube.npy", "ink.npy", "--slice", "y=3", "-o", "two.png")
    course("picture", EXAMPLES / "O1/results.jsonl", "-o", "ladder.png")
    assert Image.open("ink.gif").n_frames == 3
    for name in ("two.png", "ladder.png"):
        assert len(set(Image.open(name).convert("RGB").getdata())) > 50
    refuses("has 0 to 6", "picture", "cube.npy", "--slice", "z=7", "-o", "bad.png")
    Path("short.npy").write_bytes(Path("cube.npy").read_bytes()[:200])
    refuses("truncated", "picture", "short.npy", "-o", "bad.png")
    refuses("must end in .png or .gif", "picture", "cube.npy", "-o", "bad.jpg")
    assert not list(Path().glob("bad.*"))
