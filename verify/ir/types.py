"""Types. One record describes scalars and all containers, so that a rule need not fork on which it has."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum

from attrs import evolve, frozen

from verify.base.context import ir_context
from verify.base.faults import require
from verify.base.int64 import DYNAMIC, INT64_MAX, Int64, Int64Like, int64, is_dynamic, is_static
from verify.base.needs import HUGE, Need
from verify.base.oddities import note_oddities
from verify.base.releases import release_in, since
from verify.base.restrictions import Restriction
from verify.base.small_vector import SmallVector, pick
from verify.base.unknowns import Unknown
from verify.ir.elements import MAX_WIDTH, Element, Family
from verify.ir.layouts import HeldLayout, Layout, OpenLayout, are_same_layouts, merged_layout, unknown_layout
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Domain, Key, Role
from verify.smt.terms.values import (
    FALSE,
    TRUE,
    Bool,
    Int,
    IntLike,
    any_of,
    forall,
    given,
    given_when_needed,
    integer,
    is_concrete,
    ite,
    product,
    unknown_bool,
    unknown_int,
)

_NO_NESTED_VECTORS = Restriction(
    "tensors", "not of vectors", "the shape and the elements of a vector that a tensor holds have no model"
)
_KNOWN_ELEMENTS = Restriction(
    "new vectors and memrefs", "not of opaque types", "which opaque types a vector or a memref can hold has no model"
)


class Container(IntEnum):
    """What holds the elements of a type."""

    SCALAR = 0
    RANKED_TENSOR = 1
    VECTOR = 2
    UNRANKED_TENSOR = 3
    RANKED_MEMREF = 4
    UNRANKED_MEMREF = 5


def _never(axis: Int) -> Bool:
    return FALSE


_NO_DIMS: SmallVector[Int64] = SmallVector()


@frozen(eq=False)
class Type(Symbolic):
    """The attributes are the model's own view. The properties are MLIR's API, with its preconditions."""

    element: Element
    container: Int = integer(Container.SCALAR)
    dims: SmallVector[Int64] = _NO_DIMS
    """Empty for a scalar and for an unranked type."""
    scalable: Callable[[Int], Bool] = _never
    encoding: Int = integer(0)
    """A tensor's encoding, or a memref's memory space. 0 is none, and other numbers are different ones."""
    name: str = ""
    may_be_nested: bool = False
    """It is the type of some container's elements. Only then can a "scalar" have the family of vectors."""
    _layout: HeldLayout = None
    """It counts only in a ranked memref."""

    @staticmethod
    def of_element(element: Element, name: str = "") -> Type:
        return Type(element, name=name, may_be_nested=True)

    @staticmethod
    def unknown_element(name: str) -> Type:
        ir_context().input_types.append(type_ := Type.of_element(Element.unknown(name)))
        return type_

    @staticmethod
    def unknown(name: str, element: Element | None, container: Int | None, max_rank: int = INT64_MAX) -> Type:
        for dimension in ("rank", "size"):
            ir_context().bounds.setdefault(dimension, "any")
        kind = container
        if kind is None:
            kind = unknown_int(Key(Unknown.CONTAINER, name), role=Role.CHOICE, low=0, high=len(Container) - 1)
        rank = unknown_int(Key(Unknown.RANK, name), role=Role.RANK, low=0, high=max_rank)
        encoding = unknown_int(Key(Unknown.ENCODING, name), role=Role.CHOICE, low=0)

        def holds(wanted: Container) -> Bool:
            return (kind.simplified() == wanted).simplified()

        def dim(axis: Int) -> Int64:
            size = unknown_int(Key(Unknown.SIZE, name), axis, role=Role.SIZE, low=0, high=INT64_MAX, domain=Domain.AXIS)
            may_be_dynamic = holds(Container.RANKED_TENSOR) | holds(Container.RANKED_MEMREF)
            dynamic = may_be_dynamic & unknown_bool(Key(Unknown.DYNAMIC, name), axis, domain=Domain.AXIS)
            size = ite(holds(Container.VECTOR), size.max(1), size)
            return Int64(ite(dynamic, integer(DYNAMIC), size).shown_as(f"dim({name})[{{}}]", axis))

        def scalable(axis: Int) -> Bool:
            return holds(Container.VECTOR) & unknown_bool(Key(Unknown.SCALABLE, name), axis, domain=Domain.AXIS)

        tensor, vector, memref = map(holds, (Container.RANKED_TENSOR, Container.VECTOR, Container.RANKED_MEMREF))
        has_legal_encoding = tensor | (kind >= Container.RANKED_MEMREF) | (encoding == 0)
        is_well_formed = (tensor | vector | memref | (rank == 0)) & has_legal_encoding
        given(is_well_formed, "only a ranked type has axes, and no scalar or vector an encoding")
        dims = SmallVector.generated(rank, dim, is_shape=True)
        layout: HeldLayout = OpenLayout.unknown(name) if memref.is_possible else None
        if layout and container is not None and container.is_constant:
            layout = unknown_layout(name, rank)
        type_ = Type(element or Element.unknown(name), kind, dims, scalable, encoding, name, layout=layout)
        given_when_needed(type_.admits_its_element)
        if is_concrete() and type_.is_memref & type_.element.has_family(Family.OPAQUE):
            # Only these have an opaque type that a counterexample can show in a memref.
            given(release_in((21, 22)))
        ir_context().input_types.append(type_)
        note_oddities(type_.oddities)
        return type_

    def oddities(self) -> dict[Need, Bool]:
        return {
            Need.EMPTY: ~self.every_axis(lambda axis: self.dims.at(axis) != 0),
            Need.HUGE: ~self.every_axis(lambda axis: self.dims.at(axis) <= HUGE),
            Need.ENCODING: self.has_encoding,
            Need.I0: self.element.width == 0,
        }

    @property
    def is_known(self) -> bool:
        """Whether it is one type, and not a stand-in for many."""
        parts = (self.container, self.element.family, self.element.width, self.dims.length)
        return all(part.is_constant for part in parts) and all(dim.value.is_constant for dim in self.dims.slots())

    @property
    def admits_its_element(self) -> Bool:
        """`isValidElementType`, of whichever container it is."""
        element = self.element
        if element.family.term.high < Family.FIRST_COMPLEX:
            return TRUE
        in_vector = element.has_family(Family.OPAQUE) & release_in(since(21))
        return element.is_number | (
            self.is_in(Container.VECTOR).implies(in_vector)
            & self.is_memref.implies(~element.has_family(Family.QUANTIZED))
            & (self.is_one_element & element.has_family(Family.VECTOR)).implies(self.may_be_nested)
        )

    def _named(self, condition: Bool, template: str, *others: Type) -> Bool:
        names = [each.name for each in (self, *others)]
        return condition.shown_as(template.format(*names)) if all(names) else condition

    def is_in(self, container: Container) -> Bool:
        if self.container.is_constant:
            return TRUE if self.container.term.param == container else FALSE
        return (self.container.simplified() == container).simplified()

    @property
    def is_one_element(self) -> Bool:
        """A scalar, or a vector in its role as an element."""
        return self.is_in(Container.SCALAR)

    @property
    def _is_nested_vector(self) -> Bool:
        return self.is_one_element & self.element.has_family(Family.VECTOR) if self.may_be_nested else FALSE

    def restrict_nesting(self) -> None:
        """Of a vector that is an element, the model knows only that it is one."""
        _NO_NESTED_VECTORS.impose(~self._is_nested_vector)

    def restrict_to_no_whole_vector(self) -> None:
        """For a type that is to be an element's. A vector whose shape the model knows cannot become one."""
        _NO_NESTED_VECTORS.impose(~self.is_in(Container.VECTOR))

    @property
    def is_scalar(self) -> Bool:
        return self.is_one_element & ~self._is_nested_vector

    @property
    def is_vector(self) -> Bool:
        return self.is_in(Container.VECTOR) | self._is_nested_vector

    @property
    def is_ranked_tensor(self) -> Bool:
        return self.is_in(Container.RANKED_TENSOR)

    @property
    def is_unranked_tensor(self) -> Bool:
        return self.is_in(Container.UNRANKED_TENSOR)

    @property
    def is_tensor(self) -> Bool:
        return self.is_ranked_tensor | self.is_unranked_tensor

    @property
    def is_ranked_memref(self) -> Bool:
        return self.is_in(Container.RANKED_MEMREF)

    @property
    def is_memref(self) -> Bool:
        if self.container.is_constant:
            return self.container >= Container.RANKED_MEMREF
        return (self.container.simplified() >= Container.RANKED_MEMREF).simplified()

    @property
    def is_unranked(self) -> Bool:
        return self.is_unranked_tensor | self.is_in(Container.UNRANKED_MEMREF)

    @property
    def is_shaped(self) -> Bool:
        return ~self.is_scalar

    @property
    def has_rank(self) -> Bool:
        return self.is_ranked_tensor | self.is_vector | self.is_ranked_memref

    @property
    def is_index(self) -> Bool:
        return self.is_one_element & self.element.has_family(Family.INDEX)

    @property
    def is_float(self) -> Bool:
        return self.is_one_element & self.element.is_float

    @property
    def is_integer(self) -> Bool:
        return self.is_one_element & self.element.is_integer_or_index & ~self.is_index

    @property
    def is_number(self) -> Bool:
        """`isIntOrIndexOrFloat`."""
        return self.is_one_element & self.element.is_number

    @property
    def is_complex(self) -> Bool:
        return self.is_one_element & self.element.is_complex

    @property
    def is_signless_integer(self) -> Bool:
        return self.is_one_element & self.element.has_family(Family.SIGNLESS)

    @property
    def is_unsigned_integer(self) -> Bool:
        return self.is_one_element & self.element.has_family(Family.UNSIGNED)

    def every_axis(self, test: Callable[[Int], Bool]) -> Bool:
        return forall(Domain.AXIS, self.dims.length, test)

    @property
    def has_static_shape(self) -> Bool:
        """False for a scalar."""
        static = self.every_axis(lambda axis: is_static(self.dims.at(axis)))
        return self._named(self.has_rank & static, "has_static_shape({})")

    @property
    def is_scalable(self) -> Bool:
        self.restrict_nesting()
        return self.has_scalable_axis

    @property
    def has_scalable_axis(self) -> Bool:
        return self._named(~self.every_axis(lambda axis: ~self.scalable(axis)), "is_scalable({})")

    @property
    def has_encoding(self) -> Bool:
        return (self.encoding != 0) & ~self.is_memref

    @property
    def possible_layout(self) -> Layout | None:
        """Of a ranked memref, unless it is known to be the identity. It forks only on whether the type is one."""
        if isinstance(held := self._layout, OpenLayout):
            held = held.of_rank(self.dims.length) if self.is_ranked_memref else None
        if held is None or held.is_stated.term is TRUE.term:
            return held
        is_stated = held.is_stated.simplified()
        return evolve(held, is_stated=is_stated) if is_stated.is_possible else None

    @property
    def layout(self) -> Layout | None:
        """The same, with a fork on whether it is the identity."""
        return self.possible_layout if (held := self.possible_layout) and held.is_stated else None

    @property
    def has_identity_layout(self) -> Bool:
        """`getLayout().isIdentity()`."""
        return layout.is_identity_map if (layout := self.possible_layout) else TRUE

    def has_same_layout(self, other: Type) -> Bool:
        """Of two types of one container and one rank. It does not fork on whether they are memrefs."""
        is_memref = self.is_ranked_memref if isinstance(other._layout, OpenLayout) else other.is_ranked_memref
        if self._layout is other._layout or not is_memref.is_possible:
            return TRUE
        if is_concrete():
            # Two open layouts that differ in their numbers may yet be spelled alike.
            return are_same_layouts(self.layout, other.layout)
        return ~is_memref | are_same_layouts(self._layout, other._layout)

    @property
    def strided_layout(self) -> Layout:
        """`getStridesAndOffset`, of a ranked memref. Forks on the rank."""
        dims = list(self.dims)
        return layout.or_identity(dims) if (layout := self.possible_layout) else Layout.identity(dims)

    @property
    def element_type(self) -> Type:
        """`getElementTypeOrSelf`."""
        self.restrict_nesting()
        return Type.of_element(self.element, self.name and f"element({self.name})")

    @property
    def width(self) -> Int64:
        """`getIntOrFloatBitWidth`."""
        claim = "getIntOrFloatBitWidth needs an integer or float type"
        require(self.is_number & ~self.is_index, claim, lambda: self)
        return Int64(self.element.width)

    @property
    def shape(self) -> SmallVector[Int64]:
        cast(ShapedType, self)
        self.restrict_nesting()
        require(self.has_rank, "getShape and getRank need a ranked type", lambda: self, latent=True)
        return SmallVector(self.dims)

    @property
    def rank(self) -> Int64:
        return self.shape.size

    @property
    def num_elements(self) -> Int64:
        require(self.has_static_shape, "getNumElements needs a static shape", lambda: self, latent=True)
        self.restrict_nesting()
        total = product(Domain.AXIS, self.dims.length, lambda axis: self.dims.at(axis).value.max(0))
        require(total <= INT64_MAX, "getNumElements must not overflow", lambda: self, latent=True)
        return Int64(total)

    def with_element_type(self, element_type: Type) -> Type:
        """The same shape and encoding, or `element_type` itself for a scalar."""
        self.restrict_nesting()
        made = evolve(self, element=element_type.element, name="", may_be_nested=element_type.may_be_nested)
        # Every container holds numbers.
        if not (~element_type.is_number).is_possible:
            return made
        is_new = ~self.is_one_element & ~(element_type.is_one_element & element_type.element.equals(self.element))
        in_vector = element_type.is_number | (element_type.is_scalar & element_type.element.is_opaque)
        elsewhere = element_type.is_scalar | element_type.is_vector | (self.is_memref & element_type.is_memref)
        claim = "clone needs an element type that its container can hold"
        is_legal = ite(self.is_vector, in_vector, elsewhere)
        require(is_new.implies(is_legal), claim, lambda: f"{element_type} in {self}", latent=True)
        _NO_NESTED_VECTORS.impose(~is_new | element_type.is_one_element)
        is_opaque = element_type.is_scalar & element_type.element.is_opaque
        _KNOWN_ELEMENTS.impose(~is_new | self.is_tensor | ~is_opaque)
        return made if not (~element_type.is_one_element).is_possible else ite(self.is_one_element, element_type, made)

    def _axes_agree(self, other: Type, agree: Callable[[Type, Type, Int], Bool]) -> Bool:
        if self.dims is other.dims and self.scalable is other.scalable:
            return ~FALSE
        a, b = sorted((self, other), key=lambda each: each.dims.length.term.high)
        return (a.dims.length == b.dims.length) & a.every_axis(lambda axis: agree(a, b, axis))

    def has_same_shape(self, other: Type) -> Bool:
        def agree(a: Type, b: Type, axis: Int) -> Bool:
            return (a.dims.at(axis) == b.dims.at(axis)) & (a.scalable(axis) == b.scalable(axis))

        same = (self.container == other.container) & self._axes_agree(other, agree)
        return self._named(same, "same_shape({}, {})", other)

    def has_compatible_shape(self, other: Type) -> Bool:
        """`verifyCompatibleShape`: both scalar, or both shaped and equal wherever both are known.

        It does not look at which axes are scalable.
        """

        def sizes_fit(a: Type, b: Type, axis: Int) -> Bool:
            return is_dynamic(a.dims.at(axis)) | is_dynamic(b.dims.at(axis)) | (a.dims.at(axis) == b.dims.at(axis))

        agree = self._axes_agree(other, sizes_fit)
        compatible = (self.is_one_element == other.is_one_element) & (~self.has_rank | ~other.has_rank | agree)
        return self._named(compatible, "compatible_shapes({}, {})", other)

    def __eq__(self, other: Type) -> Bool:  # type: ignore[override]
        if not isinstance(other, Type):
            raise TypeError(f"a type is compared with {type(other).__name__}")
        same = self.element.equals(other.element) & self.has_same_shape(other) & (self.encoding == other.encoding)
        return self._named(same & self.has_same_layout(other), "type({}) = type({})", other)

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
            may_be_nested=self.may_be_nested or other.may_be_nested,
            layout=merged_layout(condition, self._layout, other._layout),
        )

    def __str__(self) -> str:
        if self.is_one_element:
            return str(self.element)
        sizes = (
            "?x" if is_dynamic(dim) else f"[{dim}]x" if self.scalable(integer(axis)) else f"{dim}x"
            for axis, dim in enumerate(self.dims)
        )
        dims = "*x" if self.is_unranked else "".join(sizes)
        if self.is_memref:
            # A memref holds only the opaque types that ask for it, which the usual stand-in does not.
            element = "!ptr.ptr<#ptr.generic_space>" if self.element.has_family(Family.OPAQUE) else self.element
            layout = f", {self.layout}" if self.layout else ""
            return f"memref<{dims}{element}{layout}{f', {self.encoding}' if self.encoding != 0 else ''}>"
        encoding = f', "encoding{self.encoding}"' if self.has_encoding else ""
        return f"{'vector' if self.is_vector else 'tensor'}<{dims}{self.element}{encoding}>"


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
    is_legal = element_type.is_scalar | element_type.is_vector
    require(is_legal, "a tensor's element type must be a scalar or a vector", lambda: element_type, latent=True)
    element_type.restrict_to_no_whole_vector()
    encoding = integer(0) if encoding_of is None else ite(encoding_of.is_memref, integer(0), encoding_of.encoding)
    return Type(element_type.element, integer(Container.RANKED_TENSOR), dims, encoding=encoding)


def vector_type(sizes: Sequence[Int64], element_type: Type, scalable: Sequence[Bool] = ()) -> Type:
    """`VectorType::get`. `scalable` has a flag for each axis, or none."""
    dims = SmallVector[Int64](sizes)
    require(dims.all(lambda dim: dim > 0), "VectorType::get needs positive sizes", lambda: dims, latent=True)
    is_opaque = element_type.is_scalar & element_type.element.is_opaque
    claim = "a vector's element type must be an integer, an index or a float"
    require(element_type.is_number | (is_opaque & release_in(since(21))), claim, lambda: element_type, latent=True)
    if is_opaque.is_possible:
        held = (each.is_vector & each.element.equals(element_type.element) for each in ir_context().input_types)
        _KNOWN_ELEMENTS.impose(~is_opaque | any_of(held))
    return Type(element_type.element, integer(Container.VECTOR), dims, lambda axis: pick(scalable, axis, FALSE))


@frozen
class TypeClass:
    """A C++ class of types, for `isa`, `dyn_cast` and `cast`."""

    name: str
    test: Callable[[Type], Bool]


ShapedType = TypeClass("ShapedType", lambda type_: type_.is_shaped)
TensorType = TypeClass("TensorType", lambda type_: type_.is_tensor)
RankedTensorType = TypeClass("RankedTensorType", lambda type_: type_.is_ranked_tensor)
VectorType = TypeClass("VectorType", lambda type_: type_.is_vector)
BaseMemRefType = TypeClass("BaseMemRefType", lambda type_: type_.is_memref)
MemRefType = TypeClass("MemRefType", lambda type_: type_.is_ranked_memref)
ComplexType = TypeClass("ComplexType", lambda type_: type_.is_complex)
IntegerType = TypeClass("IntegerType", lambda type_: type_.is_integer)
FloatType = TypeClass("FloatType", lambda type_: type_.is_float)


def isa(cls: TypeClass, type_: Type) -> Bool:
    return cls.test(type_)


def dyn_cast(cls: TypeClass, type_: Type) -> Type | None:
    return type_ if isa(cls, type_) else None


def cast(cls: TypeClass, type_: Type) -> Type:
    # All ranked types begin their storage alike, so one passes for another.
    survives = (
        type_.has_rank if cls in (TensorType, RankedTensorType, VectorType, BaseMemRefType, MemRefType) else FALSE
    )
    require(isa(cls, type_), f"cast<{cls.name}> needs a {cls.name}", lambda: type_, latent=survives)
    return type_
