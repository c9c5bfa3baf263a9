"""What `grade` takes from an archive, whose row it becomes, and what stays in grades.csv."""

import csv
import io
import os
import tarfile
import zipfile
from pathlib import Path

import pytest
from classroom import PATTERNS, pack, zipped
from support import SOURCE, grades, has, needs_tools, read, write

from parlab_course.errors import CourseError
from parlab_course.grade import batch
from parlab_course.grade.confined import Exceeded, confined
from parlab_course.grade.intake import identity, members, submission

RELEASED = SOURCE / "tests/release/course/grades.csv"


def take(*given):
    """A member is a name and its bytes, or a name, a kind of link and its target."""
    with tarfile.open("a.tar", "w") as archive:
        for name, content, *target in given:
            info = tarfile.TarInfo(name)
            if target:
                info.type, info.linkname = content, target[0]
            else:
                info.size = len(content)
            archive.addfile(info, None if target else io.BytesIO(content))
    return submission.own_files(Path("a.tar"), PATTERNS)


def test_only_the_learners_files_are_taken():
    taken = take(
        ("./x/omp/sort/student.c", b"1"),
        ("x/omp/sort/student_a.h", b"2"),
        ("x/omp/jacobi/student.c", b"3"),
        ("x/measured/omp/sort/student.c", b"4"),
        ("x/Makefile", b"5"),
        ("x/inside", tarfile.SYMTYPE, "Makefile"),
    )
    assert taken == {"omp/sort/student.c": b"1", "omp/sort/student_a.h": b"2"}
    assert take(("me/student.c", b"1")) == {"omp/sort/student.c": b"1"}


def test_a_tree_has_two_cuda_files_for_a_problem():
    names = ("cuda/diffusion/student.cu", "mpi/cuda/diffusion/student.cu")
    for name in names:
        assert identity.stem(write(f"ada/{name}", name)) == "ada"
    for name in names:
        assert submission.own_files(Path("ada"), [name]) == {name: name.encode()}


def test_bad_archives_are_refused():
    own = ("omp/sort/student.c", b"1")
    for cause, given in (
        ("leaves", [own, ("../x", b"")]),
        ("leaves", [own, ("/x", b"")]),
        ("points out", [own, ("a/b", tarfile.SYMTYPE, "../../x")]),
        ("points out", [own, ("b", tarfile.LNKTYPE, "/x")]),
        ("not a plain file", [(own[0], tarfile.SYMTYPE, "x")]),
        ("two different", [own, ("old/" + own[0], b"2")]),
        ("over 1 MiB", [(own[0], bytes(2 << 20))]),
        ("has no omp/sort/student.c", [("omp/jacobi/student.c", b"1")]),
    ):
        with pytest.raises(submission.Refused, match=cause):
            take(*given)


def test_archives_past_a_limit_are_refused(monkeypatch):
    def refused(cause, *headers):
        Path("a.tar").write_bytes(b"".join(headers) + bytes(1024))
        with pytest.raises(submission.Refused, match=cause):
            submission.paths(Path("a.tar"))

    def header(name="x", form=tarfile.GNU_FORMAT, **fields):
        info = tarfile.TarInfo(name)
        for key, value in fields.items():
            setattr(info, key, value)
        return info.tobuf(form)

    for form in (tarfile.GNU_FORMAT, tarfile.PAX_FORMAT):
        refused("attributes take over 256 KiB", header("x" * 10**6, form))
    refused("unpacks to over 4 GiB", header(size=5 << 30))
    refused("takes over 160 MiB of memory", header(type=tarfile.GNUTYPE_LONGNAME, size=1 << 30))
    monkeypatch.setattr(members, "MOST_MEMBERS", 1000)
    refused("over 1,000 members", header() * 1001)
    with pytest.raises(Exceeded, match="1 s"):
        confined(lambda: sum(range(10**12)), 1 << 20, 1)


def test_a_submission_may_be_a_folder_a_bare_file_or_nested():
    def code(path):
        return submission.own_files(Path(path), PATTERNS)[PATTERNS[0]]

    assert code(write("one/my sort.c", "1")) == code("one") == b"1"
    zipped({"__MACOSX/._student.c": "x", "sort.c": "2"}, "mac.zip")
    assert code("mac.zip") == b"2"
    windows = zipped({"a\\NAME.c": "2"}).replace(b"NAME", "性能".encode("cp932"))
    Path("windows.zip").write_bytes(windows)
    assert code("windows.zip") == b"2"
    inner = Path(pack("two/O2.tar.gz", "3", "Learner Two")).read_bytes()
    nested = zipped({"mine/a.zip": zipped({"O2.tar.gz": inner}), "report.pdf": "4"}, "nested.zip")
    assert code(nested) == code("two") == b"3"
    assert submission.signature(Path(nested)) == ("Learner Two", "O2")
    assert submission.reports(Path(nested)) == {"report.pdf": b"4"}
    assert code(zipped({"student.c": "5", "last week.tar.gz": inner}, "both.zip")) == b"5"

    write("three/student.c", "6")
    write("three/student (2).c", "7")
    assert code("three") == b"7"
    has(submission.remarks(Path("three"))[0], "2 uploads", "student (2).c, and not student.c")
    write("three/student-2.c", "8")
    write("two/student.c", "9")
    write("four/a.c", "")
    write("four/b.c", "")
    Path("five").mkdir()
    Path("five/student.c").symlink_to("../one/my sort.c")
    write("six/work.rar", "Rar!")
    for path, cause in {
        "three": r"two different versions .*: student \(2\).c, and student-2.c",
        "two": "two different versions .*: student.c, and O2/omp/sort/student.c in O2.tar.gz",
        "four": "has no omp/sort/student.c; it has a.c, b.c",
        "five": "not a plain file",
        "six": "work.rar is not a tar or zip",
        zipped({"a.zip": Path(nested).read_bytes()}, "deep.zip"): "over 3 deep",
        zipped({"a.zip": zipped({"../student.c": ""})}, "out.zip"): "leaves the archive",
    }.items():
        with pytest.raises(submission.Refused, match=cause):
            code(path)


def test_archives_within_an_archive_share_its_limits(monkeypatch):
    monkeypatch.setattr(members, "MOST_BYTES", 10_000)
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros", bytes(6000))
    assert submission.paths(Path(zipped({"a.zip": inner.getvalue()}, "one.zip")))
    with pytest.raises(submission.Refused, match="unpacks to over"):
        submission.paths(Path(zipped(dict.fromkeys(["a.zip", "b.zip"], inner.getvalue()), "2.zip")))


def test_two_learners_archives_of_one_name_keep_their_rows(grade):
    grade(pack("a/O2.tar.gz", "A"))
    assert grade(pack("b/O2.tar.gz", "B")) == {"O2": "A", "b-O2": "B"}
    assert grade("b/O2.tar.gz", "a/O2.tar.gz", "a/../a/O2.tar.gz") == {"O2": "A", "b-O2": "B"}
    assert grade(pack("copy/O2.tar.gz", "A"))["copy-O2"] == "A"
    assert grade(pack("b/O2.tar.gz", "C")) == {"O2": "A", "b-O2": "B", "copy-O2": "A", "O2-2": "C"}


def test_the_name_in_an_archive_tells_a_regrade(grade):
    download = "in/O2.tar.gz"
    grade(pack(download, "A", "learner-a"))
    assert grade(pack(download, "B", "learner/b")) == {"learner-a": "A", "learner/b": "B"}
    assert grade(pack(download, "right", "learner-a")) == {"learner-a": "", "learner/b": "B"}
    Path("in").rename("moved")
    assert grade("moved/O2.tar.gz") == {"learner-a": "", "learner/b": "B"}
    found = grade(pack("other/O2.tar.gz", "C", "Learner-A"))
    assert found == {"learner-a": "", "learner/b": "B", "other-O2": "C"}


def test_an_archive_named_after_its_learner_is_regraded(grade):
    assert grade(pack("x/a.tar", "1"), pack("y/a.tar", "2")) == {"x-a": "1", "y-a": "2"}
    assert grade(pack("y/a.tar", "3")) == {"x-a": "1", "y-a": "3"}
    assert grade("y/a.tar", id="O1") == {"x-a": "1", "y-a": "3", "a": "3"}


def test_no_submission_stops_the_others(grade, capsys):
    latin = os.fsdecode(b"M\xfcller")
    pack(f"in/{latin}.tar")
    pack("in/latin-member.tar", **{f"../{latin}": ""})
    pack("in/long-member.tar", **{f"omp/sort/student{'x' * 300}.h": ""})
    pack("in/nul.tar", **{"omp/sort/student\0é.h": ""})
    pack(f"in/{'x' * 251}.tar")
    pack(f"in/{'x' * 250}y.tar")
    pack("in/line\nbreak.tar")
    pack("in/cover.tar", **{"cover.json": "[1"})
    pack("in/O2.tar", name="\ud800/..\0")
    pack("in/loud.tar", "x" * 200_000)
    pack("in/full.tar", "cc: No space left on device")
    pack("in/a-surprise.tar", "surprise")
    write("in/empty.zip", "")
    Path("in/cut.tar").write_bytes(Path("in/loud.tar").read_bytes()[:9999])
    Path("in/folder").mkdir()
    with zipfile.ZipFile("in/claim.zip", "w") as archive:
        archive.writestr("é", "")
    Path("in/claim.zip").write_bytes(
        Path("in/claim.zip").read_bytes().replace(b"\xc3\xa9", b"\xe9x")
    )

    given = [*sorted(Path("in").iterdir()), "y" * 300]
    found = grade(*given, code=1)
    passed = {r"M\xfcller", "x" * 251, "x" * 250 + "y", "line break", "cover", r"\x00/..\x00"}
    assert {learner for learner, reason in found.items() if not reason} == passed
    has(found["latin-member"], r"M\xfcller leaves")
    has(found["long-member"], "File name too long")
    has(found["nul"], "no file can have the name")
    has(found["claim"], "marked as UTF-8, but is not")
    has(found["empty"], "not a tar or zip")
    has(found["folder"], "it has no files")
    has(found["cut"], "cannot be read")
    assert len(found) == 14
    warnings = capsys.readouterr().err
    has(warnings, "a-surprise.tar is not graded", "full.tar is not graded: a disk is full")
    has(warnings, "yyy is not a file")
    assert grade(*given, code=1) == found


def test_a_released_table_keeps_its_rows(grade):
    write("marks/grades.csv", read(RELEASED) + "O2,failed,,earlier\n")
    before = grades()
    found = grade(pack("in/wrong.tar"), pack("in/O2.tar", "later"))
    assert found == {"right": "", "wrong": "", "O2": "earlier", "in-O2": "later"}
    assert before["right"].items() <= grades()["right"].items()


@pytest.mark.parametrize(
    "delimiter, encoding", [(";", "utf-8-sig"), ("\t", "utf-16"), (",", "cp932"), (";", "utf-8")]
)
def test_a_table_that_a_spreadsheet_saved(grade, delimiter, encoding):
    needs_tools("charset_normalizer")
    rows = [
        "Marks|",
        "mark|Learner|seconds|note|note",
        '7|a|"0,5"|"x;y,\t""z"""|速い|more',
        "|",
        "=1| b",
    ]
    Path("marks").mkdir()
    Path("marks/grades.csv").write_bytes("\r\n".join(rows).replace("|", delimiter).encode(encoding))
    grade(pack("b.tar", "B"), pack("c.tar", "C"), table=False)
    text = read("marks/grades.csv")
    assert text.startswith("\ufeff") == (encoding != "utf-8")
    found = list(csv.reader(io.StringIO(text.lstrip("\ufeff")), delimiter=delimiter))
    assert [row[:7] for row in found] == [
        ["Marks", ""],
        ["mark", "Learner", "seconds", "note", "note", "", "verdict"],
        ["7", "a", "0,5", 'x;y,\t"z"', "速い", "more", ""],
        [""] * 7,
        ["=1", "b", "", "", "", "", "failed"],
        ["", "c", "", "", "", "", "failed"],
    ]


@pytest.mark.parametrize("text", ["name,mark\na,1\n", 'learner,note\na,"open\nb,\n'])
def test_another_table_is_noticed_before_grading(grade, monkeypatch, text):
    monkeypatch.delattr(batch, "Workspace")
    write("marks/grades.csv", text)
    with pytest.raises(CourseError, match="not a table of grades"):
        grade(pack("a.tar"))
    assert read("marks/grades.csv") == text
