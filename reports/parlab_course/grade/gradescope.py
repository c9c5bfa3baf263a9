"""The `gradescope` command: packs parlab, an assignment and two scripts as an autograder."""

from __future__ import annotations

import argparse
import stat
import tempfile
import zipfile
from pathlib import Path

from .. import archive, edition, freestyle, handout
from .. import assignment as assignments
from ..backends import SINGLE, uses_gpu
from ..datafile import DATA
from ..errors import CourseError
from ..files import read_text, replacing
from ..tree import Tree

PACKAGES = ["build-essential", "autoconf", "automake", "python3", "python3-charset-normalizer"]
PACKAGES += ["bubblewrap", "python3-numpy", "clang", "llvm", "libomp-dev", "libclang-rt-dev"]
MPI_PACKAGES = ["libopenmpi-dev", "openmpi-bin"]
MOST_CORES = 4  # Gradescope gives no more, though a container may see all of its host's


def _arguments(options: argparse.Namespace, name: str) -> list[str]:
    words = [name, f"--cores={options.cores or MOST_CORES}", f"--run-limit={options.run_limit:g}"]
    words += [f"--memory={options.memory >> 20}M", *(f"--keep={rung}" for rung in options.keep)]
    words += [f"--launcher={options.launcher}"] if options.launcher else []
    return words + (["--quick"] if options.quick else [])


def _texts(options: argparse.Namespace) -> dict[str, str]:
    """The zip's small files, by name."""
    name, with_mpi, own = freestyle.FOLDER, True, {}
    if options.id != freestyle.FOLDER:
        assignment = assignments.outline(options.id)
        if not assignment.problem:
            raise CourseError(f"{assignment.id} has no code of the learner's to run")
        if uses_gpu(assignment.backend):
            raise CourseError(f"{assignment.id} needs a GPU, which Gradescope does not provide")
        name, with_mpi = assignment.id, assignment.backend == "mpi"
        if assignment.path.suffix == ".ini":
            own[name] = assignment.text
    arguments = _arguments(options, name)
    if chosen := edition.current():
        others = [id for id in chosen.ids.values if id != name]
        texts = {f"{edition.FOLDER}/{file}": t for file, t in chosen.files(own, others).items()}
        arguments.append(f"--course={edition.FOLDER}/{chosen.path.name}")
    else:
        texts = {f"assignments/{id}.ini": text for id, text in own.items()}
    without = [f"--without-{backend}" for backend in filter(uses_gpu, SINGLE)]
    lists = {
        "arguments": arguments,
        "packages": PACKAGES + (MPI_PACKAGES if with_mpi else []),
        "configure-options": [*without, "--with-mpi" if with_mpi else "--without-mpi"],
    }
    texts |= {file: "".join(f"{line}\n" for line in lines) for file, lines in lists.items()}
    texts["setup.sh"] = read_text(DATA / "gradescope/setup.sh")
    return texts | {"run_autograder": read_text(DATA / "gradescope/run_autograder.sh")}


def main(options: argparse.Namespace) -> int:
    if options.output.suffix.lower() != ".zip":
        raise CourseError(f"{options.output}: the name must end in .zip")
    tree, texts = Tree.needed(), _texts(options)
    handout.Contents(tree.source).keep(options.keep)  # a mistake is named now, and not there
    with tempfile.TemporaryDirectory() as scratch, replacing(options.output) as draft:
        tree.copy_sources(Path(scratch, "parlab"))
        archive.pack(Path(scratch, "parlab"), "parlab", Path(scratch, "parlab.tar.gz"))
        with zipfile.ZipFile(draft, "w") as packed:
            packed.write(Path(scratch, "parlab.tar.gz"), "parlab.tar.gz")
            for name, text in texts.items():
                member = zipfile.ZipInfo(name)
                mode = 0o755 if text.startswith("#!") else 0o644
                member.external_attr = (stat.S_IFREG | mode) << 16
                packed.writestr(member, text)
    print(f"Wrote {options.output}. It has the answers, so give it only to Gradescope.")
    print("In the autograder's settings, choose Ubuntu 22.04 or later, and the most CPUs.")
    return 0
