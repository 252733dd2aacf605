"""Keeps the passes that lower a counterexample from changing it.

They fold as they go, and so might make the very rewrite that the counterexample is about.
"""

from __future__ import annotations

from itertools import count

from attrs import evolve

from verify.asm.syntax import OpSyntax, items
from verify.base.int64 import DYNAMIC

_FOLDED_ON_THE_WAY = ("arith.", "math.", "index.", "affine.", "vector.", "memref.")
_REACHES = {"linalg.pack": 1, "vector.extract": 1, "vector.insert": 2, "tosa.add": 2, "tosa.mul": 2}
"""How many operands are hidden, where not all or none. Most positions in a vector must be constants to be lowered."""
_ALLOW_NO_CALLS = ("vector.mask", "memref.generic_atomic_rmw")


class Shield:
    """Passes the values of a function through calls, which no fold can see through."""

    def __init__(self) -> None:
        self._types: dict[str, str] = {}
        self._numbers = count()

    def _add(self, ops: list[OpSyntax], name: str, pairs: list[tuple[str, str]], type_: str) -> OpSyntax:
        op = OpSyntax(name, [f"%shield{next(self._numbers)}"], [value for value, _ in pairs])
        op.operand_types, op.result_types = [own for _, own in pairs], [type_]
        ops.append(op)
        return op

    def _hidden(self, ops: list[OpSyntax], value: str, type_: str) -> str:
        call = self._add(ops, "func.call", [(value, type_)], type_)
        call.properties["callee"] = self._types.setdefault(type_, f"@identity.{len(self._types)}")
        return call.results[0]

    def _as_reshape(self, ops: list[OpSyntax], op: OpSyntax) -> OpSyntax:
        """The lowering of `tensor.expand_shape` crashes on two dynamic sizes in a group."""
        sizes, given = [], iter(op.operands[1:])
        for size in items(op.properties["static_output_shape"].partition(":")[2][:-1]):
            if int(size) == DYNAMIC:
                sizes.append(next(given))
            else:
                constant = self._add(ops, "arith.constant", [], "index")
                constant.properties["value"] = f"{size} : index"
                sizes.append(constant.results[0])
        row = self._add(ops, "tensor.from_elements", [(size, "index") for size in sizes], f"tensor<{len(sizes)}xindex>")
        operands, types = [op.operands[0], *row.results], [op.operand_types[0], *row.result_types]
        return evolve(op, name="tensor.reshape", operands=operands, operand_types=types, properties={})

    def shielded(self, function: OpSyntax) -> OpSyntax:
        """A copy, in which an op that might be folded gets each computed operand through a call."""
        nested = (op for child in function.children() for inner in child.children() for op in inner.walk())
        return self._shielded(function, False, any(op.name.startswith("affine.") for op in nested))

    def _shielded(self, parent: OpSyntax, spares_indices: bool, has_affine: bool) -> OpSyntax:
        """Below the top of a function, the result of a call is no symbol, and no affine op may take it."""
        # A named op of linalg is verified against its usual body.
        if parent.name in _ALLOW_NO_CALLS or (parent.name.startswith("linalg.") and parent.name != "linalg.generic"):
            return evolve(parent)
        regions = [
            [evolve(block, ops=self._ops(block.ops, spares_indices, has_affine)) for block in region]
            for region in parent.regions
        ]
        return evolve(parent, regions=regions)

    def _ops(self, written: list[OpSyntax], spares_indices: bool, has_affine: bool) -> list[OpSyntax]:
        ops: list[OpSyntax] = []
        for op in (self._shielded(each, has_affine, has_affine) for each in written):
            if op.name == "tensor.expand_shape" and len(op.operands) > 2:
                op = self._as_reshape(ops, op)
            reach = _REACHES.get(op.name, len(op.operands) * op.name.startswith(_FOLDED_ON_THE_WAY))
            if spares_indices and (op.name.startswith("affine.") or "index" in op.result_types):
                reach = 0
            op.operands = [
                self._hidden(ops, value, type_) if number < reach and not value.startswith("%arg") else value
                for number, (value, type_) in enumerate(zip(op.operands, op.operand_types, strict=True))
            ]
            ops.append(op)
        return ops

    @property
    def definitions(self) -> str:
        return "".join(
            f"func.func private {name}(%x: {type_}) -> {type_} {{ return %x : {type_} }}\n"
            for type_, name in self._types.items()
        )
