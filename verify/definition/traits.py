"""What the traits of MLIR verify, and the relations of ODS between types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations

from verify.asm.literals import joined
from verify.base.context import Verifying, ir_context
from verify.base.needs import Need
from verify.base.oddities import note_oddities
from verify.definition.broadcasting import admits_broadcast, broadcast_dims
from verify.ir.schema import Relation, Tie
from verify.ir.ssa import Operation
from verify.ir.types import I1, Type
from verify.smt.terms.values import Bool, all_of, any_of, only_if

Types = Sequence[Type]


def _is_mappable(type_: Type) -> Bool:
    return ~type_.is_one_element & ~type_.is_memref


def _distinct(types: Types) -> list[Type]:
    return list({id(type_): type_ for type_ in types}.values())


def expect_one_type(op: Operation, types: Types, whose: str = "its operands") -> None:
    same = all_of(type_ == types[0] for type_ in _distinct(types)[1:])
    op.expect(same, f"needs one type for {whose}", lambda: joined(types))


def expect_one_element_type(op: Operation, types: Types) -> None:
    same = all_of(type_.element.equals(types[0].element) for type_ in types[1:])
    op.expect(same, "needs one element type", lambda: joined(types))


def expect_one_rank(op: Operation, types: Types) -> None:
    pairs = combinations(_distinct(types), 2)
    same = all_of((a.has_rank & b.has_rank).implies(a.dims.length == b.dims.length) for a, b in pairs)
    op.expect(same, "needs one rank", lambda: joined(types))


def _expect_compatible_pair(op: Operation, a: Type, b: Type) -> None:
    op.expect(a.has_compatible_shape(b).simplified(), "needs compatible shapes", lambda: f"{a} and {b}")
    if ir_context().verifying is Verifying.SOURCE:
        note_oddities(lambda: {Need.MIXED_SHAPES: a.is_shaped & b.is_shaped & ~a.has_same_shape(b)})


def _expect_compatible_shapes(op: Operation, types: Types) -> None:
    """`verifyCompatibleShapes`. All of the types or none must be scalable, though not along the same axes."""
    for a, b in combinations(_distinct(types), 2):
        _expect_compatible_pair(op, a, b)
        is_alike = a.has_scalable_axis == b.has_scalable_axis
        op.expect(is_alike.simplified(), "needs vectors that are all scalable, or none", lambda: f"{a} and {b}")


def _expect_equal_shapes(op: Operation, types: Types) -> None:
    first = types[0]
    for other in _distinct(types)[1:]:
        same = first.every_axis(lambda axis: first.dims.at(axis) == other.dims.at(axis))
        op.expect((first.dims.length == other.dims.length) & same, "needs one shape", lambda: f"{first} and {other}")


def _same_operands_and_result_type(op: Operation, operands: Types, results: Types) -> None:
    """Each shape need only be compatible with the first result's."""
    op.expect(bool(operands and results), "needs an operand and a result")
    first, *others = _distinct([*results, *operands])
    for other in others:
        expect_one_element_type(op, [first, other])
        _expect_compatible_pair(op, first, other)
        same_encoding = first.has_encoding.implies(other.encoding == first.encoding)
        op.expect(same_encoding, "needs operands with the result's encoding", lambda: f"{other} and {first}")


def _elementwise(op: Operation, operands: Types, results: Types) -> None:
    types = _distinct([*results, *operands])
    if all(type_.container.term is types[0].container.term for type_ in types) and operands and results:
        with only_if(_is_mappable(types[0])):
            _expect_compatible_shapes(op, types)
        return
    takes, gives = (any_of(map(_is_mappable, own)) for own in (operands, results))
    op.expect(gives.implies(takes), "needs a shaped operand for a shaped result", lambda: joined(results))
    op.expect(
        takes.implies(all_of(map(_is_mappable, results)) & bool(results)), "needs shaped results for a shaped operand"
    )
    for a, b in combinations(types, 2):
        with only_if(_is_mappable(a) & _is_mappable(b)):
            op.expect(a.container == b.container, "needs one kind of container", lambda: f"{a} and {b}")
            _expect_compatible_shapes(op, [a, b])


def expect_broadcast(op: Operation, operands: Types, results: Types) -> None:
    types = (*operands, *results)
    op.expect(
        ~(any_of(each.is_tensor for each in types) & any_of(each.is_vector for each in types)),
        "needs tensors or vectors, not both",
    )
    for result in results if operands else ():
        for operand in operands:
            enough = ~result.has_rank | (result.dims.length >= operand.dims.length)
            op.expect(enough, "needs a result of at least its operands' rank", lambda: result)
        op.expect(broadcast_dims(operands)[0], "needs operands that broadcast", lambda: joined(operands))
        op.expect(admits_broadcast(result, operands), "needs a result of the broadcast shape", lambda: result)


def _of_all(test: Callable[[Operation, Types], None], op: Operation, operands: Types, results: Types) -> None:
    op.expect(bool(operands and results), "needs an operand and a result")
    test(op, [*results, *operands])


def _of_operands(test: Callable[[Operation, Types], None], op: Operation, operands: Types, results: Types) -> None:
    op.expect(bool(operands) or test is expect_one_type, "needs an operand")
    test(op, operands)


TRAITS: Mapping[str, Callable[[Operation, Types, Types], None]] = {
    "SameOperandsAndResultType": _same_operands_and_result_type,
    "SameTypeOperands": partial(_of_operands, expect_one_type),
    "SameOperandsAndResultElementType": partial(_of_all, expect_one_element_type),
    "SameOperandsElementType": partial(_of_operands, expect_one_element_type),
    "SameOperandsAndResultRank": partial(_of_all, expect_one_rank),
    "SameOperandsAndResultShape": partial(_of_all, _expect_compatible_shapes),
    "SameOperandsShape": partial(_of_operands, _expect_compatible_shapes),
    "Elementwise": _elementwise,
    "ResultsBroadcastableShape": expect_broadcast,
}
"""Each is given the types of the operands, and those of the results."""

UNCHECKED_TRAITS = frozenset(
    """AlwaysSpeculatableImplTrait AttrSizedOperandSegments ConstantLike FirstAttrDerivedResultType InferTypeOpAdaptor
    IsCommutative IsIdempotent IsInvolution MemRefsNormalizable SameVariadicOperandSize SameVariadicResultSize
    Scalarizable Tensorizable Vectorizable""".split()  # noqa: SIM905
)
"""They ask nothing of an op that is not checked with its signature."""


def expect_relation(op: Operation, relation: Relation, types: Types) -> None:
    match relation.tie, types:
        case Tie.ELEMENT_OF, [whole, part]:
            op.expect(part == whole.element_type, "needs a scalar of the element type", lambda: f"{part} for {whole}")
        case Tie.PART_OF, [whole, part]:
            is_part = whole.element.is_complex_float & part.is_scalar & part.element.equals(whole.element.part)
            op.expect(is_part, "needs a float of the type of the parts", lambda: f"{part} for {whole}")
        case Tie.I1_LIKE, [like, result]:
            op.expect(result == like.with_element_type(I1), "needs a result of i1 in its operands' shape")
        case Tie.EQUAL, [_, _, *_]:
            expect_one_type(op, types, f"its {' and '.join(relation.members)}")
        case tie, [_, _, *_]:
            _TESTS[tie](op, types)


_TESTS = {
    Tie.SAME_ELEMENT: expect_one_element_type,
    Tie.SAME_SHAPE: _expect_equal_shapes,
    Tie.SAME_RANK: expect_one_rank,
}
