"""Prints concrete IR as MLIR text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, product

from verify.asm.literals import dense_text, element_text, joined, nested, typed_text
from verify.ir.attributes import Attribute, Form, static_count
from verify.ir.constant_ops import is_for_emitc
from verify.ir.mixed import Mixed
from verify.ir.ssa import Block, Operation, Value
from verify.smt.terms.values import integer
from verify.smt.terms.words import Word
from verify.symbolic.source import Input, Matchable


def types_of(values: Iterable[Value]) -> str:
    return joined(value.type for value in values)


def _sparse_elements(constant: Attribute, lanes: Sequence[Word], sizes: Sequence[int]) -> str:
    entries = list(zip(map(list, product(*map(range, sizes))), lanes, strict=True))
    # Saying the first element again changes the attribute, and none of its elements.
    kept = [entry for entry in entries if not entry[1].equals(0)] + entries[:1] * constant.storage.concrete()
    values = joined(dense_text(bits, constant.type.element) for _, bits in kept)
    return f"sparse<{[place for place, _ in kept]}, [{values}]>" if kept else "sparse<>"


def _c_initializer(constant: Attribute) -> str:
    lanes = (constant.lane(integer(offset)) for offset in range(static_count(constant.type).concrete()))
    text = joined(element_text(bits, constant.type.element) for bits in lanes) or "{}"
    return f'#emitc.opaque<"{text}{" " * constant.storage.concrete()}">'


UNDEFINED = "%undefined"
"""The name of a value that no printed op gives."""


class Printable(Matchable):
    """An op that can be shown in a counterexample."""

    def print(self, printer: Printer) -> str:
        """The text after the result names."""
        raise NotImplementedError


class Printer:
    """Names values as it meets them. An input becomes an argument, or is defined before its first use."""

    def __init__(self) -> None:
        self.arguments: list[Input] = []
        self.used_elsewhere: list[Value] = []
        """The function returns these too."""
        self.resources: dict[str, str] = {}
        self.declarations: dict[str, str] = {}
        """The type of each function that is called."""
        self._resource_keys: dict[tuple[bytes, int], str] = {}
        self.lines: list[str] = []
        self._outermost = self.lines
        self._names: dict[int, str] = {}
        self._argument_names = chain("xyzw", (f"v{n}" for n in count(4)))
        self._numbers = count()

    def parameters(self) -> tuple[tuple[str, str], ...]:
        """The name and type of each. A value that some op must define is what a call of its parameter gives."""
        return tuple(
            (f"{self.name(value)}_later", f"() -> {value.type}")
            if value.late or value.is_result
            else (self.name(value), str(value.type))
            for value in self.arguments
        )

    def take_lines(self) -> list[str]:
        taken = self.lines[:]
        self.lines.clear()
        return taken

    def name(self, value: Value | Mixed) -> str:
        if isinstance(value, Mixed):
            return str(value.literal) if value.is_literal else self.name(value.value)
        value = value.resolved()
        if id(value) not in self._names:
            if isinstance(value, Input):
                inner, self.lines = self.lines, self._outermost
                self._introduce(value)
                self.lines = inner
                if value.has_other_uses:
                    self.used_elsewhere.append(value)
            else:
                self._names[id(value)] = UNDEFINED
        return self._names[id(value)]

    def fresh_name(self, stem: str) -> str:
        return f"%{stem}{next(self._numbers)}"

    def rename(self, value: Value, like: Value) -> None:
        """From here on, a use of `value` is printed as one of `like`."""
        self._names[id(value.resolved())] = self.name(like)

    def names(self, values: Iterable[Value | Mixed]) -> str:
        return joined(map(self.name, values))

    def typed(self, values: Iterable[Value]) -> str:
        return f"{self.names(values)} : {types_of(values)}"

    def _introduce(self, value: Input) -> None:
        constant = value.asked_constant
        if value.producer is not None:
            self.print(value.producer)
        elif constant is None or constant.has_form(Form.NONE):
            self.arguments.append(value)
            self._names[id(value)] = f"%{next(self._argument_names)}"
            if value.late or value.is_result:
                self.lines.append(
                    f"{self.name(value)} = func.call_indirect {self.name(value)}_later() : () -> {value.type}"
                )
        else:
            self._names[id(value)] = self._constant_name(constant)
            is_other = (value.is_ruled_out("arith.constant") and constant.is_typed) or constant.is_beyond_arith
            if isinstance(value.constant_op, Printable):
                text = value.constant_op.print(self)
            else:
                text = self._of_another_dialect(constant) if is_other else self.constant(constant)
            self.lines.append(f"{self._names[id(value)]} = {text}")

    def _constant_name(self, constant: Attribute) -> str:
        stem = "poison" if constant.is_poison else "cst"
        if constant.is_integer:
            text = element_text(constant.first, constant.type.element)
            stem = text if text.isalpha() else f"c{text}"
        candidates = chain([f"%{stem}"], (f"%{stem}_{n}" for n in count()))
        return next(name for name in candidates if name not in self._names.values())

    def define(self, text: str) -> str:
        """Adds a constant that the model holds as an attribute and the compiler as an operand. Gives its name."""
        name = f"%{next(self._numbers)}"
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, constant: Attribute) -> str:
        type_, element = constant.type, constant.type.element
        if constant.is_poison:
            return f"ub.poison : {type_}"
        if constant.is_foreign:
            return self._of_another_dialect(constant)
        if type_.is_complex:
            parts = (typed_text(part, element.part) for part in element.parts_of(constant.first))
            return f"complex.constant [{joined(parts)}] : {type_}"
        return f"arith.constant {self.attribute(constant)}"

    def attribute(self, constant: Attribute) -> str:
        if constant.is_poison:
            return "#ub.poison"
        if constant.is_foreign:
            return _c_initializer(constant)
        if constant.type.is_one_element:
            return typed_text(constant.first, constant.type.element)
        return f"{self._elements(constant)} : {constant.type}"

    def _of_another_dialect(self, constant: Attribute) -> str:
        """Of upstream's dialects, emitc has constants for tensors and for the numbers of C, and LLVM's for the rest."""
        type_, element = constant.type, constant.type.element
        if constant.is_integer & type_.is_index:
            return f"index.constant {element_text(constant.first, element)}"
        if is_for_emitc(type_):
            return f'"emitc.constant"() <{{value = {self.attribute(constant)}}}> : () -> {type_}'
        op = "undef" if constant.is_foreign else f"constant({self.attribute(constant)})"
        return f"llvm.mlir.{op} : {type_}"

    def _elements(self, constant: Attribute) -> str:
        type_, element = constant.type, constant.type.element
        if constant.is_splat:
            return f"dense<{dense_text(constant.first, element)}>"
        lanes = [constant.lane(integer(offset)) for offset in range(static_count(type_).term.param)]
        sizes = [int(dim) for dim in type_.dims]
        if constant.is_sparse:
            return _sparse_elements(constant, lanes, sizes)
        if constant.is_resource:
            size = (element.width.term.param + 7) // 8
            data = b"".join(bits.unsigned.term.param.to_bytes(size, "little") for bits in lanes)
            key = self._resource_keys.setdefault((data, constant.storage.concrete()), f"blob{len(self.resources)}")
            self.resources[key] = "0x08000000" + data.hex().upper()
            return f"dense_resource<{key}>"
        return f"dense<{nested([dense_text(bits, element) for bits in lanes], sizes) if lanes else ''}>"

    def print(self, op: Operation) -> None:
        for _, value in op.uses():
            self.name(value)
        assert isinstance(op, Printable)
        text = op.print(self)
        for result in op.results:
            constant = op.constant_result()
            numbered = constant.has_form(Form.NONE)
            name = f"%{next(self._numbers)}" if numbered else self._constant_name(constant)
            self._names[id(result.resolved())] = name
        self.lines += (f"{self.names(op.results)} = {text}" if op.results else text).splitlines()

    def parameters_of(self, block: Block) -> str:
        for argument in block.arguments:
            self._names[id(argument)] = self.fresh_name("i" if argument.type.is_index else "b")
        return joined(f"{self.name(argument)}: {argument.type}" for argument in block.arguments)

    def block(self, block: Block, terminator: str | Callable[[Sequence[Value]], str], has_label: bool = True) -> str:
        """`terminator` is an op's name, or empty for none, or else gives the line from what the block yields.

        Without `has_label`, its op has printed `parameters_of` it.
        """
        label = [f"^bb0({self.parameters_of(block)}):"] if has_label and block.arguments else []
        outer, self.lines = self.lines, []
        for op in block.ops:
            if op.exists:
                self.print(op)
        if callable(terminator):
            self.lines.append(terminator(block.yielded))
        elif terminator:
            self.lines.append(f"{terminator} {self.typed(block.yielded)}" if block.yielded else terminator)
        body, self.lines = self.lines, outer
        return "\n".join(["{", *label, *(f"  {line}" for line in body), "}"])
