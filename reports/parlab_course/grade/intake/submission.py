"""Takes a learner's own files, their name and their report out of a submission."""

from __future__ import annotations

import contextlib
import hashlib
import json
from pathlib import Path, PurePosixPath

from ...folder import COVER, SNAPSHOT
from ...freestyle import FOLDER
from ...tree import PROGRAMS
from ..verdict import Refused
from . import lms
from .members import ARCHIVE, Member, is_archive, is_code, read, reading, uploads

MOST_FILE_BYTES, MOST_REPORT_BYTES, MOST_REPORTS, MOST_NAMED = 1 << 20, 20 << 20, 3, 5
REPORTS = (".pdf", ".docx", ".doc", ".odt")  # not HTML, whose scripts would run for the reader


def _content(member: Member, most: int = MOST_FILE_BYTES) -> bytes:
    if not member.open or not (file := member.open()):
        raise Refused(f"{member.name} is not a plain file")
    with file:
        content = file.read(most + 1)
    if len(content) > most:
        raise Refused(f"{member.name} is over {most >> 20} MiB")
    return content


def _where(member: Member) -> str:
    upload = member.uploaded_as or member.name
    return (
        upload if member.name in (upload, lms.first_name(upload)) else f"{member.name} in {upload}"
    )


def _is_learners(path: PurePosixPath) -> bool:
    """A source tree's examples and templates are in folders called freestyle too."""
    return bool(path.parts) and path.parts[-3:-1] not in (("examples", FOLDER), ("data", FOLDER))


def _pick(members: list[Member], patterns: list[str]) -> dict[str, bytes]:
    """By the end of their paths. Loose files count by their names, and a lone source by any."""
    main = PurePosixPath(patterns[0])
    paths = [(PurePosixPath(m.name), m) for m in members]
    above = -len(main.parts)
    paths = [(p, m) for p, m in paths if SNAPSHOT not in p.parts[:above] and _is_learners(p)]
    if main.parts[0] == "cuda":  # a tree's mpi/cuda/ has files of the same names
        paths = [(p, m) for p, m in paths if p.parts[above - 1 : above + 1] != ("mpi", "cuda")]
    in_place = any(path.match(patterns[0]) for path, _ in paths)
    sources = [m for path, m in paths if path.suffix == main.suffix]
    files: dict[str, tuple[bytes, Member]] = {}
    for path, member in paths:
        loose = not in_place and not set(path.parts[-3:-1]) & set(PROGRAMS)
        if loose and sources == [member] and FOLDER not in path.parts and "*" not in main.name:
            path = main
        # A file that was uploaded beside an archive may be a correction to it.
        loose = loose or lms.first_name(member.uploaded_as) == path.name
        for pattern in map(PurePosixPath, patterns):
            if path.match(str(pattern)) or (loose and path.match(pattern.name)):
                name, content = str(pattern.with_name(path.name)), _content(member)
                other_content, other = files.setdefault(name, (content, member))
                if other_content != content:
                    both = f"{_where(other)}, and {_where(member)}"
                    raise Refused(f"the archive has two different versions of {name}: {both}")
    if not any(PurePosixPath(name).match(patterns[0]) for name in files):
        likely = [m for m in members if is_code(m.name) or ARCHIVE.search(m.name)] or members
        named = ", ".join(_where(m) for m in likely[:MOST_NAMED])
        more = "..." if likely[MOST_NAMED:] else ""
        raise Refused(f"the archive has no {patterns[0]}; it has {named or 'no files'}{more}")
    return {name: content for name, (content, _) in files.items()}


def own_files(path: Path, patterns: list[str]) -> dict[str, bytes]:
    """Their contents, by their paths in a source tree."""
    return read(path, lambda members: _pick(members, patterns))


def paths(path: Path) -> list[PurePosixPath]:
    names = read(path, lambda members: [member.name for member in members if member.open])
    return list(filter(_is_learners, map(PurePosixPath, names)))


def files_under(path: Path, patterns: list[str]) -> dict[str, bytes]:
    """The matches under ID/source, where `submit` puts a program that has its own `main`."""

    def take(members: list[Member]) -> dict[str, bytes]:
        named = {PurePosixPath(m.name): m for m in members if m.open}
        inside = {
            PurePosixPath(*p.parts[2:]): m for p, m in named.items() if p.parts[1:2] == ("source",)
        }
        return {
            str(name): _content(member)
            for name, member in inside.items()
            if any(("/" / name).match(f"/{pattern}") for pattern in patterns)
        }

    if not (files := read(path, take)):
        raise Refused(f"the archive has no source/{patterns[0]}; make it with `submit`")
    return files


def signature(path: Path) -> tuple[str, str]:
    """The learner's name and the assignment's id, from ID/cover.json. Empty if it has none."""

    def take(members: list[Member]) -> tuple[str, str]:
        for member in members:
            if (parts := PurePosixPath(member.name).parts)[1:] == (COVER,):
                with contextlib.suppress(Refused, ValueError, AttributeError):
                    name = json.loads(_content(member)).get("name") or ""
                    return " ".join(name.split())[:100], parts[0]
        return "", ""

    return read(path, take)


def beside_the_report(path: Path, name: str) -> str:
    """The text of ID/NAME, as `submit` packs a report's folder. Empty if there is none."""

    def take(members: list[Member]) -> str:
        found = (m for m in members if PurePosixPath(m.name).parts[1:] == (name,))
        return _content(member).decode(errors="replace") if (member := next(found, None)) else ""

    return read(path, take)


def reports(path: Path) -> dict[str, bytes]:
    """The documents nearest to the top, by their names."""

    def take(members: list[Member]) -> dict[str, bytes]:
        found = [m for m in members if m.open and m.name.lower().endswith(REPORTS)]
        found = [m for m in found if m.size <= MOST_REPORT_BYTES]
        found.sort(key=lambda m: (m.name.count("/"), not m.name.endswith(".pdf")))
        return {m.name: _content(m, MOST_REPORT_BYTES) for m in found[:MOST_REPORTS]}

    return read(path, take)


def remarks(path: Path) -> list[str]:
    """For the feedback: which of several uploads counts."""
    if is_archive(path):
        return []
    latest, earlier = reading(lambda: [[m._replace(open=None) for m in ms] for ms in uploads(path)])
    notes = []
    for member in latest:
        if older := [m.uploaded_as for m in earlier if m.name == member.name]:
            notes.append(
                f"Of your {len(older) + 1} uploads of {member.name}, the latest counts: "
                f"{member.uploaded_as}, and not {' or '.join(older)}."
            )
        elif member.uploaded_as != member.name:
            notes.append(f"Your latest upload, {member.uploaded_as}, counts as {member.name}.")
    return notes


def checksum(path: Path) -> str:
    """Of the one archive that was handed in; or else of the files' names and checksums."""

    def digest(member: Member) -> str:
        summed = hashlib.sha256()
        if member.open and (file := member.open()):
            with file:
                while block := file.read(1 << 20):
                    summed.update(block)
        return summed.hexdigest()

    def work() -> str:
        latest, earlier = uploads(path)
        sums = sorted((m.uploaded_as, digest(m)) for m in latest + earlier)
        if len(sums) == 1 and (is_archive(path) or ARCHIVE.search(latest[0].name)):
            return sums[0][1]
        return hashlib.sha256(json.dumps(sums).encode()).hexdigest()

    return reading(work)
