"""Makes ops: `create` runs the op's own `build`, and `createOrFold` its own `fold`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.cpp.api import building, overloads
from verify.cpp.api.conversions import truth
from verify.cpp.api.edits import edits
from verify.cpp.api.ir_handles import Adaptor, OperationState
from verify.cpp.api.operands import all_operands
from verify.cpp.api.overloads import declare
from verify.cpp.api.producers import TYPED_CONSTANT_OPS, Unmodelled
from verify.cpp.language.calls import session
from verify.cpp.language.functions import Candidate, best, candidate, definition_of, invoke
from verify.cpp.language.op_members import defined_outside, generated_class, op_members
from verify.cpp.language.scopes import Frame
from verify.cpp.library.regions import create_terminator
from verify.cpp.library.rewriter import replace_op, require_attached
from verify.cpp.values.conditions import insist
from verify.cpp.values.cpp_types import FOLD_RESULT, TEXT, TYPE, CppType, vector_of
from verify.cpp.values.integers import Integer
from verify.cpp.values.machine import Cell
from verify.cpp.values.merging import not_null, settled
from verify.cpp.values.objects import FoldResult, Opaque
from verify.cpp.values.vectors import Vector
from verify.definition.op import Op
from verify.ir.attributes import Attribute, poison_attr
from verify.ir.schema import SEGMENT_SIZES
from verify.ir.ssa import Operation, Value, without_meaning
from verify.ir.types import INDEX, Type, integer_type
from verify.model.attribute_builders import integer_attr
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import FALSE, context


def _definition(cls: CppType) -> type[Op]:
    if isinstance(cls.definition, Unmodelled):
        raise without_meaning(cls.definition.name)
    if not isinstance(cls.definition, type):
        raise Unsupported(f"{cls} has no model")
    definition: type[Op] = cls.definition
    return definition


def _inferred_types(function: Candidate, op: Operation) -> list[Type]:
    types = Cell(Vector(TYPE), vector_of(TYPE), "inferredReturnTypes")
    succeeded = invoke(function, None, [Opaque.CONTEXT, Opaque.LOCATION, op, types])
    insist(truth(succeeded), f"a builder that infers the types of {op.name} must be able to")
    return building.types_in(types)


def _own_inference(cls: CppType) -> Callable[[Operation], list[Type]] | None:
    """Only the form of `inferReturnTypes` that takes an adaptor is run."""
    found = defined_outside(session().program, cls, "inferReturnTypes") if _definition(cls).takes_its_types() else []
    functions = [each for each in (candidate(*own) for own in found) if each and len(each.parameters) == 4]
    return partial(_inferred_types, functions[0]) if len(functions) == 1 else None


def _build(classes: tuple[CppType, ...], builder: Rewriter, state: OperationState, *arguments: Any) -> None:
    cls = classes[0]
    function = best(op_members(session().program, cls, "build"), None, [builder, state, *arguments])
    if function is not None and (cls.name not in TYPED_CONSTANT_OPS or definition_of(function) is not None):
        invoke(function, None, [builder, state, *arguments])
        return
    if cls.name in TYPED_CONSTANT_OPS:
        arguments = (overloads.call(f"{cls.name}::build", arguments),)
    state.inference = _own_inference(cls)
    if not building.build_by_default(state, arguments):
        raise Unsupported(f"this builder of {_definition(cls).name} has no model")


def create(classes: tuple[CppType, ...], builder: Rewriter, _: Opaque, *arguments: Any) -> Any:
    require_attached(builder)
    if (cls := classes[0]).name.endswith("::YieldOp") and not isinstance(cls.definition, type):
        return create_terminator(*arguments)
    state = OperationState(_definition(cls), context())
    _build(classes, builder, state, *arguments)
    op = building.created(state)
    if cls.name in TYPED_CONSTANT_OPS:
        # `create` casts the op that it has built to that class, and gives null if that fails.
        require(TYPED_CONSTANT_OPS[cls.name](op.type), f"{cls.name[7:]} needs a type of its own kind", lambda: op.type)
    return op


def run_fold(fold: Candidate, op: Operation, caller: Frame | None = None) -> list[FoldResult] | None:
    """One for each result, or none if it has changed the op in place. None if it has failed."""
    own, results = edits(), Cell(Vector(FOLD_RESULT), vector_of(FOLD_RESULT), "results")
    outer, own.is_fold = own.is_fold, True
    try:
        returned = invoke(fold, op, [Adaptor.of(op), results][: len(fold.parameters)], caller)
    finally:
        own.is_fold = outer
    own.refuse_spare_values()
    if len(fold.parameters) > 1:
        return (
            [not_null(each, "a fold must not give a null result") for each in results.get().listed()]
            if truth(returned)
            else None
        )
    if (result := settled(returned)) is None:
        return None
    return [] if result.is_value and result.value.resolved() is op.result else [result]


def _own_fold(cls: CppType, op: Op) -> Candidate | None:
    program = session().program
    if found := defined_outside(program, cls, "fold"):
        return candidate(*found[0])
    if (generated := generated_class(program, cls)) is None or generated.declares("hasFolder"):
        ir_context().note_bound("createOrFold", f"taken not to fold {op.name}, whose source was not found")
        edits().unfolded.append(op)
    return None


def _without_repetition(op: Op) -> Value | None:
    """`f(x, x)` is `x` and `f(f(x))` is `f(x)` if `f` is idempotent. The latter is `x` if it is an involution."""
    if not op.has_trait("IsIdempotent") | op.has_trait("IsInvolution"):
        return None
    first: Value
    first, *others = all_operands(op).listed()
    if others:
        return first if first == others[0] else None
    if (inner := first.defining_op(op.name)) is None:
        return None
    innermost: Value = all_operands(inner).listed()[0]
    return innermost if op.has_trait("IsInvolution") else first


def trait_folds(op: Op) -> Value | None:
    """They run if the op's own fold has not replaced it."""
    if (repeated := _without_repetition(op)) is not None:
        return repeated
    if "CastOpInterface" in op.schema().interfaces:
        source: Value = all_operands(op).listed()[0]
        return source if source.type == op.type else None
    operands = all_operands(op).listed() if op.has_trait("IsCommutative") else []
    # Of two operands, the order is no change that a comparison with the compiler sees.
    if edits().is_new(op) or len(operands) > 2:
        constants_last = sorted(operands, key=lambda value: bool(value.is_constant))
        if any(old is not new for old, new in zip(operands, constants_last, strict=True)):
            overloads.call(".setOperands", [op, Vector.of(constants_last)])
    return None


def _materialised(op: Operation, attribute: Any) -> Value | None:
    if not isinstance(attribute, Attribute):
        raise Unsupported("a fold that gives an attribute which is no constant has no model")
    attribute = poison_attr(op.type) if attribute.is_poison else attribute
    if not op.can_materialize(attribute) & (attribute.type == op.type):
        return None
    made = op.materialize(attribute, op.type)
    edits().before.pop()
    return edits().insert(made).result


def _create_or_fold(classes: tuple[CppType, ...], builder: Rewriter, location: Opaque, *arguments: Any) -> Value:
    op: Op = create(classes, builder, location, *arguments)
    if len(op.results) != 1:
        raise Unsupported("createOrFold has a model for an op of one result")
    fold = None if op.is_constant_like else _own_fold(classes[0], op)
    if entries := fold and run_fold(fold, op):
        value = entries[0].value if entries[0].is_value else _materialised(op, entries[0].attribute)
    else:
        value = trait_folds(op)
    if value is None:
        return op.result
    op.exists = FALSE
    return value


def _replace_with_new(classes: tuple[CppType, ...], builder: Rewriter, old: Operation, *arguments: Any) -> Any:
    edits().current(old)
    replace_op(old, new := create(classes, builder, Opaque.LOCATION, *arguments))
    return new


def _attribute_names(classes: tuple[CppType, ...]) -> Vector:
    schema = _definition(classes[0]).schema()
    return Vector.of(
        (f'"{name}"' for name in (*schema.attributes, *[SEGMENT_SIZES] * schema.has_segment_sizes)), TEXT, True
    )


def _typed_constant(type_: Type, number: Integer) -> Attribute:
    return integer_attr(type_, number.int64)


declare(tuple, Rewriter, Opaque, ...)({".create<> Op::create<>": create, ".createOrFold<>": _create_or_fold})
declare(tuple, Rewriter, Operation, ...)({".replaceOpWithNewOp<>": _replace_with_new})
declare(tuple, Rewriter, OperationState, ...)({"Op::build<>": _build})
declare(tuple)({"Op::getAttributeNames<>": _attribute_names})
# For where the source of arith is not at hand.
declare(Integer)({"arith::ConstantIndexOp::build": lambda number: _typed_constant(INDEX, number)})
declare(Integer, Integer)(
    {"arith::ConstantIntOp::build": lambda n, width: _typed_constant(integer_type(width.unsigned), n)}
)
declare(Type, Integer)({"arith::ConstantIntOp::build": _typed_constant})
