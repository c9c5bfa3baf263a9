"""Writing tarballs."""

from __future__ import annotations

import tarfile
from pathlib import Path

from .errors import CourseError
from .files import replacing


def check_name(path: Path) -> str:
    """Returns the name without its endings."""
    if not path.name.endswith((".tar.gz", ".tgz")):
        raise CourseError(f"{path}: the name must end in .tar.gz")
    if not path.parent.is_dir():
        raise CourseError(f"cannot write {path}: there is no directory {path.parent}")
    return path.name.removesuffix(".tar.gz").removesuffix(".tgz")


def pack(folder: Path, top: str, path: Path) -> None:
    """Times are kept, or make would try to run the Autotools again."""

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    with replacing(path) as draft, tarfile.open(draft, "w:gz", dereference=True) as archive:
        archive.add(folder, top, filter=anonymous)
