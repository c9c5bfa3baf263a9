"""From HTML to PDF, through WeasyPrint, and to Word, through pandoc."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from ..errors import FAILED, HOW_TO_INSTALL, CourseError, why_missing


def _pandoc() -> str | None:
    return shutil.which("pandoc") or shutil.which("pandoc", path=str(Path(sys.executable).parent))


def why_no_pandoc() -> str:
    return "" if _pandoc() else f"pandoc is missing; {HOW_TO_INSTALL}"


def pandoc(text: str, *options: str) -> bytes:
    if not (program := _pandoc()):
        raise CourseError(why_no_pandoc(), FAILED)
    done = subprocess.run([program, *options], input=text.encode(), capture_output=True)
    if done.returncode:
        raise CourseError(f"pandoc failed: {done.stderr.decode(errors='replace').strip()}", FAILED)
    return done.stdout


def to_docx(html: str) -> bytes:
    as_title = "--shift-heading-level-by=-1"  # or the page's heading would repeat the title
    return pandoc(html, "--from", "html", "--to", "docx", as_title, "--output", "-")


def to_pdf(html: str) -> bytes:
    if why := why_missing("weasyprint"):
        raise CourseError(why, FAILED)
    import weasyprint

    return bytes(weasyprint.HTML(string=html).write_pdf())
