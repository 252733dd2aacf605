"""Writes what `--junit` and `--sarif` ask for."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from verify.cli.options import writing
from verify.report.cases import Case
from verify.report.files import write_file
from verify.report.junit import junit_text
from verify.report.sarif import sarif_text


def write_ci_files(cases: Sequence[Case], junit: Path | None, sarif: Path | None) -> None:
    for path, text_of in ((junit, junit_text), (sarif, sarif_text)):
        if path:
            with writing(path.parent):
                write_file(path, text_of(cases))
