"""The folds and patterns of `tensor.expand_shape` and `tensor.collapse_shape`."""

from _common import no_strings
from _groups import COLLAPSE, EXPAND, dims_of, groups_of, has_one_split

from verify.api import (
    ALL_RELEASES,
    MAIN,
    UP_TO_22,
    all_of,
    fold,
    guard,
    has_as_many_elements,
    is_dynamic,
    pattern,
    release_in,
    reshape_attr,
    resize_splat,
)

COUNT_FIX = "https://github.com/llvm/llvm-project/pull/179077"
SHAPE_FIX = "https://github.com/llvm/llvm-project/pull/183785"


def define(name, inverse):
    short, other = (each.removeprefix("tensor.").removesuffix("_shape") for each in (name, inverse))

    def rule(kind, suffix, upstream, summary):
        return kind(name, name=f"tensor.{short}-{suffix}", upstream=upstream, summary=summary)

    @rule(fold, "same-type", "foldReshapeOp", f"{short}(t) to the type of t -> t")
    def same_type(op):
        return op.source if op.source.type == op.type else None

    @rule(fold, "constant", "foldReshapeOp", f"{short}(dense constant) -> a dense constant")
    def constant(op):
        source = op.source.constant
        if source is None or not source.is_dense or op.source.type == op.type:
            return None
        if name == EXPAND and not guard(
            "static-shape", op.type.has_static_shape, missing_in=UP_TO_22, report=SHAPE_FIX
        ):
            return None
        if not guard("same-count", has_as_many_elements(source.type, op.type), missing_in=UP_TO_22, report=COUNT_FIX):
            return None
        return reshape_attr(source, op.type) if no_strings(source, op) else None

    @rule(fold, other, "foldReshapeOp", f"{short}({other}(t)) to the type of t -> t")
    def round_trip(op):
        inner = op.source.defining_op(inverse)
        if inner is None or inner.source.type != op.type:
            return None
        groups = groups_of(op)
        if name == COLLAPSE and groups == groups_of(inner):
            return inner.source
        decided = op.type.shape.count(is_dynamic) < 2
        if groups == groups_of(inner):
            decided |= all_of(dims_of(op.type, group).count(is_dynamic) < 2 for group in groups)
            visible = all_of(has_one_split(dims_of(op.type, group)) for group in groups)
        else:
            visible = has_one_split(op.type.shape)
        return inner.source if decided & guard("no-zero-size", visible, missing_in=ALL_RELEASES) else None

    @rule(pattern, short, "ComposeReassociativeReshapeOps", f"{short}({short}(t)) -> {short}(t)")
    def twice(op, rewriter):
        inner = op.source.defining_op(name)
        if inner is None or len(inner.reassociation) == len(op.reassociation):
            return None
        coarse, fine = sorted((groups_of(inner), groups_of(op)), key=len)
        groups = [[axis for part in group for axis in fine[part]] for group in coarse]
        return rewriter.create(name, op.type, inner.source, groups, *[op.output_shape] if name == EXPAND else [])

    @rule(pattern, "splat-constant", "FoldReshapeWithConstant", f"{short}(splat constant) -> a splat constant")
    def splat_constant(op, rewriter):
        source = op.source.constant
        if source is None or not source.is_splat:
            return None
        if name == EXPAND and not guard(
            "static-shape", op.type.has_static_shape, missing_in=UP_TO_22, report=SHAPE_FIX
        ):
            return None
        element = op.type.element_type
        has_sign = element.is_integer & ~element.is_signless_integer
        if not guard("signless", ~(has_sign & release_in(MAIN)), missing_in=MAIN):
            return None
        return rewriter.constant(resize_splat(source, op.type)) if no_strings(source, op) else None

    @rule(pattern, "splat", "FoldReshapeWithSplat", f"{short}(splat(v)) -> splat(v)")
    def splat(op, rewriter):
        inner = op.source.defining_op("tensor.splat")
        if inner is None or not inner.type.has_static_shape:
            return None
        if name == EXPAND and not guard("static-result", op.type.has_static_shape, missing_in=ALL_RELEASES):
            return None
        return rewriter.create("tensor.splat", op.type, inner.input)

    @rule(pattern, "from-elements", "FoldReshapeWithFromElements", f"{short}(from_elements(vs)) -> from_elements(vs)")
    def from_elements(op, rewriter):
        inner = op.source.defining_op("tensor.from_elements")
        if inner is None or not op.type.has_static_shape:
            return None
        if not guard("same-count", has_as_many_elements(inner.type, op.type), missing_in=UP_TO_22, report=COUNT_FIX):
            return None
        return rewriter.create("tensor.from_elements", op.type, inner.elements)


define(EXPAND, COLLAPSE)
define(COLLAPSE, EXPAND)
