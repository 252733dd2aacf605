"""What is known of the effects of an op that has no model."""

from __future__ import annotations

from typing import NamedTuple

from verify.asm.syntax import OpSyntax
from verify.base.releases import Release
from verify.ods.snapshot import core_schemas

_LISTS_ITS_EFFECTS = "MemoryEffectOpInterface::Trait"
_CHOOSING = ("llvm.freeze", "llvm.mlir.undef", "spirv.Undef")
"""They count as pure, and yet two copies of one may differ, so it is no function of its operands."""


class Purity(NamedTuple):
    """Of the op itself. Those in its regions speak for themselves."""

    has_no_effects: bool
    is_speculatable: bool


IMPURE = Purity(False, False)


def _by_schema(op: OpSyntax, release: Release) -> Purity:
    if op.name == "builtin.unrealized_conversion_cast":
        return Purity(True, True)
    if (schema := core_schemas(op.name).get(release)) is None:
        return IMPURE
    # ODS lets no op that has effects be moved to where it might not have run.
    if "AlwaysSpeculatableImplTrait" in schema.traits and _LISTS_ITS_EFFECTS in schema.interfaces:
        return Purity(True, not op.regions)
    has_buffers = any("memref<" in type_ for type_ in (*op.operand_types, *op.result_types))
    on_values = "DestinationStyleOpInterface" in schema.interfaces and "MemoryEffectOpInterface" in schema.interfaces
    is_recursive = "HasRecursiveMemoryEffects" in schema.traits and "MemoryEffectOpInterface" not in schema.interfaces
    is_arithmetic = "Elementwise" in schema.traits and _LISTS_ITS_EFFECTS in schema.interfaces
    return Purity(is_recursive or ((on_values or is_arithmetic) and not has_buffers), False)


def purity(op: OpSyntax, release: Release, is_merged_by_compiler: bool) -> Purity:
    return IMPURE if op.name in _CHOOSING else max(_by_schema(op, release), Purity(is_merged_by_compiler, False))
