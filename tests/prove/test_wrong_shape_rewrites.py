"""Shape rules that a slip in the model would prove though they are wrong, or refute though they are right."""

import pytest
from support import first

WRONG = {
    "a new op above the bound on rank": """
@pattern("tensor.splat", max_rank=2)
def reshape_above_bound(op, rewriter):
    if op.type.rank != 2:
        return rewriter.create("tensor.splat", op.type, op.input, op.dynamic_sizes)
    empty = rewriter.create("tensor.empty", op.type.shape, op.type.element_type, op.dynamic_sizes, op.type)
    row = rewriter.constant(zero_attr(ranked_tensor_type([3], INDEX)))
    rewriter.create("tensor.reshape", ranked_tensor_type([DYNAMIC] * 3, op.type.element_type), empty.result, row)
    return empty
""",
    "a choice that another operand may depend on": """
@fold("arith.andi", max_rank=1)
def and_empty(op):
    return op.rhs if op.lhs.defining_op("tensor.empty") is not None and op.rhs.type == op.type else None
""",
    "two symbolic positions": """
@fold("tensor.insert", max_rank=1)
def picked(op):
    source = op.dest.defining_op("tensor.from_elements")
    if source is None or op.type.rank != 1 or source.elements.size < 2:
        return None
    n, x = source.elements.size, mixed(op.scalar)
    if op.scalar.type == INDEX and (x == mixed(source.elements[n - 1])) & (x != mixed(source.elements[n - 2])):
        return op.dest
    return op.dest if is_zero(op.indices[0]) and op.scalar == source.elements[0] else None
""",
    "the uses at a symbolic position": """
@fold("tensor.extract", max_rank=1)
def picked_use(op):
    source = op.tensor.defining_op("tensor.from_elements")
    if source is None or source.elements.size < 2:
        return None
    n = source.elements.size
    if source.elements[n - 1].has_one_use and not source.elements[n - 2].has_one_use:
        return source.elements[n - 1]
    return source.elements[0] if op.indices.all(is_zero) else None
""",
    "a pad that never ran": """
@pattern("tensor.cast", max_rank=1)
def hoist_pad(op, rewriter):
    pad = only_user(op, "tensor.pad")
    if pad is None or op.source.type != op.type or op.type.element_type != pad.type.element_type:
        return None
    value = pad.constant_padding_value
    if value is None or not value.dominates(op) or not pad.type.shape.all(is_dynamic):
        return None
    if not all_of(side.all(lambda a: a.is_literal & (a.static >= 0)) for side in (pad.low, pad.high)):
        return None
    return rewriter.replace(pad, rewriter.create("tensor.pad", pad.type, op.source, pad.low, pad.high, pad.body))
""",
    "a copy into index": """
@pattern("arith.index_cast", max_rank=1)
def cast_to_copy(op, rewriter):
    if not op.type.is_ranked_tensor or not op.type.has_static_shape or op.input.type.shape != op.type.shape:
        return None
    init = rewriter.create("tensor.empty", op.type.shape, op.type.element_type, (), op.type)
    return rewriter.create("linalg.copy", op.input, init.result)
""",
    "a dim of another type": """
@pattern("tensor.dim", max_rank=1)
def dim_i64(op, rewriter):
    new = rewriter.insert(op.updated(result_types=[integer_type(64)]))
    return rewriter.create("arith.index_cast", INDEX, new.result)
""",
    "a signed splat in 19": """
@pattern("linalg.fill", max_rank=1, releases=up_to(19))
def fill_to_splat(op, rewriter):
    if op.input.type != op.type.element_type or not op.type.has_static_shape:
        return None
    return rewriter.create("tensor.splat", op.type, op.input)
""",
    "equal elements from operands": """
@fold("tensor.from_elements", max_rank=1)
def equal_elements(op):
    if not op.elements.all(lambda v: v.is_constant & ~v.attribute.is_poison):
        return None
    attribute = dense_attr(op.type, op.elements)
    return poison_attr(op.type) if attribute.is_splat else attribute
""",
    "equal elements from a folder": """
@fold("arith.muli", max_rank=1)
def product_is_splat(op):
    both = elements(op.lhs, op.rhs)
    if both is None or op.lhs.type != op.type or op.rhs.type != op.type or op.overflow_flags.nsw:
        return None
    product = both.map(lambda a, b: a * b, op.type)
    if product.is_splat and not op.lhs.constant.is_splat:
        return poison_attr(op.type)
    return product
""",
}
RIGHT = {
    "a late operand as the replacement": """
@pattern("tensor.empty", max_rank=1)
def insert_nothing(op, rewriter):
    user = only_user(op, "tensor.insert_slice")
    if user is None or user.source != op.result or not user.sizes.any(is_zero):
        return None
    return rewriter.replace(user, user.dest)
""",
    "one value, early and late": """
@pattern("tensor.empty", max_rank=1)
def late_alias(op, rewriter):
    user = only_user(op, "tensor.insert")
    if user is None or user.dest != op.result or op.type.rank != 1:
        return None
    if user.indices[0].dominates(op) and not user.scalar.dominates(op) and user.scalar == user.indices[0]:
        return rewriter.replace(user, rewriter.constant(poison_attr(user.type)))
    return None
""",
    "one value used twice": """
@fold("tensor.insert_slice", max_rank=1)
def never(op):
    return op.dest if op.source == op.dest and op.dest.has_one_use else None
""",
}


@pytest.mark.parametrize("what", WRONG)
def test_a_wrong_rule_is_not_proved(what):
    assert first(WRONG[what]).verdict in ("refuted", "unknown", "unsupported")


@pytest.mark.parametrize("what", RIGHT)
def test_a_right_rule_is_not_refuted(what):
    assert first(RIGHT[what]).verdict in ("proved", "vacuous")


def test_the_scope_has_each_bound_on_a_chain():
    result = first("""
    @fold("tensor.cast")
    def rule(op):
        for at_most in (1, 3):
            list(producer_chain(op.source, "tensor.cast", "source", at_most))
        return op.updated(source=op.source)
    """)
    assert result.scope["chain"] == "up to 1 of tensor.cast / up to 3 of tensor.cast"
