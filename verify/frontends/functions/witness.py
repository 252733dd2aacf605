"""A confirmed counterexample as plain data, so that it can leave a worker process."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from attrs import asdict, evolve

from verify.asm.decimals import readable
from verify.asm.literals import element_text, nested
from verify.base.context import ir_context
from verify.base.errors import RuleError
from verify.base.faults import Claim
from verify.base.unknowns import Unknown, key_of
from verify.frontends.functions.difference import Contents, difference_of
from verify.frontends.functions.pools import Pool, pools_of
from verify.frontends.functions.results import Witness
from verify.frontends.functions.surroundings import Window, window_around
from verify.ir.elements import Element
from verify.ir.types import Type
from verify.prove.confirmation import ConcreteRun
from verify.prove.results import Finding
from verify.prove.shrinking import MAX_SHOWN
from verify.semantics.buffers import Buffer
from verify.semantics.comparison import Comparison
from verify.semantics.effects import Call
from verify.semantics.execution import Execution
from verify.semantics.memory import Memory
from verify.semantics.memrefs import MemRef
from verify.semantics.refinement import Violation, argument_name
from verify.semantics.tensors import Lane, Position, Tensor
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import Bool, integer

_MAX_EXCEPTIONS = 8

Describe = Callable[[Tensor, Type], str]


def _shown(lane: Lane, element: Element) -> str:
    if not lane.poison.is_constant:
        return "?"
    return "poison" if lane.poison else readable(lane.bits, element)


def _sizes(tensor: Tensor) -> tuple[int, ...]:
    return tuple(size.concrete() for size in tensor.shape.exact_sizes())


def _coordinates(tensor: Tensor, position: Position) -> tuple[int, ...]:
    return tuple(index.concrete() for index in position.coordinates_in(tensor.shape))


def _is_small(tensor: Tensor) -> bool:
    return 0 < tensor.shape.count.concrete() <= MAX_SHOWN


def _in_full(tensor: Tensor, element: Element) -> str:
    return nested([_shown(tensor.at(position), element) for position in tensor.shape.positions()], _sizes(tensor))


def _described(tensor: Tensor, type_: Type, window: Window | None = None) -> str:
    """Of a large one, only the elements in `window` are shown."""
    if _is_small(tensor):
        return _in_full(tensor, type_.element)
    if tensor.is_poison:
        return "poison"
    noun = "vector" if type_.is_vector else "buffer" if type_.is_memref else "tensor"
    text = f"a {noun} of shape {'x'.join(map(str, _sizes(tensor)))}"
    if window is None:
        return text
    shown = nested([_shown(tensor.at(position), type_.element) for position in window.positions()], window.shape)
    return f"{text} with {shown} at {window}"


def _describer(comparison: Comparison, fault: Violation) -> Describe:
    """For what the two sides give. It shows the two tensors that differ around the element in which they do."""
    windows: dict[Tensor, Window] = {}
    if (element := fault.element) and not _is_small(element.output.before):
        windows = dict.fromkeys((element.output.before, element.output.after), window_around(element, comparison))
    return lambda tensor, type_: _described(tensor, type_, windows.get(tensor))


class _Input:
    def __init__(self, comparison: Comparison, name: str, pool: Pool | None) -> None:
        self._type, self._tensor = comparison.world.unknowns[name]
        self._usual, self._listed = self._in_pool(name, pool) if pool else self._by_offset(comparison, name)
        self.has_poison = any(lane.poison for lane in self._listed.values())

    def _by_offset(self, comparison: Comparison, name: str) -> tuple[Lane, dict[tuple[int, ...], Lane]]:
        assert comparison.mode.inputs is not None
        keys = (args for own, args in comparison.mode.inputs.values if own in (key_of(name), Key(Unknown.POISON, name)))
        offsets = sorted({args[-1] for args in keys if 0 <= args[-1] < self._tensor.shape.count.concrete()})
        spare = next(offset for offset in count() if offset not in offsets)
        usual = self._tensor.at(Position(offset=integer(spare)))
        lanes = ((at, self._tensor.at(at)) for at in (Position(offset=integer(offset)) for offset in offsets))
        return usual, {_coordinates(self._tensor, at): lane for at, lane in lanes if not lane.is_copy_of(usual)}

    def _in_pool(self, name: str, pool: Pool) -> tuple[Lane, dict[tuple[int, ...], Lane]]:
        usual, others = pool.elements()
        placed = ((pool.coordinates(name, address), lane) for address, lane in others.items())
        return usual, {at: lane for at, lane in placed if at is not None}

    def __str__(self) -> str:
        text, element = _described(self._tensor, self._type), self._type.element
        if _is_small(self._tensor) or not self._tensor.shape.count:
            return text
        if len(self._listed) > _MAX_EXCEPTIONS and self._tensor.shape.count <= _MAX_EXCEPTIONS**2:
            return _in_full(self._tensor, element)
        others = "".join(f", {_shown(lane, element)} at {list(at)}" for at, lane in self._listed.items())
        return f"{text} with {_shown(self._usual, element)} in each element" + others.replace(",", " but", 1)

    def contents(self) -> Contents:
        listed = {at: element_text(lane.bits, self._type.element) for at, lane in self._listed.items()}
        return Contents(_sizes(self._tensor), element_text(self._usual.bits, self._type.element), listed)


def _reason(fault: Violation) -> str:
    output, element = fault.output, fault.element
    if output is None:
        return f"the target is undefined: {fault.text}" if fault.claim is Claim.DEFINED else fault.text
    if element is None:
        old, new = (list(_sizes(tensor)) for tensor in (output.before, output.after))
        return f"{output.name} has the shape {old} in the source, and {new} in the target"
    place = f" at {list(_coordinates(output.before, element.position))}" if output.before.shape.rank else ""
    before, after = (_shown(lane, output.type.element) for lane in (element.old, element.new))
    return f"{output.name}{place} is {before} in the source, and {after} in the target"


def _with_elements(tensor: Tensor, memory: Memory) -> Tensor:
    if not isinstance(tensor, MemRef):
        return tensor
    return Tensor(
        tensor.shape, lambda at: memory.element(tensor, at.coordinates_in(tensor.shape)), is_poison=tensor.is_poison
    )


def _placements(comparison: Comparison) -> Iterator[str]:
    """Where the memrefs among the inputs lie, if their types do not say, and that is not the plainest way."""
    inputs = comparison.mode.inputs
    assert inputs is not None
    firsts: dict[str, Buffer] = {}
    for name, memref in comparison.world.memrefs.items():
        buffer = memref.backings[0].buffer
        if any(inputs.gives(key) for key in _layout_keys(name, len(memref.sizes))):
            yield f"{name} has the offset {memref.offset} and the strides [{', '.join(map(str, memref.strides))}]"
        if buffer.may_overlap and (first := firsts.setdefault(str(buffer.element), buffer)) is not buffer:
            distance = (buffer.base + buffer.offset).concrete()
            where = f"{abs(distance)} element{'s' * (abs(distance) > 1)} {'after' if distance > 0 else 'before'}"
            yield f"{name} starts {where if distance else 'at the same address as'} {first.name}"


def _layout_keys(name: str, rank: int) -> list[Key]:
    return [Key(Unknown.OFFSET, name), *(Key(Unknown.STRIDE, name, str(axis)) for axis in range(rank))]


def _call_text(call: Call, describe: Describe) -> str:
    held = (_with_elements(tensor, call.memory) for tensor in call.tensors)
    arguments = map(describe, held, (value.type for value in call.arguments))
    return f"calls @{call.callee}({', '.join(arguments)})"


def _can_be_printed(type_: Type) -> Bool:
    """By a `main` that runs on any machine."""
    return type_.element.is_basic_number & ~type_.is_scalable


def witness_of(run: ConcreteRun[Any]) -> Witness:
    finding, comparison = run.finding(), run.trial.comparison
    if comparison is None or run.difference is None:
        raise RuleError(finding.reason)
    with run.trial.reopened():
        return _witness(finding, comparison, run.difference)


def _witness(finding: Finding, comparison: Comparison, fault: Violation) -> Witness:
    fixed, pools = finding.model, pools_of(comparison.world)
    inputs = {name: _Input(comparison, name, pools.get(name)) for name in comparison.world.unknowns}
    arguments = [argument_name(number) for number in range(len(comparison.arguments))]
    unusual = ["a 32-bit index"] * (ir_context().index_width.concrete() < 64)
    unusual += ["an unusual choice by an op of the target"] * any(map(fixed.gives, comparison.world.choices))
    unusual += ["a call that never returns"] * (not comparison.source.is_alive & comparison.target.is_alive)
    types, describe = [value.type for value in comparison.blocks[0].yielded], _describer(comparison, fault)

    def outcome(run: Execution, results: list[Tensor]) -> str:
        calls = [_call_text(call, describe) for call in run.calls if call.happens]
        held = (_with_elements(tensor, run.memory) for tensor in results)
        returns = f"gives {', '.join(map(describe, held, types))}" if results else "returns"
        if (output := fault.output) and output.buffer:
            contents = describe(output.before if run.is_source else output.after, output.type)
            place = output.call.number.concrete() if output.call else len(calls)
            calls.insert(place, f"leaves {contents} in the buffer of {output.buffer}")
        return ", then ".join([*calls, *[returns] * bool(run.side.is_alive)])

    passed = [value.type for call in comparison.source.calls for value in call.arguments]
    is_plain = not unusual and not any(each.has_poison for each in inputs.values())
    can_run = is_plain and all(
        map(_can_be_printed, (*types, *passed, *(type_ for type_, _ in comparison.world.unknowns.values())))
    )
    return Witness(
        **asdict(evolve(finding, reason=_reason(fault)), recurse=False),
        arguments=tuple(str(inputs[name]) for name in arguments),
        conditions=(
            *(f"{name} = {each}" for name, each in inputs.items() if name not in arguments),
            *unusual,
            *_placements(comparison),
        ),
        outcomes=(
            outcome(comparison.source_run, comparison.before),
            "is undefined" if fault.claim is Claim.DEFINED else outcome(comparison.target_run, comparison.after),
        ),
        difference=difference_of(comparison, fault, {name: each.contents() for name, each in inputs.items()}, pools)
        if can_run and fault.claim not in (Claim.DEFINED, Claim.POISON)
        else None,
    )
