"""SARIF 2.1.0: a result for each thing that counts against the run."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from verify.base.errors import Location
from verify.base.faults import Fault
from verify.prove.results import Verdict
from verify.report.cases import Case
from verify.report.status import BROKEN, OK, UNDECIDED

_TOOL = "mlir-fold-verify"
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_SHOW_IT = "`--export DIR` writes the input as a lit test, and `verify replay DIR` runs that on your compiler."
_GUARD_IT = f"Make the rewrite decline such inputs. For a rule or pattern, `--suggest` seeks the guard. {_SHOW_IT}"
# For each kind of result: its title, what it means, and what to do about it.
DESCRIPTIONS: dict[str, tuple[str, str, str]] = {
    Fault.CRASH: (
        "The rewrite crashes the compiler",
        "On a valid input, the compiler crashes, or the rewrite breaks the precondition of a C++ API that it"
        " calls. A build without assertions may survive a fault that is marked as latent.",
        _GUARD_IT,
    ),
    Fault.INVALID_IR: (
        "The rewrite builds invalid IR",
        "On a valid input, the rewrite builds an op that fails its verifier, replaces a value with one of another type,"
        " or uses a value before its definition.",
        _GUARD_IT,
    ),
    Fault.MISCOMPILE: (
        "The new IR does not refine the old",
        "For some values on which the old IR is defined, the new IR gives another result, gives poison or is undefined."
        " The message has the values and both results.",
        f"Drop the flags that the new ops cannot keep, or mend what they compute. Or else: {_GUARD_IT}",
    ),
    Fault.HANG: (
        "The compiler does not finish",
        "On a small valid input, the compiler runs out of time or of memory.",
        f"Look for two rewrites that undo each other, or a loop over a size that the input sets. {_SHOW_IT}",
    ),
    Fault.NO_CONVERGENCE: (
        "The canonicalizer does not converge",
        "Each iteration changes the IR again, so the canonicalizer stops only at its limit.",
        f"Look for a rewrite that reports success and changes nothing, or two that undo each other. {_SHOW_IT}",
    ),
    Verdict.VACUOUS: (
        "No valid input on which the source is defined reaches the rewrite",
        "The rewrite never fires, or only where the source is undefined, so a proof of it would say nothing.",
        "Look for conditions that contradict each other or the op's verifier, and for a source that is always"
        " undefined.",
    ),
    Verdict.UNKNOWN: (
        "Neither a proof nor a counterexample was found",
        "The solver reached its resource limit, or time ran out. The rewrite may be right or wrong.",
        "If time ran out, raise `--timeout`. Otherwise split the rule or function, or lower `--max-rank`.",
    ),
    Verdict.UNSUPPORTED: (
        "Something has no model",
        "The input uses an op, a type, an attribute or a C++ function that has no model, so it was not checked.",
        "Define the op as a `CustomOp`, or the function as a `@native`. `--allow-unsupported` lets these results pass.",
    ),
    Verdict.ERROR: (
        "The input could not be checked",
        "A file could not be read, a rule raised an exception, or a tool rejected its input.",
        "Mend what the message names, at the line that it gives.",
    ),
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


def _place(location: Location) -> dict[str, Any]:
    region = {"startLine": max(location.line, 1)}
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(location.file)}, "region": region}}


def _result(case: Case) -> dict[str, Any]:
    steps = [{"location": _place(site) | {"message": {"text": words.translate(_ESCAPES)}}} for site, words in case.flow]
    return {
        "ruleId": case.label,
        "level": "warning" if case.status == UNDECIDED else "error",
        "message": {"text": case.message.translate(_ESCAPES)},
        "locations": [_place(case.location)],
        **({"codeFlows": [{"threadFlows": [{"locations": steps}]}]} if steps else {}),
    }


def sarif_text(cases: Sequence[Case]) -> str:
    rules = [
        {"id": label, "shortDescription": {"text": short}, "fullDescription": {"text": full}, "help": {"text": help_}}
        for label, (short, full, help_) in DESCRIPTIONS.items()
    ]
    run = {
        "tool": {"driver": {"name": _TOOL, "version": version(_TOOL), "rules": rules}},
        "invocations": [{"executionSuccessful": all(case.status != BROKEN for case in cases)}],
        "results": [_result(case) for case in cases if case.status != OK],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"
