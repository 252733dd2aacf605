"""Types. One record describes scalars, vectors and tensors, so that a rule need not fork on which it has."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import IntEnum

from attrs import evolve, frozen

from verify.ir.context import ir_context
from verify.ir.faults import require
from verify.ir.int64 import DYNAMIC, INT64_MAX, Int64, Int64Like, int64, is_dynamic, is_static
from verify.ir.small_vector import SmallVector
from verify.smt.softfloat import FORMATS
from verify.smt.symbolic import Symbolic
from verify.smt.symbols import Domain, Role
from verify.smt.values import (
    FALSE,
    Bool,
    Int,
    IntLike,
    all_of,
    forall,
    given,
    integer,
    ite,
    product,
    unknown_bool,
    unknown_int,
)

MAX_WIDTH = (1 << 24) - 1


class Family(IntEnum):
    """The sorts of element type. The float formats follow, in the order of `FORMATS`."""

    SIGNLESS = 0
    INDEX = 1
    SIGNED = 2
    UNSIGNED = 3
    FIRST_FLOAT = 4


class Container(IntEnum):
    SCALAR = 0
    RANKED_TENSOR = 1
    VECTOR = 2
    UNRANKED_TENSOR = 3


@frozen(eq=False)
class Element(Symbolic):
    """An element type. `index` counts as 64 bits wide."""

    family: Int
    width: Int

    @staticmethod
    def unknown(name: str) -> Element:
        ir_context().bounds.setdefault("width", "any")
        last = Family.FIRST_FLOAT + len(FORMATS) - 1
        family = unknown_int(f"family({name})", role=Role.CHOICE, low=0, high=last)
        width = unknown_int(f"width({name})", role=Role.WIDTH, low=0, high=MAX_WIDTH)
        fixed = {Family.INDEX: 64} | {Family.FIRST_FLOAT + i: form.width for i, form in enumerate(FORMATS)}
        given(all_of((family == code).implies(width == bits) for code, bits in fixed.items()))
        return Element(family, width)

    def has_family(self, family: Family) -> Bool:
        return (self.family == family).shown_as(f"{{}} = {family.name.lower()}", self.family)

    @property
    def is_float(self) -> Bool:
        return (self.family >= Family.FIRST_FLOAT).shown_as("{} is a float", self.family)

    @property
    def has_sign(self) -> Bool:
        return self.has_family(Family.SIGNED) | self.has_family(Family.UNSIGNED)

    @property
    def float_format(self) -> Int:
        return self.family - Family.FIRST_FLOAT

    def equals(self, other: Element) -> Bool:
        return (self.family == other.family) & (self.width == other.width)

    def merge(self, condition: Bool, other: Element) -> Element:
        return Element(ite(condition, self.family, other.family), ite(condition, self.width, other.width))

    def __str__(self) -> str:
        family = self.family.concrete()
        if family >= Family.FIRST_FLOAT:
            return FORMATS[family - Family.FIRST_FLOAT].name
        prefix = {Family.SIGNLESS: "i", Family.SIGNED: "si", Family.UNSIGNED: "ui"}.get(Family(family))
        return f"{prefix}{self.width}" if prefix else "index"


def _never(axis: Int) -> Bool:
    return FALSE


_NO_DIMS: SmallVector[Int64] = SmallVector()


@frozen(eq=False)
class Type(Symbolic):
    """The attributes are the model's own view. The properties are MLIR's API, with its preconditions."""

    element: Element
    container: Int = integer(Container.SCALAR)
    dims: SmallVector[Int64] = _NO_DIMS
    """Empty for a scalar and for an unranked tensor."""
    scalable: Callable[[Int], Bool] = _never
    encoding: Int = integer(0)
    """0 for none. Other numbers stand for different attributes."""
    name: str = ""

    @staticmethod
    def unknown(name: str, element: Element | None, container: Int | None, max_rank: int = INT64_MAX) -> Type:
        for dimension in ("rank", "size"):
            ir_context().bounds.setdefault(dimension, "any")
        kind = container
        if kind is None:
            kind = unknown_int(f"container({name})", role=Role.CHOICE, low=0, high=len(Container) - 1)
        rank = unknown_int(f"rank({name})", role=Role.RANK, low=0, high=max_rank)
        encoding = unknown_int(f"encoding({name})", role=Role.CHOICE, low=0)

        def holds(wanted: Container) -> Bool:
            return (kind.simplified() == wanted).simplified()

        def dim(axis: Int) -> Int64:
            size = unknown_int(f"size({name})", axis, role=Role.SIZE, low=0, high=INT64_MAX, domain=Domain.AXIS)
            dynamic = holds(Container.RANKED_TENSOR) & unknown_bool(f"dynamic({name})", axis, domain=Domain.AXIS)
            size = ite(holds(Container.VECTOR), size.max(1), size)
            return Int64(ite(dynamic, integer(DYNAMIC), size).shown_as(f"dim({name})[{{}}]", axis))

        def scalable(axis: Int) -> Bool:
            return holds(Container.VECTOR) & unknown_bool(f"scalable({name})", axis, domain=Domain.AXIS)

        given(
            (holds(Container.RANKED_TENSOR) | holds(Container.VECTOR) | (rank == 0))
            & (holds(Container.RANKED_TENSOR) | (encoding == 0))
        )
        dims = SmallVector.generated(rank, dim, is_shape=True)
        return Type(element or Element.unknown(name), kind, dims, scalable, encoding, name)

    def _named(self, condition: Bool, template: str, *others: Type) -> Bool:
        names = [each.name for each in (self, *others)]
        return condition.shown_as(template.format(*names)) if all(names) else condition

    def _is(self, container: Container) -> Bool:
        test = self.container.simplified() == container
        return self._named(test, f"container({{}}) = {container.name.lower()}").simplified()

    @property
    def is_scalar(self) -> Bool:
        return self._is(Container.SCALAR)

    @property
    def is_vector(self) -> Bool:
        return self._is(Container.VECTOR)

    @property
    def is_ranked_tensor(self) -> Bool:
        return self._is(Container.RANKED_TENSOR)

    @property
    def is_unranked_tensor(self) -> Bool:
        return self._is(Container.UNRANKED_TENSOR)

    @property
    def is_tensor(self) -> Bool:
        return self.is_ranked_tensor | self.is_unranked_tensor

    @property
    def is_shaped(self) -> Bool:
        return ~self.is_scalar

    @property
    def has_rank(self) -> Bool:
        return self.is_ranked_tensor | self.is_vector

    @property
    def is_index(self) -> Bool:
        return self.is_scalar & self.element.has_family(Family.INDEX)

    @property
    def is_float(self) -> Bool:
        return self.is_scalar & self.element.is_float

    @property
    def is_integer(self) -> Bool:
        return self.is_scalar & ~self.is_index & ~self.is_float

    @property
    def is_signless_integer(self) -> Bool:
        return self.is_scalar & self.element.has_family(Family.SIGNLESS)

    @property
    def is_unsigned_integer(self) -> Bool:
        return self.is_scalar & self.element.has_family(Family.UNSIGNED)

    def every_axis(self, test: Callable[[Int], Bool]) -> Bool:
        return forall(Domain.AXIS, self.dims.length, test)

    @property
    def has_static_shape(self) -> Bool:
        """False for a scalar."""
        static = self.every_axis(lambda axis: is_static(self.dims.at(axis)))
        return self._named(self.has_rank & static, "has_static_shape({})")

    @property
    def is_scalable(self) -> Bool:
        return ~self.every_axis(lambda axis: ~self.scalable(axis))

    @property
    def has_encoding(self) -> Bool:
        return self.encoding != 0

    @property
    def element_type(self) -> Type:
        """`getElementTypeOrSelf`."""
        return Type(self.element, name=self.name and f"element({self.name})")

    @property
    def width(self) -> Int64:
        """`getIntOrFloatBitWidth`."""
        claim = "getIntOrFloatBitWidth needs an integer or float type"
        require(self.is_scalar & ~self.is_index, claim, lambda: self)
        return Int64(self.element.width)

    @property
    def shape(self) -> SmallVector[Int64]:
        cast(ShapedType, self)
        require(self.has_rank, "getShape and getRank need a ranked type", lambda: self, latent=True)
        return SmallVector(self.dims)

    @property
    def rank(self) -> Int64:
        return self.shape.size

    @property
    def num_elements(self) -> Int64:
        require(self.has_static_shape, "getNumElements needs a static shape", lambda: self, latent=True)
        total = product(Domain.AXIS, self.dims.length, lambda axis: self.dims.at(axis).value.max(0))
        require(total <= INT64_MAX, "getNumElements must not overflow", lambda: self, latent=True)
        return Int64(total)

    def with_element_type(self, element_type: Type) -> Type:
        """The same shape and encoding, or `element_type` itself for a scalar."""
        return evolve(self, element=element_type.element, name="")

    def _axes_agree(self, other: Type, agree: Callable[[Int64, Int64], Bool]) -> Bool:
        if self.dims is other.dims and self.scalable is other.scalable:
            return ~FALSE
        a, b = sorted((self, other), key=lambda each: each.dims.length.term.high)
        return (a.dims.length == b.dims.length) & a.every_axis(
            lambda axis: agree(a.dims.at(axis), b.dims.at(axis)) & (a.scalable(axis) == b.scalable(axis))
        )

    def has_same_shape(self, other: Type) -> Bool:
        same = (self.container == other.container) & self._axes_agree(other, lambda a, b: a == b)
        return self._named(same, "same_shape({}, {})", other)

    def has_compatible_shape(self, other: Type) -> Bool:
        """`verifyCompatibleShape`: both scalar, or both shaped and equal wherever both are known."""
        agree = self._axes_agree(other, lambda a, b: is_dynamic(a) | is_dynamic(b) | (a == b))
        compatible = (self.is_scalar == other.is_scalar) & (~self.has_rank | ~other.has_rank | agree)
        return self._named(compatible, "compatible_shapes({}, {})", other)

    def __eq__(self, other: Type) -> Bool:  # type: ignore[override]
        if not isinstance(other, Type):
            raise TypeError(f"a type is compared with {type(other).__name__}")
        same = self.element.equals(other.element) & self.has_same_shape(other) & (self.encoding == other.encoding)
        return self._named(same, "type({}) = type({})", other)

    def __ne__(self, other: Type) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __hash__ = None  # type: ignore[assignment]

    def merge(self, condition: Bool, other: Type) -> Type:
        return Type(
            ite(condition, self.element, other.element),
            ite(condition, self.container, other.container),
            ite(condition, self.dims, other.dims),
            lambda axis: ite(condition, self.scalable(axis), other.scalable(axis)),
            ite(condition, self.encoding, other.encoding),
        )

    def __str__(self) -> str:
        if self.is_scalar:
            return str(self.element)
        if self.is_unranked_tensor:
            return f"tensor<*x{self.element}>"
        dims = (
            "?x" if is_dynamic(dim) else f"[{dim}]x" if self.scalable(integer(axis)) else f"{dim}x"
            for axis, dim in enumerate(self.dims)
        )
        encoding = f', "encoding{self.encoding}"' if self.has_encoding else ""
        return f"{'vector' if self.is_vector else 'tensor'}<{''.join(dims)}{self.element}{encoding}>"


def _scalar(family: int, width: IntLike, name: str = "") -> Type:
    return Type(Element(integer(family), integer(width)), name=name)


INDEX = _scalar(Family.INDEX, 64, "index")
I1 = _scalar(Family.SIGNLESS, 1, "i1")


def integer_type(width: Int64Like) -> Type:
    """`IntegerType::get`, signless."""
    bits = int64(width).value
    require(bits.indexes(MAX_WIDTH + 1), "IntegerType::get needs a legal width", lambda: bits, latent=True)
    return _scalar(Family.SIGNLESS, bits)


def ranked_tensor_type(shape: Iterable[Int64Like], element_type: Type, encoding_of: Type | None = None) -> Type:
    """`RankedTensorType::get`, with the encoding of another type if one is given."""
    dims = SmallVector[Int64](shape)
    legal = dims.all(lambda dim: is_dynamic(dim) | (dim >= 0))
    require(legal, "RankedTensorType::get needs sizes that are not negative", lambda: dims)
    require(element_type.is_scalar, "a tensor's element type must be scalar", lambda: element_type, latent=True)
    encoding = integer(0) if encoding_of is None else encoding_of.encoding
    return Type(element_type.element, integer(Container.RANKED_TENSOR), dims, encoding=encoding)


@frozen
class TypeClass:
    """A C++ class of types, for `isa`, `dyn_cast` and `cast`."""

    name: str
    test: Callable[[Type], Bool]


ShapedType = TypeClass("ShapedType", lambda type_: type_.is_shaped)
TensorType = TypeClass("TensorType", lambda type_: type_.is_tensor)
RankedTensorType = TypeClass("RankedTensorType", lambda type_: type_.is_ranked_tensor)
VectorType = TypeClass("VectorType", lambda type_: type_.is_vector)
IntegerType = TypeClass("IntegerType", lambda type_: type_.is_integer)
FloatType = TypeClass("FloatType", lambda type_: type_.is_float)


def isa(cls: TypeClass, type_: Type) -> Bool:
    return cls.test(type_)


def dyn_cast(cls: TypeClass, type_: Type) -> Type | None:
    return type_ if isa(cls, type_) else None


def cast(cls: TypeClass, type_: Type) -> Type:
    # Vectors and ranked tensors lay out their storage alike, so one passes for the other.
    survives = type_.has_rank if cls in (TensorType, RankedTensorType, VectorType) else FALSE
    require(isa(cls, type_), f"cast<{cls.name}> needs a {cls.name}", lambda: type_, latent=survives)
    return type_
