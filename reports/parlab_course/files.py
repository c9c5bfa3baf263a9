"""Reading text as people save it, and replacing files without ever leaving half of one."""

from __future__ import annotations

import codecs
import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import CourseError, warn

JAPANESE = "[\u3040-\u30ff\u4e00-\u9fff]"


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 with a byte-order mark, or a Japanese encoding; with any line ends."""
    return re.sub(r"\r\n?", "\n", _decode(path.read_bytes(), path))


def _decode(data: bytes, path: Path) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    # EUC-JP is the stricter of the two. Accented Latin letters can pass for either, but come out
    # as lone characters, not as words.
    for encoding, name in (("euc_jp", "EUC-JP"), ("cp932", "Shift-JIS")):
        with contextlib.suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if re.search(JAPANESE + "{2}", text):
                warn(f"{path} is not UTF-8, so it is read as {name}")
                return text
    raise CourseError(f"{path}, line {line}: this is neither UTF-8 nor Shift-JIS; save it as UTF-8")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a name to write. It becomes `path` only if the writing succeeds."""
    if not path.parent.is_dir():
        raise CourseError(f"cannot write {path}: there is no directory {path.parent}")
    draft = path.with_name(f".parlab-{os.getpid()}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="surrogateescape"))


def read_json(path: Path) -> dict[str, Any]:
    """An object; empty if there is no such file."""
    if not path.exists():
        return {}
    try:
        content = json.loads(read_text(path))
    except ValueError as error:
        raise CourseError(f"{path} is damaged ({error}); mend it or delete it") from None
    if not isinstance(content, dict):
        raise CourseError(f"{path} is not a JSON object; mend it or delete it")
    return content


def write_json(path: Path, content: dict[str, Any]) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
