"""The parts of parlab-course that are tested on their own."""

import io
import os
import tarfile
import tempfile
import unittest
from pathlib import Path
from string import Formatter
from unittest import mock

from parlab_course import cli, files, records, resources, tasks, wording
from parlab_course.grade import submission
from parlab_course.launcher import Launcher
from parlab_course.report import scaling

PATTERNS = ["omp/sort/student.c", "omp/sort/student*.h"]


class InFolder(unittest.TestCase):
    def setUp(self):
        room = tempfile.TemporaryDirectory()
        self.addCleanup(room.cleanup)
        self.folder = Path(room.name)

    def file(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name


class Arithmetic(unittest.TestCase):
    def test_the_fit_recovers_a_serial_fraction(self):
        times = [(p, 0.07 + 0.93 / p) for p in (1, 2, 5, 16)]
        self.assertAlmostEqual(scaling.serial_fraction(times), 0.07)
        self.assertIsNone(scaling.serial_fraction([(1, 1.0)]))

    def test_doubling_ends_at_the_most(self):
        found = [resources.doubling(n) for n in (1, 2, 3, 17, 28)]
        self.assertEqual(found, [[1], [1, 2], [1, 2, 3], [1, 2, 4, 8, 17], [1, 2, 4, 8, 16, 28]])

    def test_numbers(self):
        found = [wording.number(x) for x in (0, 0.012345, 9.996, 123456, None)]
        self.assertEqual(found, ["0", "0.0123", "10.0", "123,000", "–"])

    def test_times_as_typed(self):
        typed = ("90", "90s", "1.5 min", "1:30", "0:01:30", "0.025H")
        self.assertEqual({cli.seconds(text) for text in typed}, {90})


class Languages(unittest.TestCase):
    def test_they_have_the_same_keys_and_values(self):
        def shape(lang):
            return {
                key: ({part[1] for part in Formatter().parse(text)} - {None}, text.count("|"))
                for key, text in wording.Wording(lang).texts.items()
            }

        self.assertEqual(shape("en"), shape("ja"))

    def test_every_assignment_has_both(self):
        for assignment in tasks.every_assignment():
            self.assertNotEqual(assignment.title("en"), assignment.title("ja"))
            self.assertEqual(len(assignment.questions("en")), len(assignment.questions("ja")))


class Texts(InFolder):
    def test_encodings(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"):
            path = self.file("text", "表の考察\r\nです\r".encode(encoding))
            self.assertEqual(files.read_text(path), "表の考察\nです\n", encoding)

    def test_a_run_counts_only_with_all_its_records(self):
        def part(number):
            tag = {"assignment": "A", "point": "p", "part": number, "parts": 2}
            return {"machine": {}, "course": tag}

        self.assertEqual(records.latest_runs([part(1)], "A"), [])
        self.assertEqual(
            records.latest_runs([part(1), part(1), part(2)], "A"), [[part(1), part(2)]]
        )


class Clusters(InFolder):
    def test_nodes(self):
        hosts = str(self.file("hosts", b"a 4 q\na 4 q\nb 4 q\n"))
        for env in (
            {"PE_HOSTFILE": hosts},
            {"PBS_NODEFILE": hosts},
            {"SLURM_JOB_ID": "1", "SLURM_JOB_NUM_NODES": "2"},
        ):
            with mock.patch.dict(os.environ, env):
                self.assertEqual(resources.detect(1).nodes, 2, env)

    def launch(self, name, version):
        program = self.file(name, f"#!/bin/sh\necho '{version}'\n".encode())
        program.chmod(0o755)
        have = resources.Resources(cpus=4, physical=4, nodes=2, hostfile="H")
        with mock.patch.dict(os.environ, {"LD_LIBRARY_PATH": "/lib"}):
            return " ".join(Launcher(have, str(program)).command(3, 2)[1:])

    def test_launchers(self):
        self.assertEqual(
            self.launch("mpirun", "mpirun (Open MPI) 5.0.2"),
            "--oversubscribe --bind-to none -hostfile H -npernode 2 -x LD_LIBRARY_PATH -n 3",
        )
        for version in ("Intel(R) MPI Library for Linux* OS", "HYDRA build details:"):
            self.assertEqual(self.launch("mpirun", version), "-f H -ppn 2 -n 3")
        self.assertEqual(
            self.launch("srun", ""), "--nodes=2 --ntasks-per-node=2 --cpus-per-task=2 -n 3"
        )


class Archives(InFolder):
    def take(self, *members):
        """A member is a name and its bytes, or a name, a kind of link and its target."""
        with tarfile.open(self.folder / "a.tar", "w") as archive:
            for name, content, *target in members:
                info = tarfile.TarInfo(name)
                if target:
                    info.type, info.linkname = content, target[0]
                else:
                    info.size = len(content)
                archive.addfile(info, None if target else io.BytesIO(content))
        return submission.own_files(self.folder / "a.tar", PATTERNS)

    def test_only_the_learners_files_are_taken(self):
        taken = self.take(
            ("./x/omp/sort/student.c", b"1"),
            ("x/omp/sort/student_a.h", b"2"),
            ("x/omp/jacobi/student.c", b"3"),
            ("x/measured/omp/sort/student.c", b"4"),
            ("x/Makefile", b"5"),
            ("x/inside", tarfile.SYMTYPE, "Makefile"),
        )
        self.assertEqual(taken, {"omp/sort/student.c": b"1", "omp/sort/student_a.h": b"2"})
        self.assertEqual(self.take(("me/student.c", b"1")), {"omp/sort/student.c": b"1"})

    def test_refusals(self):
        own = ("omp/sort/student.c", b"1")
        for cause, members in (
            ("leaves", [own, ("../x", b"")]),
            ("leaves", [own, ("/x", b"")]),
            ("points out", [own, ("a/b", tarfile.SYMTYPE, "../../x")]),
            ("points out", [own, ("b", tarfile.LNKTYPE, "/x")]),
            ("not a plain file", [(own[0], tarfile.SYMTYPE, "x")]),
            ("two different", [own, ("old/" + own[0], b"2")]),
            ("over 1 MiB", [(own[0], bytes(2 << 20))]),
            ("has no omp/sort/student.c", [("omp/jacobi/student.c", b"1")]),
        ):
            with self.assertRaisesRegex(submission.Refused, cause):
                self.take(*members)


if __name__ == "__main__":
    unittest.main()
