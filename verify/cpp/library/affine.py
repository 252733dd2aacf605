"""`AffineMap` and `AffineExpr`. What can be said in terms of these is in `affine.h`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector, pick, seq
from verify.cpp.api.overloads import Range, declare
from verify.cpp.values.conditions import holds
from verify.cpp.values.cpp_types import AUTO, INT64_T
from verify.cpp.values.integers import UNSIGNED, Integer
from verify.cpp.values.machine import loaded
from verify.cpp.values.merging import not_null, presence
from verify.cpp.values.objects import Function, Opaque, Struct
from verify.cpp.values.vectors import MAX_ITEMS, Vector
from verify.ir.affine import AffineExpr, AffineKind, AffineMap, identity_map, projection_map
from verify.ir.attributes import Attribute
from verify.model.affine_folding import Folded, folded
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import FALSE, Bool, Int, all_of, integer, ite


def _results(map_: AffineMap) -> Vector:
    return Vector(AUTO, tuple(map_.results.entries()), is_view=True)


def _constant_results(map_: AffineMap) -> Vector:
    require(map_.is_constant, "getConstantResults needs a map of constants", latent=True)
    return Vector(INT64_T, tuple((there, Integer(each.number)) for there, each in map_.results.entries()))


def _is_projected_permutation(map_: AffineMap, allows_zeros: Bool = FALSE) -> Bool:
    if allows_zeros:
        others = map_.results.filter(lambda result: ~(result.is_constant & (result.number == 0)))
        is_short = map_.results.size <= map_.num_dims
        return is_short & _is_projected_permutation(AffineMap(map_.num_dims, others, num_symbols=map_.num_symbols))
    return map_.is_projected_permutation & (map_.num_symbols == 0)


def _expressions(given: Vector) -> tuple[Int, list[AffineExpr]]:
    size, listed = given.mapped(lambda each: not_null(each, "an affine expression must not be null"), AUTO).packed()
    if not all(isinstance(each, AffineExpr) for each in listed):
        raise Unsupported("the results of an affine map must be affine expressions")
    return size, listed


def _map(dims: Integer, symbols: Integer, results: Vector, _: Opaque | None = None) -> AffineMap:
    (size, listed), count = _expressions(results), _dimension_count(symbols).value
    fits = all_of((size > n).implies(each.fits(dims.unsigned.value, count)) for n, each in enumerate(listed))
    require(fits, "an affine map must have the dimensions that it uses", latent=True)
    return AffineMap(_dimension_count(dims), SmallVector.prefix(size, listed), num_symbols=count.concrete())


def _dimension_count(dims: Integer) -> Int64:
    if (count := dims.unsigned).value.is_constant and count > MAX_ITEMS:
        raise Unsupported(f"an affine map of more than {MAX_ITEMS} dimensions has no model")
    return count


def _minor_identity(dims: Integer, results: Integer, _: Opaque) -> AffineMap:
    count, kept = _dimension_count(dims), results.unsigned
    require(kept <= count, "getMinorIdentityMap needs no more results than dimensions", latent=True)
    return projection_map(count, seq(count).take_back(kept))


def _permutation(order: Vector, _: Opaque) -> AffineMap:
    size, items = order.packed()
    dims = SmallVector.prefix(size, [each.unsigned for each in items])
    require(size > 0, "getPermutationMap needs a permutation that is not empty")
    map_ = AffineMap(Int64(size), dims.map(lambda dim: AffineExpr.of_dim(dim.value)))
    require(map_.is_projected_permutation, "getPermutationMap needs a permutation", lambda: dims, latent=True)
    return map_


def _simple(expression: AffineExpr) -> AffineExpr:
    if expression.operator or not holds(~expression.is_compound):
        raise Unsupported("the parts of a compound affine expression have no model")
    return expression


def _replaced(expression: AffineExpr, dims: Vector, symbols: Vector | None = None) -> AffineExpr:
    """An input that has no replacement stays."""
    result = _simple(expression)
    for is_it, given in ((expression.is_dim, dims), (expression.is_symbol, symbols or Vector(AUTO))):
        size, listed = _expressions(given)
        result = ite(is_it & (expression.dim < size), pick(listed, expression.dim, result), result)
    return result


def _composed(map_: AffineMap, values: Vector) -> Vector:
    require(values.size == map_.num_dims.value, "compose needs a value for each dimension", latent=True)
    if not holds(map_.results.all(lambda result: result.is_dim)):
        raise Unsupported("composing a map with numbers has a model only if its results are dimensions")
    return _results(map_).mapped(lambda result: loaded(values.at(result.dim, is_checked=False)), INT64_T)


def _as_input(constant: Any) -> Folded:
    is_present, attribute = presence(loaded(constant))
    if not isinstance(attribute, Attribute):
        return Folded(FALSE, integer(0))
    return Folded(is_present & attribute.is_integer, attribute.first.signed)


def _folded(expression: AffineExpr, dims: Integer, constants: Vector) -> Struct:
    """Whether it folds, to what, and whether it meets a divisor that makes it poison."""
    inputs: Sequence[Folded] = [_as_input(each) for each in constants.listed()]
    split = dims.value.concrete()
    is_constant, value, is_poison = folded(expression, inputs[:split], inputs[split:])
    return Struct.tuple_of(is_constant, Integer(value), is_poison)


def _uses(kind: AffineKind, expression: AffineExpr, position: Integer) -> Bool:
    return expression.uses(kind, position.unsigned.value)


_MAKERS = {
    "getAffineDimExpr": lambda n: AffineExpr.of_dim(n.unsigned.value),
    "getAffineSymbolExpr": lambda n: AffineExpr.of_dim(n.unsigned.value, AffineKind.SYMBOL),
    "getAffineConstantExpr": lambda n: AffineExpr.of_constant(n.int64.value),
}

declare(AffineMap, Range)({".compose": _composed})
declare(AffineExpr, Function)({".walk": lambda expression, visit: visit.call(_simple(expression)) and None})
declare(AffineMap)(
    {
        ".getResults": _results,
        ".getNumResults": lambda map_: UNSIGNED.of(map_.results.length),
        ".getNumDims": lambda map_: UNSIGNED.of(map_.num_dims.value),
        ".getNumSymbols": lambda map_: UNSIGNED.of(map_.num_symbols),
        ".getNumInputs": lambda map_: UNSIGNED.of(map_.num_dims.value + map_.num_symbols),
        ".isConstant": lambda map_: map_.is_constant,
        ".isIdentity": lambda map_: map_.is_identity,
        ".isProjectedPermutation": _is_projected_permutation,
        ".isPermutation": lambda map_: _is_projected_permutation(map_) & (map_.results.size == map_.num_dims),
        ".getConstantResults": _constant_results,
    }
)
declare(AffineMap, Bool)({".isProjectedPermutation": _is_projected_permutation})
declare(AffineMap, Integer)(
    {
        ".getResult": lambda map_, n: map_.results[n.unsigned],
        ".getDimPosition": lambda map_, n: UNSIGNED.of(map_.results[n.unsigned].position.value),
    }
)
declare(AffineExpr)(
    {".getPosition": lambda expr: UNSIGNED.of(expr.dim), ".getValue": lambda expr: Integer(expr.number)}
)
declare(AffineExpr, Integer)(
    {".isFunctionOfDim": partial(_uses, AffineKind.DIM), ".isFunctionOfSymbol": partial(_uses, AffineKind.SYMBOL)}
)
declare(AffineExpr, Range, Range)({".replaceDimsAndSymbols": _replaced})
declare(AffineExpr, Range)({".replaceDims": _replaced})
declare(AffineExpr, Integer, Range)({"foldedOverConstants": _folded})
for name, make in _MAKERS.items():
    declare(Integer, Opaque)({name: partial(lambda own, n, _: own(n), make)})
    declare(Rewriter, Integer)({f".{name}": partial(lambda own, _, n: own(n), make)})
declare(Integer, Opaque)({"AffineMap::getMultiDimIdentityMap": lambda n, _: identity_map(_dimension_count(n))})
declare(Rewriter, Integer)({".getMultiDimIdentityMap": lambda _, n: identity_map(_dimension_count(n))})
declare(Integer, Integer, Opaque)(
    {
        "AffineMap::getMinorIdentityMap": _minor_identity,
        "AffineMap::get": lambda dims, symbols, _: _map(dims, symbols, Vector(AUTO)),
    }
)
declare(Integer, Opaque)(
    {"AffineMap::getConstantMap": lambda n, _: AffineMap(Int64(0), SmallVector([_MAKERS["getAffineConstantExpr"](n)]))}
)
declare(Range, Opaque)({"AffineMap::getPermutationMap": _permutation})
declare(Integer, Integer, Range, Opaque)({"AffineMap::get": _map})
declare(Integer, Integer, AffineExpr)(
    {"AffineMap::get": lambda dims, symbols, result: _map(dims, symbols, Vector.of([result]))}
)
