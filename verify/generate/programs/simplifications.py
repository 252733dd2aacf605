"""The ways to make a program smaller or plainer, in small named passes. Each gives edited copies, the boldest first."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from verify.asm.syntax import OpSyntax, unquoted
from verify.generate.programs.plain_types import family_of
from verify.generate.programs.specimen import (
    ELEMENT,
    SIZE,
    Specimen,
    blocks_in,
    is_constant,
    is_plumbing,
    operands_of,
    results_of,
)
from verify.ir.schema import SEGMENT_SIZES

Simplification = Callable[[Specimen], Iterator[Specimen]]

_USUAL = {"i": "i32", "si": "i32", "ui": "i32", "float": "f32"}
_SHAPED = re.compile(r"(?:vector|tensor)<(?:[\d?\[\]]+x)*(\w+)>")


def _copies(it: Specimen, where: Callable[[OpSyntax], object]) -> Iterator[tuple[Specimen, OpSyntax]]:
    """For each such op, the last first: a copy of the program, and the op in it."""
    for number, op in reversed(list(enumerate(it.inner_ops))):
        if where(op):
            copy = it.copy()
            yield copy, copy.inner_ops[number]


def _remove(it: Specimen, op: OpSyntax) -> None:
    it.block_of(op).ops.remove(op)


def _tidied(it: Specimen, before: Specimen) -> Specimen:
    """Without the ops and arguments that an edit has left without a use."""
    once = before.used
    while dead := [
        op
        for op in it.inner_ops
        if once.intersection(op.results) and (used := it.used).isdisjoint(op.results) and not op.regions
    ]:
        _remove(it, dead[-1])
    if it.terminator:
        used = it.used
        it.body.arguments = [each for each in it.body.arguments if each[0] in used]
        it.update_signature()
    return it


def without_other_symbols(it: Specimen) -> Iterator[Specimen]:
    def others(own: Specimen) -> list[OpSyntax]:
        inside = set(own.function.walk())
        outer = (op for root in own.ops for op in root.walk() if op is not root and op not in inside)
        return [op for op in outer if "sym_name" in op.properties | op.attributes and own.function not in op.walk()]

    for number in range(len(others(it))):
        copy = it.copy()
        op = others(copy)[number]
        _remove(copy, op)
        if "@" + unquoted((op.properties | op.attributes)["sym_name"]) not in copy.text:
            yield copy


def cut_short(it: Specimen) -> Iterator[Specimen]:
    """It ends after an earlier op, and returns one result of that, or nothing."""
    for number, op in enumerate(it.body.ops[:-1] if it.terminator else ()):
        for values in ([each] for each in results_of(op) if not is_constant(op)) if op.results else [[]]:
            copy = it.copy()
            del copy.body.ops[number + 1 : -1]
            copy.set_returned(values)
            yield _tidied(copy, it)


def returning_less(it: Specimen) -> Iterator[Specimen]:
    values = operands_of(it.terminator) if it.terminator else []
    for number in range(len(values)):
        copy = it.copy()
        copy.set_returned(values[:number] + values[number + 1 :])
        yield _tidied(copy, it)


def _is_removable(it: Specimen) -> Callable[[OpSyntax], bool]:
    return lambda op: (
        bool(op.results) or ((op is not it.block_of(op).ops[-1] or not it.terminator) and not is_plumbing(op))
    )


def with_arguments_for_ops(it: Specimen) -> Iterator[Specimen]:
    for copy, op in _copies(it, _is_removable(it)):
        _remove(copy, op)
        for name, type_ in results_of(op):
            if name in copy.used:
                copy.add_argument(type_, name)
        yield _tidied(copy, it)


def bypassing_ops(it: Specimen) -> Iterator[Specimen]:
    """The users of an op's results take one of its operands, or else an earlier value, of the same type."""
    for choice in range(3):
        for copy, op in _copies(it, lambda op: op.results and op.operands):
            values = dict.fromkeys([*operands_of(op), *reversed(copy.visible_at(op))])
            options = [[name for name, own in values if own == type_][choice:] for type_ in op.result_types]
            if all(options):
                for old, (new, *_) in zip(op.results, options, strict=True):
                    copy.replace_uses(old, new)
                _remove(copy, op)
                yield _tidied(copy, it)


def with_constants_for_ops(it: Specimen) -> Iterator[Specimen]:
    """A fault that needs a constant should not be blamed on the op that folds to it."""
    constants = {name for op in it.inner_ops if is_constant(op) for name in op.results}
    for number in (0, 1, 2, -1):
        for copy, op in _copies(
            it, lambda op: len(op.results) == 1 and not is_constant(op) and {*op.operands} <= constants
        ):
            if re.fullmatch(r"index|i\d+", type_ := op.result_types[0]):
                _remove(copy, op)
                copy.replace_uses(
                    op.results[0], copy.add_constant("arith.constant", {"value": f"{number} : {type_}"}, type_)
                )
                yield _tidied(copy, it)


def with_bodies_for_ops(it: Specimen) -> Iterator[Specimen]:
    """The ops of a region take the place of the op that has it."""
    for side in range(2):
        for copy, op in _copies(it, lambda op: len(op.regions) > side and len(op.regions[side]) == 1):
            [inner], block = op.regions[side], copy.block_of(op)
            if not inner.ops:
                continue
            *ops, end = inner.ops
            at = block.ops.index(op)
            block.ops[at : at + 1] = ops
            for name, type_ in inner.arguments:
                copy.add_argument(type_, name)
            if end.operand_types == op.result_types:
                for old, new in zip(op.results, end.operands, strict=True):
                    copy.replace_uses(old, new)
            else:
                for name, type_ in results_of(op):
                    copy.add_argument(type_, name)
                copy.set_returned(operands_of(end) if block is copy.body else [])
            yield _tidied(copy, it)


def _drop_operand(op: OpSyntax, number: int) -> None:
    del op.operands[number], op.operand_types[number]
    if sizes := op.properties.get(SEGMENT_SIZES):
        counts = list(map(int, re.findall(r"(?<= )\d+", sizes)))
        counts[next(group for group in range(len(counts)) if number < sum(counts[: group + 1]))] -= 1
        op.properties[SEGMENT_SIZES] = f"array<i32: {', '.join(map(str, counts))}>"


def carrying_less(it: Specimen) -> Iterator[Specimen]:
    """A loop's inits, its block arguments and what it yields all end in line with its results."""
    for back in range(1, 4):
        for copy, op in _copies(it, lambda op: op.regions and len(op.results) >= back):
            name, type_ = op.results.pop(-back), op.result_types.pop(-back)
            copy.add_argument(type_, name)
            blocks = [block for region in op.regions for block in region if block.ops]
            is_carried = False
            for block in blocks:
                if len(block.ops[-1].operands) >= back:
                    _drop_operand(block.ops[-1], len(block.ops[-1].operands) - back)
                if len(block.arguments) >= back and block.arguments[-back][1] == type_:
                    copy.replace_uses(block.arguments.pop(-back)[0], name)
                    is_carried = True
            if is_carried and len(op.operands) >= back:
                _drop_operand(op, len(op.operands) - back)
            yield _tidied(copy, it)


def without_optional_parts(it: Specimen) -> Iterator[Specimen]:
    for number, op in enumerate(it.function.walk()):
        for key, text in (op.properties | op.attributes).items():
            if "<none>" not in text and not is_constant(op) and key not in (SEGMENT_SIZES, "function_type", "sym_name"):
                copy = it.copy()
                twin = list(copy.function.walk())[number]
                (twin.properties if key in op.properties else twin.attributes).pop(key)
                yield copy
    for copy, op in _copies(it, lambda op: op.operands and not is_plumbing(op) and not op.regions):
        _drop_operand(op, len(op.operands) - 1)
        yield _tidied(copy, it)


def _retyped(it: Specimen, change: Callable[[str], str]) -> Specimen:
    """A constant keeps its first element."""
    copy = it.copy()
    constants = {op: op.result_types for op in copy.inner_ops if is_constant(op)}
    copy.retype(change)
    for op, old in constants.items():
        for key, text in op.properties.items() if op.result_types != old else ():
            if first := re.match(r"dense<\[*([^][,>(]+)", text):
                is_scalar, type_ = "<" not in op.result_types[0], op.result_types[0]
                scalar = first[1] if first[1] in ("true", "false") else f"{first[1]} : {type_}"
                op.properties[key] = scalar if is_scalar else f"dense<{first[1]}> : {type_}"
    return copy


def _replaced(it: Specimen, pattern: re.Pattern[str], old: str, new: str) -> Specimen:
    return _retyped(it, lambda type_: pattern.sub(lambda found: new if found[0] == old else found[0], type_))


def with_plainer_types(it: Specimen) -> Iterator[Specimen]:
    types = " ".join(it.types)
    yield _retyped(it, lambda type_: _SHAPED.sub(r"\1", type_))
    yield _retyped(it, lambda type_: re.sub(r"\[(\d+)\]x", r"\1x", type_))
    yield _retyped(it, lambda type_: re.sub(r", strided<[^>]*>", "", type_))
    yield _retyped(it, lambda type_: re.sub(r"<[\d?]+x(?=[\d?\[])", "<", type_))
    for old in dict.fromkeys(SIZE.findall(types)):
        yield from (_replaced(it, SIZE, old, new) for new in "24" if old in "?0" or int(old) > int(new))
    for old in dict.fromkeys(ELEMENT.findall(types)):
        if old not in ("index", "i32", "f32"):
            yield _replaced(it, ELEMENT, old, _USUAL[family_of(old)])


def with_plainer_numbers(it: Specimen) -> Iterator[Specimen]:
    """A constant's number comes nearer to 1."""
    for new in (1, 2, 4, -1):
        for copy, op in _copies(it, is_constant):
            for key, text in op.properties.items():
                found = re.fullmatch(r"(-?\d+)( : \w+)", text)
                if found and abs(int(found[1])) > 4:
                    op.properties[key] = f"{new}{found[2]}"
                    yield copy


def op_count(it: Specimen) -> int:
    """Constants count, and terminators do not."""
    return sum(is_constant(op) or not is_plumbing(op) for block in blocks_in(it.function) for op in block.ops)


SIMPLIFICATIONS: tuple[Simplification, ...] = (
    without_other_symbols,
    cut_short,
    returning_less,
    with_bodies_for_ops,
    with_arguments_for_ops,
    bypassing_ops,
    with_constants_for_ops,
    carrying_less,
    without_optional_parts,
    with_plainer_types,
    with_plainer_numbers,
)
