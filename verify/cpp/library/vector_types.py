"""`VectorType`, and its builder."""

from __future__ import annotations

from typing import Any

from attrs import evolve, frozen

from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector, count
from verify.cpp.api import conversions
from verify.cpp.api.classes import seen_as
from verify.cpp.api.conversions import truth
from verify.cpp.api.overloads import changed, declare
from verify.cpp.values.conditions import insist
from verify.cpp.values.cpp_types import BOOL, Category, CppType
from verify.cpp.values.integers import UINT64, Integer
from verify.cpp.values.machine import Reference
from verify.cpp.values.vectors import Run, Vector
from verify.ir.types import Type, vector_type
from verify.smt.terms.values import Bool, all_of


def scalable_dims(type_: Type) -> Vector:
    type_.restrict_nesting()
    return Vector(BOOL, head=Run(type_.dims.length, type_.scalable, is_shape=True), is_view=True)


def _flags(type_: Type) -> list[Bool]:
    flags: list[Bool] = scalable_dims(type_).listed()
    return flags


def new_vector_type(shape: SmallVector[Int64], element: Type, scalable: Vector | None = None) -> Type:
    """With no flags at all, no axis is scalable."""
    sizes, flags = list(shape), [] if scalable is None else list(map(truth, scalable.listed()))
    insist(len(flags) in (0, len(sizes)), "VectorType::get needs a flag for each axis, or none", latent=True)
    made: Type = seen_as("VectorType", vector_type(sizes, element, flags))
    return made


@frozen(eq=False)
class Builder:
    """A `VectorType::Builder`. What it holds need be legal only once it becomes a type."""

    sizes: list[Int64]
    element: Type
    flags: list[Bool]

    def type(self) -> Type:
        return new_vector_type(SmallVector(self.sizes), self.element, Vector.of(self.flags, BOOL))


BUILDER = CppType(Category.MODELLED, "VectorTypeBuilder", definition=Builder)


def _updated(own: Reference, **parts: Any) -> Reference:
    own.set(evolve(own.get(), **parts))
    return own


def _set_shape(own: Reference, shape: SmallVector[Int64], scalable: Vector | None = None) -> Reference:
    return _updated(own, sizes=list(shape), flags=[] if scalable is None else scalable.listed())


def _axis(builder: Builder, given: Integer) -> int:
    """Forks."""
    axis = given.unsigned.value
    insist(axis < len(builder.sizes), "the builder of a VectorType must have that axis", latent=True)
    return next(each for each in range(len(builder.sizes)) if each == len(builder.sizes) - 1 or axis == each)


def _drop_dim(own: Reference, given: Integer) -> Reference:
    old, axis = own.get(), _axis(own.get(), given)
    return _updated(own, sizes=old.sizes[:axis] + old.sizes[axis + 1 :], flags=old.flags[:axis] + old.flags[axis + 1 :])


def _set_dim(own: Reference, given: Integer, size: Integer) -> Reference:
    sizes, axis = own.get().sizes, _axis(own.get(), given)
    return _updated(own, sizes=[*sizes[:axis], size.int64, *sizes[axis + 1 :]])


declare(Type)(
    {
        ".getScalableDims": scalable_dims,
        ".getNumScalableDims": lambda type_: Integer(count(_flags(type_)), UINT64),
        ".allDimsScalable": lambda type_: all_of(flags := _flags(type_)) & bool(flags),
        "VectorTypeBuilder::VectorTypeBuilder": lambda t: Builder(list(t.shape), t.element_type, _flags(t)),
    }
)
declare(SmallVector, Type)({"VectorType::get": new_vector_type})
declare(SmallVector, Type, Vector)({"VectorType::get": new_vector_type})
declare(changed(Builder), SmallVector)({".setShape": _set_shape})
declare(changed(Builder), SmallVector, Vector)({".setShape": _set_shape})
declare(changed(Builder), Type)({".setElementType": lambda own, element: _updated(own, element=element)})
declare(changed(Builder), Integer)({".dropDim": _drop_dim})
declare(changed(Builder), Integer, Integer)({".setDim": _set_dim})
conversions.proxies[Builder] = Builder.type
