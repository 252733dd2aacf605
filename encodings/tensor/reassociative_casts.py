"""`tensor.expand_shape` and `tensor.collapse_shape` of a cast."""

from _common import static
from _groups import COLLAPSE, EXPAND, can_collapse, collapsed_size, dims_of, groups_of

from verify.api import (
    ALL_RELEASES,
    MAIN,
    UP_TO_22,
    SmallVector,
    all_of,
    cast_to,
    erasing_cast,
    guard,
    has_as_many_elements,
    is_dynamic,
    is_static,
    mixed,
    pattern,
    ranked_tensor_type,
    release_in,
    since,
    when,
)


@pattern(COLLAPSE, upstream="FoldCollapseOfCastOp")
def collapse_cast(op, rewriter):
    """collapse(cast(t)) -> cast(collapse(t)), if the cast only forgets sizes"""
    cast = erasing_cast(op.source)
    if cast is None:
        return None
    groups = groups_of(op)
    parts = [dims_of(cast.source.type, group) for group in groups]
    if not guard("no-overflow", all_of(map(can_collapse, parts)), missing_in=ALL_RELEASES):
        return None
    type_ = ranked_tensor_type(map(collapsed_size, parts), op.type.element_type)
    single = bool(groups) or release_in(UP_TO_22) | has_as_many_elements(cast.source.type, type_)
    if not guard("one-element", single, missing_in=MAIN):
        return None
    collapse = rewriter.insert(op.updated(source=cast.source, result_types=[type_]))
    return cast_to(op.type, collapse.result)


@pattern(EXPAND, upstream="ConvertToStaticExpandShape", releases=since(20))
def expand_cast(op, rewriter):
    """expand(cast(t)) to constant sizes -> cast(expand(cast(cast(t))) to static sizes)

    The operands of `output_shape` are taken in turn for the dynamic sizes of the result's type.
    """
    cast = erasing_cast(op.source)
    if cast is None or not guard(
        "sizes-as-typed",
        static(op.output_shape).all(lambda size, dim: is_dynamic(size) == is_dynamic(dim), op.type.shape),
        missing_in=(20, 21, 22),
        report="https://github.com/llvm/llvm-project/pull/181020",
    ):
        return None
    groups, shape, known = groups_of(op), op.type.shape, cast.source.type.shape
    operands = op.output_shape.filter(lambda size: ~size.is_literal)

    def size_of(axis, group):
        def of_operand():
            operand = operands[shape.take_front(axis).count(is_dynamic)]
            return when(is_static(known[group]) & operand.is_constant, lambda: mixed(operand.constant), operand)

        return when(is_static(shape[axis]), mixed(shape[axis]), of_operand)

    sizes = SmallVector(size_of(axis, number) for number, group in enumerate(groups) for axis in group)
    if not groups or sizes.count(lambda size: ~size.is_literal) == operands.size:
        return None
    if not guard(
        "no-negative-size", ~sizes.any(lambda size: size.is_literal & (size.static < 0)), missing_in=(20, 21, 22)
    ):
        return None
    result = ranked_tensor_type(static(sizes), op.type.element_type)
    parts = [dims_of(result, group) for group in groups]
    if not guard("no-overflow", all_of(map(can_collapse, parts)), missing_in=since(20)):
        return None
    source = ranked_tensor_type(map(collapsed_size, parts), op.type.element_type)
    expand = rewriter.create(EXPAND, result, rewriter.create("tensor.cast", source, op.source).result, groups, sizes)
    return rewriter.create("tensor.cast", op.type, expand.result)
