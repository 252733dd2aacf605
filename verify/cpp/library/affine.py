"""`AffineMap` and `AffineExpr`."""

from __future__ import annotations

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.small_vector import SmallVector
from verify.cpp.api.overloads import Range, declare
from verify.cpp.values.conditions import holds
from verify.cpp.values.cpp_types import AUTO, INT64_T
from verify.cpp.values.integers import UNSIGNED, Integer
from verify.cpp.values.machine import loaded
from verify.cpp.values.objects import Function, Opaque
from verify.cpp.values.vectors import MAX_ITEMS, Vector
from verify.ir.affine import AffineExpr, AffineKind, AffineMap, identity_map
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import Bool, all_of


def _results(map_: AffineMap) -> Vector:
    return Vector(AUTO, tuple(map_.results.entries()), is_view=True)


def _constant_results(map_: AffineMap) -> Vector:
    require(map_.is_constant, "getConstantResults needs a map of constants", latent=True)
    return Vector(INT64_T, tuple((there, Integer(each.number)) for there, each in map_.results.entries()))


def _is_projected_permutation(map_: AffineMap, allows_zeros: Bool | None = None) -> Bool:
    if allows_zeros:
        raise Unsupported("a projected permutation that may have zeros has no model")
    return map_.is_projected_permutation & (map_.num_symbols == 0)


def _map(dims: Integer, symbols: Integer, results: Vector, _: Opaque) -> AffineMap:
    size, listed = results.packed()
    if symbols.value != 0 or not all(isinstance(each, AffineExpr) for each in listed):
        raise Unsupported("a new affine map has a model only without symbols")
    fits = all_of(((size > n) & each.is_dim).implies(each.dim < dims.unsigned.value) for n, each in enumerate(listed))
    require(fits, "an affine map must have the dimensions that it uses", latent=True)
    return AffineMap(dims.unsigned, SmallVector.prefix(size, listed))


def _identity(dims: Integer) -> AffineMap:
    if (count := dims.unsigned).value.is_constant and count > MAX_ITEMS:
        raise Unsupported(f"an affine map of more than {MAX_ITEMS} dimensions has no model")
    return identity_map(count)


def _walk(expression: AffineExpr, visit: Function) -> None:
    if expression.operator or not holds(expression.kind != AffineKind.OTHER):
        raise Unsupported("the parts of a compound affine expression have no model")
    visit.call(expression)


def _composed(map_: AffineMap, values: Vector) -> Vector:
    require(values.size == map_.num_dims.value, "compose needs a value for each dimension", latent=True)
    if not holds(map_.results.all(lambda result: result.is_dim)):
        raise Unsupported("composing a map with numbers has a model only if its results are dimensions")
    return _results(map_).mapped(lambda result: loaded(values.at(result.dim, is_checked=False)), INT64_T)


declare(AffineMap, Range)({".compose": _composed})
declare(AffineExpr, Function)({".walk": _walk})
declare(AffineMap)(
    {
        ".getResults": _results,
        ".getNumResults": lambda map_: UNSIGNED.of(map_.results.length),
        ".getNumDims": lambda map_: UNSIGNED.of(map_.num_dims.value),
        ".getNumSymbols": lambda map_: UNSIGNED.of(map_.num_symbols),
        ".getNumInputs": lambda map_: UNSIGNED.of(map_.num_dims.value + map_.num_symbols),
        ".isConstant": lambda map_: map_.is_constant,
        ".isIdentity": lambda map_: AffineMap(map_.num_dims, map_.results).is_identity,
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
declare(Integer, Opaque)(
    {
        "getAffineDimExpr": lambda n, _: AffineExpr.of_dim(n.unsigned.value),
        "AffineMap::getMultiDimIdentityMap": lambda n, _: _identity(n),
    }
)
declare(Rewriter, Integer)(
    {
        ".getAffineDimExpr": lambda _, n: AffineExpr.of_dim(n.unsigned.value),
        ".getMultiDimIdentityMap": lambda _, n: _identity(n),
    }
)
declare(Integer, Integer, Range, Opaque)({"AffineMap::get": _map})
