"""`MemRefType`, its builder, and the attributes that are layouts."""

from __future__ import annotations

from functools import partial
from math import prod
from typing import Any

from attrs import evolve, frozen

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import INT64_MAX, Int64, is_dynamic, is_static
from verify.base.needs import Need
from verify.base.oddities import note_oddities
from verify.base.releases import release_in
from verify.base.small_vector import SmallVector
from verify.cpp.api import conversions
from verify.cpp.api.classes import seen_as
from verify.cpp.api.overloads import changed, declare, from_model
from verify.cpp.values.conditions import holds, relative
from verify.cpp.values.cpp_types import INT64_T, Category, CppType, vector_of
from verify.cpp.values.integers import Integer
from verify.cpp.values.machine import Reference
from verify.cpp.values.merging import nullable, presence, settled
from verify.cpp.values.objects import Braces, Encoding, Logical, Opaque, Stored, Struct
from verify.cpp.values.vectors import Vector
from verify.ir.affine import AffineMap, identity_map
from verify.ir.layouts import Layout
from verify.ir.schema import AttributeType, Sort
from verify.ir.types import Container, Type
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, integer, ite

_STRIDED = AttributeType(Sort.TEXT, "StridedLayoutAttr")
"""It holds the offset, and then the strides."""
_MAP = AttributeType(Sort.MAP, "AffineMapAttr")


def _as_memref(type_: Type) -> Type:
    if not holds(type_.is_memref):
        raise Unsupported("only a memref type has this method, so it needs a cast")
    return type_


def _layout(type_: Type) -> Stored:
    if (layout := _as_memref(type_).layout) is None:
        return Stored(_MAP, identity_map(len(type_.dims)))
    if layout.text:
        raise Unsupported("a layout that is an affine map has a model only if it is the identity")
    return Stored(_STRIDED, SmallVector(layout.numbers))


def _memory_space(type_: Type) -> Any:
    return nullable(_as_memref(type_).encoding != 0, Encoding(type_.encoding))


def _strided_attribute(_: Opaque, offset: Integer, strides: SmallVector[Int64]) -> Stored:
    is_legal = ~release_in(19) | strides.all(lambda stride: stride != 0)
    require(is_legal, "StridedLayoutAttr::get needs strides that are not 0", latent=True)
    return Stored(_STRIDED, SmallVector([offset.int64, *strides]))


def _strided(attribute: Stored) -> Layout:
    if attribute.type != _STRIDED:
        raise Unsupported(f"this method of a {attribute.type.storage} has no model")
    offset, *strides = attribute.held
    return Layout(offset, SmallVector(strides))


def _is_identity(attribute: Stored) -> Bool:
    if attribute.type.sort is not Sort.MAP:
        return _strided(attribute).is_identity_map
    return AffineMap(attribute.held.num_dims, attribute.held.results).is_identity


def _given(argument: Any) -> Any:
    """`{}` is a null handle."""
    return None if isinstance(argument, Braces) and not argument.items else argument


def _layout_of_rank(rank: Int, given: Any) -> Layout | None:
    claim = "MemRefType::get needs a layout of its rank"
    match given := settled(_given(given)):
        case None:
            return None
        case AffineMap() | Stored(type=AttributeType(sort=Sort.MAP)):
            map_ = given if isinstance(given, AffineMap) else given.held
            require(map_.num_dims.value == rank, claim, latent=True)
            if holds(map_.is_identity):
                return None
        case Stored():
            require(_strided(given).strides.length == rank, claim, latent=True)
            return _strided(given)
    raise Unsupported("a new layout has a model only if it is the identity or `strided`")


def _space_number(given: Any) -> Int:
    is_present, space = presence(_given(given))
    if space is None or (isinstance(space, Integer) and holds(space.value == 0)):
        return integer(0)
    if not isinstance(space, Encoding):
        raise Unsupported("a new memory space has no model")
    is_as_it_was = relative((space.number != 0) == is_present).term is TRUE.term
    return space.number if is_as_it_was else ite(is_present, space.number, integer(0))


def _unranked_memref_type(element: Type, space: Any) -> Type:
    is_legal = element.is_number | element.is_complex | element.is_vector | element.is_memref
    is_opaque = element.is_scalar & element.element.is_opaque
    require(is_legal | is_opaque, "a memref cannot hold this element type", lambda: element, latent=True)
    if not holds(element.is_one_element) or (not element.may_be_nested and not holds(~is_opaque)):
        raise Unsupported("a new memref of vectors, memrefs or a dialect's type has no model")
    made = Type(element.element, integer(Container.UNRANKED_MEMREF), encoding=_space_number(space))
    typed: Type = seen_as("UnrankedMemRefType", made)
    return typed


def memref_type(shape: SmallVector[Int64], element: Type, layout: Any = None, space: Any = None) -> Type:
    """`MemRefType::get`."""
    unranked, dims = _unranked_memref_type(element, space), SmallVector[Int64](shape)
    is_legal = dims.all(lambda dim: is_dynamic(dim) | (dim >= 0))
    require(is_legal, "MemRefType::get needs sizes that are not negative", lambda: dims, latent=True)
    own = _layout_of_rank(dims.length, layout)
    made: Type = seen_as(
        "MemRefType", evolve(unranked, container=integer(Container.RANKED_MEMREF), dims=dims, layout=own)
    )
    return made


@frozen(eq=False)
class MemRefBuilder:
    """`MemRefType::Builder`."""

    shape: SmallVector[Int64]
    element: Type
    layout: Any = None
    space: Any = None

    @staticmethod
    def of(type_: Type) -> MemRefBuilder:
        return MemRefBuilder(type_.dims, type_.element_type, _layout(type_), _memory_space(type_))

    def built(self) -> Type:
        return memref_type(self.shape, self.element, self.layout, self.space)


BUILDER = CppType(Category.MODELLED, "MemRefBuilder", definition=MemRefBuilder)


def reshaped_memref(type_: Type, shape: SmallVector[Int64], element: Type) -> Type:
    """`cloneWith`. It keeps the layout, which must then fit the new rank."""
    if _as_memref(type_).is_unranked:
        return memref_type(shape, element, None, _memory_space(type_))
    return evolve(MemRefBuilder.of(type_), shape=shape, element=element).built()


def _set(part: str, builder: Reference, value: Any) -> Reference:
    builder.set(evolve(builder.get(), **{part: value}))
    return builder


def _layout_as_strides(type_: Type) -> Layout:
    layout = _as_memref(type_).possible_layout
    # MLIR multiplies all the static sizes, though no stride has the first.
    total = prod((dim.value.max(1) for dim in type_.dims), start=integer(1))
    fits = (total <= INT64_MAX) | (layout is not None and layout.is_stated)
    note_oddities(lambda: {Need.HUGE: ~fits})
    require(fits, "the strides of a memref need static sizes whose product fits", latent=True)
    return type_.strided_layout


def _get_strides_and_offset(type_: Type, strides: Reference, offset: Reference) -> Logical:
    if not (layout := _layout_as_strides(type_)).is_strided:
        return Logical(FALSE.term)
    strides.set(strides.get().appended((TRUE, Integer(each.value)) for each in layout.strides))
    offset.set(Integer(layout.offset.value))
    return Logical(TRUE.term)


def _strides_and_offset(type_: Type) -> Struct:
    layout = _layout_as_strides(type_)
    require(layout.is_strided, "getStridesAndOffset needs a strided layout", latent=True)
    strides = conversions.converted(from_model(list(layout.strides)), vector_of(INT64_T))
    return Struct.tuple_of(strides, Integer(layout.offset.value))


def _has_unit_last_stride(type_: Type) -> Bool:
    layout = _layout_as_strides(type_)
    return layout.strides.back() == 1 if len(layout.strides) else TRUE & layout.is_strided


def _contiguous_trailing_dims(type_: Type) -> Int64:
    if (layout := _as_memref(type_).layout) is None:
        return type_.dims.size
    count, goes_on, step = integer(0), TRUE & layout.is_strided, integer(1)
    for dim, stride in reversed(list(zip(type_.dims, layout.strides, strict=True))):
        goes_on &= (dim == 1) | (stride.value == step)
        count += ite(goes_on, integer(1), integer(0))
        goes_on &= is_static(dim)
        step *= dim.value.max(0)
        require(goes_on.implies(step <= INT64_MAX), "int64 * must not overflow", latent=True)
    return Int64(count)


def _are_trailing_dims_contiguous(type_: Type, count: Integer) -> Bool:
    require(count.int64 <= type_.dims.size, "areTrailingDimsContiguous needs that many axes", latent=True)
    return count.int64 <= _contiguous_trailing_dims(type_)


conversions.proxies[MemRefBuilder] = MemRefBuilder.built

declare(Type)(
    {
        ".getLayout": _layout,
        ".getMemorySpace": _memory_space,
        ".getStridesAndOffset": _strides_and_offset,
        ".isStrided": lambda type_: TRUE & _layout_as_strides(type_).is_strided,
        ".isLastDimUnitStride": _has_unit_last_stride,
        ".getNumContiguousTrailingDims": _contiguous_trailing_dims,
        "MemRefBuilder::MemRefBuilder": MemRefBuilder.of,
    }
)
declare(Type, changed(Vector), Reference)({".getStridesAndOffset": _get_strides_and_offset})
declare(Type, Integer)({".areTrailingDimsContiguous": _are_trailing_dims_contiguous})
declare(Type, object)({"UnrankedMemRefType::get": _unranked_memref_type})
declare(SmallVector, Type)({"MemRefType::get": memref_type, "MemRefBuilder::MemRefBuilder": MemRefBuilder})
declare(SmallVector, Type, object)({"MemRefType::get": memref_type})
declare(SmallVector, Type, object, object)({"MemRefType::get": memref_type})
declare(changed(MemRefBuilder), SmallVector)({".setShape": partial(_set, "shape")})
declare(changed(MemRefBuilder), Type)({".setElementType": partial(_set, "element")})
declare(changed(MemRefBuilder), object)(
    {".setLayout": partial(_set, "layout"), ".setMemorySpace": partial(_set, "space")}
)
declare(Opaque, Integer, SmallVector)({"StridedLayoutAttr::get": _strided_attribute})
declare(Stored)(
    {
        ".isIdentity": _is_identity,
        ".getOffset": lambda attribute: _strided(attribute).offset,
        ".getStrides": lambda attribute: list(_strided(attribute).strides),
        ".hasStaticLayout": lambda attribute: _strided(attribute).dynamic_count == 0,
    }
)
