"""SARIF 2.1.0: a result for each thing that counts against the run."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from verify.ir.faults import Fault
from verify.prove.results import Verdict
from verify.report.cases import Case
from verify.report.status import BROKEN, OK, UNDECIDED
from verify.report.text import printable

_TOOL = "mlir-fold-verify"
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULES: dict[str, str] = {
    Fault.CRASH: "The rewrite crashes the compiler",
    Fault.INVALID_IR: "The rewrite builds invalid IR",
    Fault.MISCOMPILE: "The new IR does not refine the old",
    Verdict.VACUOUS: "No valid input on which the source is defined reaches the rewrite",
    Verdict.UNKNOWN: "Neither a proof nor a counterexample was found",
    Verdict.UNSUPPORTED: "Something has no model",
    Verdict.ERROR: "The input could not be checked",
}
# In a message, braces mark an argument and brackets a link.
_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]", "\\": "\\\\"})


def _uri(file: str) -> str:
    """From the top of the repository, which is how a pull request names its files."""
    here = Path.cwd()
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    # The catalogue's files have the same names wherever it is run from.
    if os.path.exists(file) or os.path.isabs(file):
        file = os.path.relpath(os.path.realpath(file), root)
    return quote(os.fsencode(Path(file).as_posix()))


def _result(case: Case) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": _uri(case.location.file)},
        "region": {"startLine": max(case.location.line, 1)},
    }
    return {
        "ruleId": case.label,
        "level": "warning" if case.status == UNDECIDED else "error",
        "message": {"text": printable("\n".join([case.message, *case.details])).translate(_ESCAPES)},
        "locations": [{"physicalLocation": place}],
    }


def sarif_text(cases: Sequence[Case]) -> str:
    rules = [{"id": label, "shortDescription": {"text": text}} for label, text in _RULES.items()]
    run = {
        "tool": {"driver": {"name": _TOOL, "version": version(_TOOL), "rules": rules}},
        "invocations": [{"executionSuccessful": all(case.status != BROKEN for case in cases)}],
        "results": [_result(case) for case in cases if case.status != OK],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"
