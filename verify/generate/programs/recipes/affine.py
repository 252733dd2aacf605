"""Valid instances of the ops of affine."""

from __future__ import annotations

from collections.abc import Sequence

from verify.generate.programs.builder import Builder, Value, listed, typed
from verify.generate.programs.cookbook import never_alone, recipe
from verify.generate.programs.plain_types import INDEX, MEMREF, SCALAR, VECTOR
from verify.generate.programs.recipes.accesses import DATA, AffineRange, buffer, dim, notes, subscripted, symbol
from verify.generate.programs.recipes.loop_bodies import (
    add_reading_ops,
    arrow,
    assigned,
    branch_body,
    constant_range,
    ingredient,
    initial_values,
    loop_body,
    span_of,
    store_at_counters,
)

never_alone("affine", "yield")

_DIVISIONS = ("floordiv", "ceildiv", "mod")


def _expression(b: Builder, dims: Sequence[str], symbols: Sequence[str], depth: int) -> str:
    if not depth:
        return b.pick([*dims, *symbols]) if (dims or symbols) and b.chance(0.9) else str(b.rng.randint(-3, 8))
    left, operator = _expression(b, dims, symbols, depth - 1), b.pick(("+", "+", "+", "-", "*", "*", *_DIVISIONS))
    if operator in "+-" and b.chance(0.65):
        right = _expression(b, dims, symbols, b.rng.randrange(depth))
    elif symbols and b.chance(0.2):
        right = b.pick(symbols)
    else:
        right = str(b.static_size() * b.pick((1, 1, 1, 2) if operator in _DIVISIONS else (1, 1, 1, 2, -1, -1)))
    return f"({left} {operator} {right})"


class _Inputs:
    """The dims and symbols of one map or set."""

    def __init__(
        self, b: Builder, dims: Sequence[int] = (0, 1, 1, 1, 2, 2), symbols: Sequence[int] = (0, 0, 1, 1, 2)
    ) -> None:
        """Each is given as the counts to pick from."""
        self._b = b
        self.dims = [dim(b) for _ in range(b.pick(dims))]
        self.symbols = [symbol(b) for _ in range(b.pick(symbols))]
        self._dims = [f"d{n}" for n in range(len(self.dims))]
        self._symbols = [f"s{n}" for n in range(len(self.symbols))]

    def expression(self, depths: Sequence[int] = (0, 1, 1, 2, 2, 3)) -> str:
        return _expression(self._b, self._dims, self._symbols, self._b.pick(depths))

    def applied(self, results: Sequence[object], kind: str = "map") -> str:
        joint = "->" if kind == "map" else ":"
        attribute = f"affine_{kind}<({listed(self._dims)})[{listed(self._symbols)}] {joint} ({listed(results)})>"
        return f"{attribute}({listed(self.dims)})[{listed(self.symbols)}]"


@recipe("affine", "apply")
def apply(b: Builder, name: str) -> None:
    inputs = _Inputs(b)
    notes(b).dims.update(b.emit(f"{name} {inputs.applied([inputs.expression()])}", INDEX))


@recipe("affine", "min max")
def extremum(b: Builder, name: str) -> None:
    inputs = _Inputs(b)
    results = [b.static_size() if b.chance(0.2) else inputs.expression() for _ in range(b.pick((1, 2, 2, 2, 3)))]
    b.emit(f"{name} {inputs.applied(results)}", INDEX)


def _range(b: Builder) -> AffineRange:
    known, visible = notes(b).affine_ranges, b.visible
    if (earlier := [each for each in known if all(value in visible for value in each.operands)]) and b.chance(0.45):
        return b.pick(earlier)
    lower, upper, step = constant_range(b)
    operands: list[Value] = []

    def bound(keyword: str, number: int, odds: float) -> str:
        if not b.chance(odds):
            return str(number)
        inputs = _Inputs(b, *b.pick((((1,), (0,)), ((0,), (1,)), ((0, 1, 2), (0, 1)))))
        operands.extend((*inputs.dims, *inputs.symbols))
        results = [inputs.expression((0, 0, 0, 1, 1, 2)) for _ in range(b.pick((1, 1, 1, 2)))]
        results += [str(number)] * b.chance(0.4)
        return f"{keyword * (len(results) > 1)} {inputs.applied(b.rng.sample(results, len(results)))}"

    if b.chance(0.1):
        # A fixed number of trips from a start that only the run decides, as in a tile.
        inputs = _Inputs(b, (1,), (0,))
        operands += inputs.dims
        ends = [f"d0 + {upper - lower}", *[b.static_size()] * b.chance(0.4)]
        text = f"{inputs.applied(['d0'])} to {'min ' * (len(ends) > 1)}{inputs.applied(ends)}"
    else:
        text = f"{bound('max', lower, 0.12)} to {bound('min', upper, 0.3)}"
    known.append(AffineRange(f"{text} step {step}", tuple(operands), span_of(lower, upper, step)))
    return known[-1]


def _note_counter(b: Builder, counter: Value, span: tuple[int, int]) -> None:
    notes(b).spans[counter] = span
    notes(b).dims.add(counter)


def _for(b: Builder, inits: list[Value], range_: AffineRange | None = None) -> list[Value]:
    range_ = range_ or _range(b)
    notes(b)
    with b.block(INDEX, *(each.type for each in inits)) as body:
        counter, *carried = body.arguments
        _note_counter(b, counter, range_.span)
        b.emit(f"affine.yield {typed(loop_body(b, body, carried, _for, affine=True))}")
    state = f" iter_args({assigned(carried, inits)}){arrow(inits)}" * bool(inits)
    return b.emit(f"affine.for {counter} = {range_.text}{state} {body.text}", *(each.type for each in inits))


@recipe("affine", "for")
def for_(b: Builder, name: str) -> None:
    inits, range_ = initial_values(b, (0, 0, 0, 0, 1, 1, 1, 2)), _range(b)
    _for(b, inits, range_)
    if b.chance(0.25):
        _for(b, [b.value(each.type) for each in inits], range_ if b.chance(0.8) else None)


def _branch(b: Builder, like: list[Value] | None) -> tuple[str, list[Value]]:
    notes(b)
    with b.block() as block:
        yielded = branch_body(b, block, like, affine=True)
        b.emit(f"affine.yield {typed(yielded)}")
    return block.text, yielded


@recipe("affine", "if")
def if_(b: Builder, name: str) -> None:
    inputs = _Inputs(b)
    constraints = [
        f"{inputs.expression((0, 0, 1, 1, 2))} {b.pick(('>=', '>=', '<=', '=='))} {b.pick((0, 0, 1, b.static_size()))}"
        for _ in range(b.pick((1, 1, 1, 2, 2, 3)))
    ]
    text, yielded = _branch(b, None)
    if yielded or b.chance(0.4):
        text += f" else {_branch(b, yielded)[0]}"
    b.emit(f"{name} {inputs.applied(constraints, 'set')}{arrow(yielded)} {text}", *(each.type for each in yielded))


def _parallel_bound(b: Builder, keyword: str, number: int, odds: float) -> str:
    if not b.chance(odds):
        return str(number)
    dims, symbols = ([str(dim(b))], []) if b.chance(0.5) else ([], [f"symbol({symbol(b)})"])
    expression = _expression(b, dims, symbols, b.pick((0, 0, 1)))
    return f"{keyword}({expression}, {number})" if b.chance(0.5) else expression


@recipe("affine", "parallel")
def parallel(b: Builder, name: str) -> None:
    ranges = [constant_range(b, natural=True) for _ in range(b.pick((1, 1, 1, 2, 2, 3)))]
    lower = listed(_parallel_bound(b, "max", each[0], 0.1) for each in ranges)
    upper = listed(_parallel_bound(b, "min", each[1], 0.25) for each in ranges)
    notes(b)
    with b.block(*[INDEX] * len(ranges)) as body:
        for counter, range_ in zip(body.arguments, ranges, strict=True):
            _note_counter(b, counter, span_of(*range_))
        add_reading_ops(b, body)
        parts = [ingredient(b, b.new_type(SCALAR), affine=True) for _ in range(b.pick((0, 0, 1, 1, 2)))]
        if not parts or b.chance(0.2):
            store_at_counters(b, body, body.arguments, affine=True)
        b.emit(f"affine.yield {typed(parts)}")
    # The verifier takes `maxs` and its like only for integer types that have a sign.
    kinds = {"float": ("addf", "mulf", "maximumf", "minimumf"), "i": ("addi", "addi", "muli", "andi", "ori")}
    reductions = listed(f'"{b.pick(kinds[each.type.family])}"' for each in parts)
    head = f"{name} ({listed(body.arguments)}) = ({lower}) to ({upper}) step ({listed(each[2] for each in ranges)})"
    b.emit(f"{head}{f' reduce ({reductions}){arrow(parts)}' * bool(parts)} {body.text}", *(v.type for v in parts))


@recipe("affine", "load")
def load(b: Builder, name: str) -> None:
    memref = buffer(b)
    b.emit(f"{name} {subscripted(b, memref, affine=True)} : {memref.type}", memref.type.scalar)


@recipe("affine", "store")
def store(b: Builder, name: str) -> None:
    memref = buffer(b)
    value = ingredient(b, memref.type.scalar, affine=True)
    b.emit(f"{name} {value}, {subscripted(b, memref, affine=True)} : {memref.type}")


@recipe("affine", "vector_load vector_store")
def vector_access(b: Builder, name: str) -> None:
    memref = buffer(b, where=lambda type_: type_.rank > 0)
    if not memref.type.rank:
        memref = b.operand(MEMREF, DATA, (1, 2), static=True)
    shape, rank = memref.type.shape, b.pick((1, 1, 1, min(memref.type.rank, 2)))
    lengths = [min(b.pick((1, 2, b.static_size(), size or 4)), size or 4) for size in shape[-rank:]]
    room = (*shape[:-rank], *(size and size - n + 1 for size, n in zip(shape[-rank:], lengths, strict=True)))
    vector = memref.type.shaped(lengths, VECTOR)
    access = f"{subscripted(b, memref, affine=True, room=room)} : {memref.type}, {vector}"
    if name.endswith("load"):
        b.emit(f"{name} {access}", vector)
    else:
        b.emit(f"{name} {b.value(vector)}, {access}")


@recipe("affine", "prefetch")
def prefetch(b: Builder, name: str) -> None:
    memref = buffer(b)
    hints = f"{b.pick(('read', 'write'))}, locality<{b.rng.randrange(4)}>, {b.pick(('data', 'instr'))}"
    b.emit(f"{name} {subscripted(b, memref, affine=True)}, {hints} : {memref.type}")


def _basis(b: Builder, count: int) -> list[int | Value]:
    """For `count` digits. It often repeats an earlier one, or the end of it, and may lack the outer bound."""
    known, visible = notes(b).bases, b.visible
    basis: list[int | Value] = [b.size_value(None) if b.chance(0.2) else b.static_size() for _ in range(count)]
    if (earlier := [old for old in known if all(isinstance(v, int) or v in visible for v in old)]) and b.chance(0.7):
        tail = b.pick(earlier)[-count:]
        if len(tail) > 1 and b.chance(0.2) and isinstance(tail[-1], int) and isinstance(tail[-2], int):
            tail[-2:] = [tail[-1] * tail[-2]]
        basis[-len(tail) :] = tail
    known.append(basis)
    return basis


def _note_digits(b: Builder, results: list[Value], operands: Sequence[int | Value]) -> None:
    own = notes(b)
    if all(isinstance(each, int) or each in own.dims or each in own.symbols for each in operands):
        own.dims.update(results)


@recipe("affine", "delinearize_index")
def delinearize(b: Builder, name: str) -> None:
    linear, count = b.operand(SCALAR, ("index",)), b.pick((1, 2, 2, 2, 3, 3, 4))
    basis = _basis(b, count)
    if "static_basis" not in b.schemas[name].attributes:
        basis = [b.index(each) if isinstance(each, int) else each for each in basis]
    elif count > 1 and b.chance(0.35):
        basis = basis[1:]
    results = b.emit(f"{name} {linear} into ({listed(basis)}) : {listed([INDEX] * count)}", *[INDEX] * count)
    _note_digits(b, results, [linear, *basis])


@recipe("affine", "linearize_index")
def linearize(b: Builder, name: str) -> None:
    basis = _basis(b, b.pick((1, 2, 2, 2, 3, 3, 4)))
    digits = [b.position(each if isinstance(each, int) else None) for each in basis]
    newest = [each for each in b.visible if each.type == INDEX and each.number is None][-len(basis) :]
    if b.chance(0.5):
        digits[len(digits) - len(newest) :] = newest
    basis = basis[b.chance(0.35) :]
    text = f"{name} {'disjoint ' * b.chance(0.5)}[{listed(digits)}] by ({listed(basis)}) : index"
    _note_digits(b, b.emit(text, INDEX), [*digits, *basis])
