"""`affine.apply`, `affine.min` and `affine.max`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, ClassVar

from attrs import evolve

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.faults import require
from verify.base.int64 import INT64_MAX, INT64_MIN, Int64, Int64Like, fits_int64, overflows, when
from verify.base.releases import MAIN, release_in
from verify.base.restrictions import Restriction
from verify.base.small_vector import SmallVector, count, pick
from verify.definition.draft import Draft
from verify.definition.fields import Field, Parts
from verify.dialects.core import CoreOp
from verify.ir.affine import AffineExpr, AffineKind, AffineMap, applied
from verify.ir.mixed import Mixed, mixed, mixed_list
from verify.ir.schema import AttributeSchema, ValueSchema
from verify.ir.ssa import Operation, Part, Value
from verify.ir.types import INDEX
from verify.model.affine_folding import Folded
from verify.model.rewriter import create
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Tensor
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, any_of, integer, ite, unknown_bool
from verify.smt.terms.words import Word

HAS_RESULTS = Restriction("maps", "with a result", "the least or the greatest of no results has no meaning")


def _clamped(number: Int) -> Int:
    return number.max(INT64_MIN).min(INT64_MAX)


class _MapOperands(Field):
    """The dimensions and then the symbols. As for `makeComposedFoldedAffineApply`, each may be a literal."""

    holds = "list of Mixed"

    part = Part.OPERAND

    def coerced(self, given: Any) -> Any:
        return mixed_list(given)

    def read(self, parts: Parts) -> Any:
        return next(iter(parts.operands.values()))

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        return [entry.value for entry in op.map_operands]


def _number(run: Execution, lane: Lane) -> Int:
    # What the source computes is poison unless it fits, and so needs no modulus.
    return _clamped(lane.bits.raw) if run.is_source else lane.bits.signed


def poisoning_overflow(run: Execution, overflow: Bool) -> Bool:
    """MLIR regroups affine arithmetic as if it never overflowed, so a target is not blamed for that."""
    overflow &= run.is_source
    if overflow.is_possible:
        ir_context().note_bound("affine maps", "overflow is poison in the source, and wraps in the target")
    return overflow


def _unknown_value(run: Execution, expression: AffineExpr, dims: Sequence[Lane], symbols: Sequence[Lane]) -> Lane:
    """Of an input, a constant or any function. Only in the source may that be poison without a poison operand."""
    operands, split = [*dims, *symbols], len(dims)
    numbers, flags = [lane.bits.raw for lane in operands], [count([lane.poison]) for lane in operands]
    key = Key("poison of", f"expression of {len(symbols)} symbols")
    poison = unknown_bool(key, expression.number, *numbers, *flags, role=Role.INTERNAL)
    poison &= ~expression.is_constant & (any_of(lane.poison for lane in operands) | run.is_source)
    other = Lane(Word.of(64, _clamped(expression.evaluate_if_not_dim(numbers[:split], numbers[split:]))), poison)
    for folding in ir_context().affine_folds:
        *inputs, result = (Folded(TRUE, lane.bits.signed, lane.poison) for lane in (*operands, other))
        folding.tie(expression, inputs[:split], inputs[split:], result, run.is_source)
    if symbols:
        other = ite(expression.is_symbol, pick(symbols, expression.dim, other), other)
    return ite(expression.is_dim, pick(dims, expression.dim, other), other)


def _evaluate(run: Execution, expression: AffineExpr, dims: Sequence[Lane], symbols: Sequence[Lane]) -> Lane:
    if not expression.is_known:
        return _unknown_value(run, expression, dims, symbols)
    if not expression.operator:
        own = dims if expression.is_dim else symbols
        return Lane(Word.of(64, expression.number)) if expression.is_constant else own[expression.dim.concrete()]
    a, b = (_evaluate(run, part, dims, symbols) for part in expression.operands)
    if expression.operator not in "+*":
        run.undefined_if(b.poison | (_number(run, b) <= 0), "a divisor is poison or not positive")
        return Lane(Word.of(64, applied(expression.operator, _number(run, a), _number(run, b).max(1))), a.poison)
    exact = applied(expression.operator, a.bits.raw, b.bits.raw)
    return Lane(Word.of(64, exact), a.poison | b.poison | poisoning_overflow(run, overflows(exact)))


def index_lane(run: Execution, entry: Mixed) -> Lane:
    literal = Lane(Word.of(64, entry.literal.value))
    if entry.operand is None:
        return literal
    lane = run[entry.operand].only
    return ite(entry.is_literal, literal, Lane(Word.of(64, lane.bits.signed), lane.poison))


def map_results(run: Execution, map_: AffineMap, operands: Sequence[Lane]) -> list[Lane]:
    """`operands` are the dimensions and then the symbols."""
    split = int(map_.num_dims)
    return [_evaluate(run, result, operands[:split], operands[split:]) for result in map_.results]


def sketch_map(draft: Draft, operands: str, results: int | None) -> None:
    """Any map, with a value for each of its inputs in the field `operands`."""
    state, fresh = ir_context(), draft.fresh
    state.note_bound("maps", f"up to {state.max_rank} inputs and results")
    inputs = fresh.choice("inputs", [*range(1, state.max_rank + 1), 0])
    symbols = fresh.choice("symbols", range(inputs + 1))
    draft.fields["map"] = fresh.affine_map("map", integer(inputs - symbols), results, symbols)
    names = [*(f"d{number}" for number in range(inputs - symbols)), *(f"s{number}" for number in range(symbols))]
    draft.fields[operands] = [fresh.value(name, INDEX) for name in names]


class _MapOp(CoreOp):
    """Gives one result of its map: the only one, the least or the greatest."""

    map_operands = _MapOperands("mapOperands", "operands")
    pick: ClassVar[Callable[[Int, Int], Int] | None] = None

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        sketch_map(draft, "map_operands", None if cls.pick else 1)

    def verify(self) -> None:
        map_ = self.map
        self.expect(
            self.map_operands.size == map_.num_dims + map_.num_symbols, "needs an operand for each input of its map"
        )
        has_some = (map_.results.size > 0) | release_in(19)
        self.expect(has_some if type(self).pick else map_.results.size == 1, "needs a map of other results")

    def execute(self, run: Execution) -> list[Tensor]:
        HAS_RESULTS.impose(self.map.results.size > 0)
        lane, *others = map_results(run, self.map, [index_lane(run, entry) for entry in self.map_operands])
        for other in others:
            extreme = type(self).pick
            assert extreme is not None
            lane = Lane(Word.of(64, extreme(_number(run, lane), _number(run, other))), lane.poison | other.poison)
        if ir_context().has_open_types:
            # A sum that fits is spared the modulus.
            bits = lane.bits
            lane = Lane(bits.like(ite(bits.fits_signed(bits.raw), _clamped(bits.raw), bits.signed)), lane.poison)
        return [Tensor.scalar(lane)]

    def print(self, printer: Printer) -> str:
        """A symbol that is a literal becomes a part of the map."""
        entries, split = list(self.map_operands), int(self.map.num_dims)
        kept = [number for number, entry in enumerate(entries[split:]) if not entry.is_literal]

        def folded(expression: AffineExpr) -> AffineExpr:
            if expression.operator:
                return evolve(expression, operands=tuple(map(folded, expression.operands)))
            if expression.kind != AffineKind.SYMBOL:
                return expression
            if (number := expression.dim.concrete()) in kept:
                return AffineExpr.of_dim(kept.index(number), AffineKind.SYMBOL)
            return AffineExpr.of_constant(int(entries[split + number].constant))

        map_ = AffineMap(self.map.num_dims, SmallVector(map(folded, self.map.results)), num_symbols=len(kept))
        return (
            f"{self.name} {map_}({printer.names(entries[:split])})[{printer.names(entries[split + n] for n in kept)}]"
        )


class ApplyOp(_MapOp):
    """The one result of a map."""

    name = "affine.apply"


class MinOp(_MapOp):
    """The least result of a map."""

    name, pick = "affine.min", Int.min


class MaxOp(_MapOp):
    """The greatest result of a map."""

    name, pick = "affine.max", Int.max


def _sum_map(terms: int) -> AffineMap:
    symbols = (AffineExpr.of_dim(number, AffineKind.SYMBOL) for number in range(terms))
    return AffineMap(Int64(0), SmallVector([reduce(lambda a, b: a.combined("+", b), symbols)]), num_symbols=terms)


def folded_sum(*terms: Mixed | Value | Int64Like) -> Mixed:
    """`makeComposedFoldedAffineApply` of a sum: a literal if all are constant and it fits, else a value."""
    entries = [mixed(term) for term in terms]
    known = sum((ite(entry.is_constant, entry.constant_or_junk.value, ZERO) for entry in entries), ZERO)
    unknowns = count(~entry.is_constant for entry in entries)
    result = mixed(Int64(_clamped(known)))
    for entry in entries:
        result = ite(entry.is_constant, result, entry)
    # After 22, a sum that overflows is left to run time.
    is_safe = (unknowns > 0) | fits_int64(known) | release_in(MAIN)
    require(is_safe, "a folded affine sum must not overflow", lambda: known, latent=True)
    folds = ((unknowns == 0) & fits_int64(known)) | ((unknowns == 1) & (known == 0))
    total: Mixed = when(folds, result, lambda: mixed(create(ApplyOp.name, _sum_map(len(entries)), entries).result))
    return total
