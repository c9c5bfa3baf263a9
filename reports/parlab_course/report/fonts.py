"""Finds a font for Japanese, through fontconfig as WeasyPrint does."""

from __future__ import annotations

import functools
import shutil
import sys
from pathlib import Path

from .. import process


@functools.cache
def japanese_font() -> str:
    """The file; empty if there is none."""
    beside_python = str(Path(sys.executable).parent)  # a conda environment has fonts of its own
    lister = shutil.which("fc-list", path=beside_python) or shutil.which("fc-list")
    if not lister:
        return ""
    files = process.run([lister, "--format", "%{file}\n", ":lang=ja"], 120).output.splitlines()
    usable = sorted(file for file in files if file.lower().endswith((".ttf", ".ttc", ".otf")))
    wanted = ("Sans", "Gothic", "Regular", "Noto", "jp")
    return max(usable, key=lambda f: sum(word in Path(f).name for word in wanted), default="")
