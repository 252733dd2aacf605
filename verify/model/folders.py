"""MLIR's shared constant folders, from `CommonFolders.h`.

A folder's functions take one element of each operand. They are checked on an arbitrary element, and must not fork:
they choose with `when`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from verify.base.callbacks import call_without_side_effects
from verify.base.errors import RuleError
from verify.base.faults import require
from verify.ir.attributes import Attribute, Form, static_count
from verify.ir.elements import Family
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.model.apint import APInt
from verify.model.dense import arbitrary_offset
from verify.semantics.tensors import unknown_shape
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Domain
from verify.smt.terms.values import (
    FALSE,
    Bool,
    BoolLike,
    Int,
    all_of,
    any_of,
    boolean,
    exists,
    given,
    integer,
    is_concrete,
    is_provable,
    ite,
    only_if,
)
from verify.smt.terms.words import Word

Compute = Callable[..., Any]
Test = Callable[..., BoolLike]


class Elements(Symbolic):
    """Constants of one shape, read side by side as `kind`: `APInt` or `APFloat`."""

    def __init__(self, *attributes: Attribute, kind: Any = APInt) -> None:
        self._attributes, self._kind = attributes, kind
        self.uniform = all_of(attribute.holds_one_element for attribute in attributes)
        # Splats are folded once, even if they have no elements.
        self._count = ite(self.uniform, integer(1), static_count(attributes[0].type))

    def _call(self, function: Compute, offset: Int) -> Any:
        items = [self._kind.of(each.lane(offset), each.type.element) for each in self._attributes]
        return call_without_side_effects(function, *items, stands_for_many=True)

    def _unchecked(self, function: Compute, offset: Int) -> Any:
        with only_if(FALSE):
            return self._call(function, offset)

    def _check(self, function: Compute, stops: bool = False) -> list[tuple[Int, Any]]:
        """Each offset at which `function` was called, with its result. With `stops`, a true one ends the loop."""
        arbitrary = arbitrary_offset()
        results: list[tuple[Int, Any]] = []
        for offset in map(integer, range(self._count.term.param)) if is_concrete() else [arbitrary]:
            # A proof checks every element. Only a counterexample needs one that the loop reaches.
            if stops and results and results[-1][1]:
                break
            with only_if(offset < self._count):
                results.append((offset, self._call(function, offset)))
        return results

    def any(self, test: Test) -> Bool:
        """Elements after the first that passes are not tested."""
        self._check(test, stops=True)
        found = exists(Domain.LANE, self._count, lambda offset: self._unchecked(test, offset))
        return (
            found if self.uniform.is_constant else ite(self.uniform, boolean(self._unchecked(test, integer(0))), found)
        )

    def last(self, test: Test) -> Bool:
        """For a flag that each element overwrites. False if there is no element."""
        self._check(test)
        return (self._count > 0) & boolean(self._unchecked(test, self._count - 1))

    def map(self, compute: Compute, type_: Type) -> Attribute:
        def checked(*elements: Any) -> Word:
            bits: Word = call_without_side_effects(compute, *elements, stands_for_many=True).bits
            fits = bits.width == type_.element.width
            require(fits, "a constant's elements need the width of its type", latent=True)
            return bits

        def lane(offset: Int) -> Word:
            # Lanes are computed when they are read, and `compute` must still be the function that it was.
            for checked_at, before in () if is_concrete() else calls:
                now = self._unchecked(compute, checked_at).bits.raw
                if now.term is not before.raw.term and not is_provable(now == before.raw):
                    raise RuleError("a function given to a constant folder reads a variable that changes afterwards")
            return Word(type_.element.width, self._unchecked(compute, offset).bits.raw)

        calls = self._check(checked)
        static = type_.is_scalar | type_.has_static_shape
        require(static, "DenseElementsAttr::get needs a static shape", lambda: type_)
        return Attribute(type_, ite(self.uniform, integer(Form.UNIFORM), Attribute.listed(type_, lane).form), lane)


def _is_listed(attribute: Attribute) -> Bool:
    return attribute.has_form(Form.UNIFORM) | attribute.has_form(Form.DENSE)


def require_sparse_zero(attributes: Sequence[Attribute]) -> None:
    """To iterate a sparse constant, MLIR first makes the zero that stands for the elements that it leaves out."""
    has_zero = all_of(~(each.is_sparse & each.type.element.has_family(Family.INDEX)) for each in attributes)
    # A build without assertions takes a width from unrelated memory, which is sure to show only when the zero is
    # the left one of two operands.
    first = attributes[0]
    is_used = first.is_sparse & (static_count(first.type) > 0) & first.first.equals(0)
    claim = "the zero of a sparse constant needs an integer type, which index is not"
    require(has_zero, claim, lambda: first.type, latent=~is_used | (len(attributes) == 1))


def _alike(a: Type, b: Type) -> Bool:
    return a.has_same_shape(b) & (a.encoding == b.encoding)


def elements(*operands: Any, kind: Any = APInt, sparse: bool = False) -> Elements | None:
    """The elements of values or attributes that are scalar, splat or dense constants of one shape.

    With `sparse`, it iterates any `ElementsAttr` as the shared folders do, and so reads sparse constants too.
    """
    if any(operand is None for operand in operands):
        return None
    attributes = [operand if isinstance(operand, Attribute) else operand.attribute for operand in operands]
    alike = all_of(_alike(each.type, attributes[0].type) for each in attributes[1:])
    if sparse:
        with only_if(alike & all_of(each.has_elements for each in attributes)):
            require_sparse_zero(attributes)
    if all_of(_is_listed(each) | (each.is_sparse & sparse) for each in attributes) & alike:
        return Elements(*attributes, kind=kind)
    return None


def first_poison(*operands: Any) -> Attribute | None:
    """The attribute of the first of some values that is `ub.poison`."""
    return next((operand.attribute for operand in operands if operand.attribute.is_poison), None)


def state_count(alike: Sequence[Value]) -> None:
    """A test of every element then covers each run-time lane, with no reasoning about axes."""
    first = alike[0].resolved()
    is_fixed = any_of(value.type.has_static_shape & ~value.type.has_scalable_axis for value in alike)
    given(is_fixed.implies(unknown_shape(first.name, first.type).count == static_count(first.type)))


def fold_constants(
    operands: Sequence[Any], compute: Compute, type_: Type | None = None, give_up: Test | None = None, kind: Any = APInt
) -> Attribute | None:
    """`constFoldUnaryOp` and `constFoldBinaryOp` on values, or `constFoldCastOp` if given a result type.

    Poison in any operand is the result, even if another is not constant. Nothing is folded if `give_up` holds of
    some element.
    """
    if (poison := first_poison(*operands)) is not None:
        return poison
    found = elements(*operands, kind=kind, sparse=True)
    if found is None:
        return None
    # Only a memref can be cast to a dynamic shape. The folder tests for that where it has a splat, and nowhere else.
    if type_ is not None and type_.is_memref & ~type_.has_static_shape & found.uniform:
        return None
    if give_up is not None:
        state_count(operands)
        if found.any(give_up):
            return None
    return found.map(compute, operands[0].type if type_ is None else type_)
