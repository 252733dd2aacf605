"""Faults that upstream has since fixed. Each edit does what its fix does."""

from __future__ import annotations

import re
from pathlib import Path

from attrs import frozen

from bench.measuring import heading, row
from bench.upstream.checkout import ARITH, LINALG, TRANSFORMS, edited, results_of


@frozen
class Fix:
    pull_request: int
    file: Path
    entry_point: str
    fault: str
    """A part of its reason."""
    pattern: str
    replacement: str
    is_released: bool = False
    """21.1.8 has the fix, and the edit undoes it."""
    options: tuple[str, ...] = ()


_STATIC = "(!isa<ShapedType>(getType()) || cast<ShapedType>(getType()).hasStaticShape())"
_LOW_RANK = ("--max-rank", "1")
FIXES = (
    Fix(
        212072,
        ARITH,
        "XOrIOp::fold",
        "getZeroAttr needs a static",
        r"(?s)(XOrIOp::fold.*?getLhs\(\) == getRhs\(\))",
        rf"\1 && {_STATIC}",
    ),
    Fix(
        186271,
        LINALG,
        "FoldTensorCastPackOp",
        "tiles that are not zero",
        r"(?s)(struct FoldTensorCastPackOp.*?getMixedTiles\(\)\);)",
        r"\1 if (llvm::any_of(newMixedTileSizes, isZeroInteger)) return failure();",
        options=("--max-rank", "2", "--timeout", "600"),
    ),
    Fix(
        189212,
        TRANSFORMS / "DecomposeGenericByUnfoldingPermutation.cpp",
        "Decompose",
        "cast<RankedTensorType>",
        r"auto opType = cast<",
        "if (!isa<RankedTensorType>(oper.get().getType())) return true; auto opType = cast<",
        options=_LOW_RANK,
    ),
    Fix(
        111534,
        TRANSFORMS / "InlineScalarOperands.cpp",
        "InlineScalar",
        "tensor.extract",
        r"isa<RankedTensorType>\(scalarValue.getType\(\)\)",
        "true",
        is_released=True,
        options=_LOW_RANK,
    ),
)


def _changes(fix: Fix, before: str, after: str) -> list[tuple[str, str]]:
    with edited(fix.file, before, commits=fix.is_released), edited(fix.file, after):
        [result] = results_of("check", fix.file, "-k", fix.entry_point, "--since", "HEAD", *fix.options)
    return [(each["change"], each["reason"]) for each in result["faults"]]


def run() -> None:
    heading("Pull request", "Entry point", "Reported as fixed", "New faults")
    for fix in FIXES:
        released = fix.file.read_text(encoding="utf-8")
        other = re.sub(fix.pattern, fix.replacement, released, count=1)
        changes = _changes(fix, *((other, released) if fix.is_released else (released, other)))
        fixed = [reason for change, reason in changes if change == "fixed" and fix.fault in reason]
        row(
            fix.pull_request,
            fix.entry_point,
            fixed[0] if fixed else "NO",
            sum(change == "new" for change, _ in changes),
        )
