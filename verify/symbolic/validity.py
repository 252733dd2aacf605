"""What MLIR's verifier asks of the IR after a rewrite."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify.base.faults import Fault, expect, oblige
from verify.base.releases import release_in
from verify.ir.ssa import Operation, Value, uses_in
from verify.smt.terms.values import FALSE, TRUE, Bool, only_if
from verify.symbolic.source import Input

_DOMINANCE = "a value must be defined before its uses"


def _expect_defined(uses: Iterable[tuple[Bool, Value]], defined: dict[int, Bool]) -> None:
    # The root's own results are not among them: its replacement cannot use what it replaces.
    for used, value in uses:
        if not isinstance(value, Input):
            expect(used.implies(defined.get(id(value), FALSE)), _DOMINANCE)
        elif (late := value.resolved().late) is not FALSE:
            expect(~(used & late) | value.is_constant, _DOMINANCE)
            # The canonicalizer moves constants to the top before it runs a pattern.
            oblige(Fault.INVALID_IR, ~(used & late), _DOMINANCE, latent=True)


def verify_new_ops(
    ops: Sequence[Operation], used_after: Iterable[Value], outer: dict[int, Bool], after_root: bool = False
) -> None:
    """`outer` says under which condition each value from outside `ops` exists."""
    defined = dict(outer)
    for op in ops:
        with only_if(op.exists):
            _expect_defined(op.operand_uses(), defined)
            expect(release_in(op.releases), f"the release must have {op.name}")
            op.verify_fully()
            for block in op.blocks():
                verify_new_ops(block.ops, block.yielded, defined | {id(arg): TRUE for arg in block.arguments.slots()})
        defined |= {id(result): op.exists for result in op.results}
    for value in used_after:
        _expect_defined((use for use in uses_in(value) if not (after_root and isinstance(use[1], Input))), defined)
