"""A program in generic form, with one function that is to be edited. Edits know no dialect, so they suit any."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from attrs import define, evolve

from verify.asm.printing import op_text, resources_text
from verify.asm.syntax import BlockSyntax, Document, OpSyntax, unquoted

Named = tuple[str, str]
"""A value and its type."""

ELEMENT = re.compile(r"(?:(?<=[\d?\]*]x)|(?<![\w.#!@%]))(index|[su]?i\d+|bf16|f\d+(?:E\w+)?)\b")
SIZE = re.compile(r"(?<=[<x\[])(\d+|\?)(?=\]?x)")


def is_constant(op: OpSyntax) -> bool:
    return op.name.endswith((".constant", ".const", ".const_shape")) and not op.operands


def is_plumbing(op: OpSyntax) -> bool:
    """Constants and terminators come and go with most rewrites, and tell none from another."""
    return is_constant(op) or op.name.endswith(("return", "yield", ".condition", ".in_parallel"))


def results_of(op: OpSyntax) -> list[Named]:
    return list(zip(op.results, op.result_types, strict=True))


def operands_of(op: OpSyntax) -> list[Named]:
    return list(zip(op.operands, op.operand_types, strict=True))


def blocks_in(op: OpSyntax) -> Iterator[BlockSyntax]:
    return (block for each in op.walk() for region in each.regions for block in region)


def _written_ops(op: OpSyntax) -> Iterator[OpSyntax]:
    """A named op of linalg has a body that follows from its name. Another passes its verifier, but means nothing."""
    is_implicit = op.name.startswith("linalg.") and op.name not in ("linalg.generic", "linalg.map", "linalg.reduce")
    for child in () if is_implicit else op.children():
        yield child
        yield from _written_ops(child)


def cloned(op: OpSyntax) -> OpSyntax:
    """Each result gets a name of its own, so that one can be dropped."""
    return OpSyntax(
        op.name,
        [name.replace("#", "_").replace("%", "%r") if "#" in name else name for name in op.results],
        [name.replace("#", "_").replace("%", "%r") if "#" in name else name for name in op.operands],
        op.successors,
        dict(op.properties),
        dict(op.attributes),
        [[BlockSyntax([*b.arguments], list(map(cloned, b.ops)), b.label) for b in region] for region in op.regions],
        [*op.operand_types],
        [*op.result_types],
    )


def function_named(ops: Sequence[OpSyntax], name: str | None) -> OpSyntax | None:
    """Without a name, the first that has a body."""
    for op in (each for root in ops for each in root.walk()):
        own = op.attributes | op.properties
        if "function_type" in own and any(op.regions) and name in (None, unquoted(own.get("sym_name", ""))):
            return op
    return None


@define(eq=False)
class Specimen:
    """Nothing keeps it valid. The compiler is the judge of that."""

    ops: list[OpSyntax]
    resources: Mapping[str, str]
    function: OpSyntax
    """The outermost op, where there is no function."""

    @classmethod
    def of(cls, document: Document, name: str | None) -> Specimen:
        """A copy."""
        ops = list(map(cloned, document.ops))
        for op in (each for root in ops for each in root.walk()):
            # The compiler trusts this cache, which an edit of a stride would leave stale.
            op.attributes.pop("linalg.memoized_indexing_maps", None)
        return cls(ops, document.resources, function_named(ops, name) or ops[0])

    @property
    def header(self) -> dict[str, str]:
        """The function's own attributes."""
        return self.function.properties or self.function.attributes

    @property
    def name(self) -> str | None:
        return unquoted(self.header["sym_name"]) if "function_type" in self.header else None

    def copy(self) -> Specimen:
        return Specimen.of(Document(self.ops, self.resources), self.name)

    @property
    def text(self) -> str:
        code = "".join(map(op_text, self.ops))
        return code + resources_text(each for each in self.resources.items() if each[0] in code)

    @property
    def body(self) -> BlockSyntax:
        return self.function.regions[0][0]

    @property
    def inner_ops(self) -> list[OpSyntax]:
        """Those that may be edited."""
        return list(_written_ops(self.function))

    @property
    def used(self) -> set[str]:
        return {name for op in self.function.walk() for name in op.operands}

    def block_of(self, op: OpSyntax) -> BlockSyntax:
        return next(block for root in self.ops for block in blocks_in(root) if op in block.ops)

    def visible_at(self, op: OpSyntax) -> list[Named]:
        """The oldest first. Those of other blocks of a region are left out."""
        block = self.block_of(op)
        earlier = [value for each in block.ops[: block.ops.index(op)] for value in results_of(each)]
        owner = next(each for each in self.function.walk() if any(block in region for region in each.regions))
        return [*(() if owner is self.function else self.visible_at(owner)), *block.arguments, *earlier]

    def unused_name(self) -> str:
        taken = {name for op in self.function.walk() for name in (*op.results, *op.operands)}
        taken |= {name for block in blocks_in(self.function) for name, _ in block.arguments}
        return next(name for number in count() if (name := f"%n{number}") not in taken)

    def replace_uses(self, old: str, new: str) -> None:
        for op in self.function.walk():
            op.operands = [new if name == old else name for name in op.operands]

    def add_argument(self, type_: str, name: str | None = None) -> str:
        self.body.arguments.append((name or self.unused_name(), type_))
        self.body.label = self.body.label or "^entry"
        self.update_signature()
        return self.body.arguments[-1][0]

    def add_constant(self, op_name: str, properties: dict[str, str], type_: str) -> str:
        name = self.unused_name()
        self.body.ops.insert(0, OpSyntax(op_name, [name], [], properties=properties, result_types=[type_]))
        return name

    @property
    def terminator(self) -> OpSyntax | None:
        """The function's `return`, if it has one block."""
        ops = self.body.ops
        return ops[-1] if len(self.function.regions[0]) == 1 and ops and ops[-1].name.endswith("return") else None

    def set_returned(self, values: Sequence[Named]) -> None:
        if end := self.terminator:
            end.operands, end.operand_types = [name for name, _ in values], [type_ for _, type_ in values]
            self.update_signature()

    def update_signature(self) -> None:
        ends = [block.ops[-1] for block in self.function.regions[0] if block.ops]
        end = next((op for op in ends if op.name.endswith("return")), None)
        if end and self.header.get("function_type", "").startswith("("):
            inputs = ", ".join(type_ for _, type_ in self.body.arguments)
            self.header["function_type"] = f"({inputs}) -> ({', '.join(end.operand_types)})"
            self.header.pop("arg_attrs", None)
            self.header.pop("res_attrs", None)

    @property
    def types(self) -> list[str]:
        """Each once."""
        arguments = (type_ for block in blocks_in(self.function) for _, type_ in block.arguments)
        return list(dict.fromkeys([*arguments, *(type_ for op in self.inner_ops for type_ in op.result_types)]))

    def retype(self, change: Callable[[str], str]) -> None:
        """Of every value. A constant's attribute ends in its type, which changes with it."""
        for block in blocks_in(self.function):
            block.arguments = [(name, change(type_)) for name, type_ in block.arguments]
        for op in self.function.walk():
            old, op.result_types = op.result_types, list(map(change, op.result_types))
            op.operand_types = list(map(change, op.operand_types))
            for own in (op.properties, op.attributes) if len(old) == 1 and not op.operands else ():
                ending = f" : {old[0]}"
                own |= {
                    k: f"{v.removesuffix(ending)} : {op.result_types[0]}" for k, v in own.items() if v.endswith(ending)
                }
        self.update_signature()

    def duplicate(self, op: OpSyntax) -> OpSyntax:
        """Of an op with one result and no region. The copy comes right after it."""
        block, twin = self.block_of(op), evolve(cloned(op), results=[self.unused_name()])
        block.ops.insert(block.ops.index(op) + 1, twin)
        return twin
