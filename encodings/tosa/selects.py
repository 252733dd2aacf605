"""The folds of `tosa.select`."""

from _tosa import PULL, are_ranked, same_type

from verify.api import all_of, constant_int, fold, guard, release_in, statically_broadcastable, up_to, when

select_fold = fold("tosa.select", upstream="tosa::SelectOp::fold")


def no_broadcast(op):
    """Release 22 wants one static shape. Later ones also take the broadcasts that the types show."""
    types = [value.type for value in (op.pred, op.on_true, op.on_false)]
    alike = all_of(type_.has_static_shape & type_.has_same_shape(op.pred.type) for type_ in types)
    ranked = are_ranked(op.pred, op.on_true, op.on_false)
    shown = when(ranked, lambda: statically_broadcastable(*(type_.shape for type_ in types)), False)
    return guard("no-broadcast", when(release_in(22), alike, shown), missing_in=up_to(21), report=PULL + "165481")


def replaced_by(value, op):
    return value if no_broadcast(op) and same_type(value, op, report=PULL + "181114") else None


@select_fold
def select_same(op):
    """select(p, x, x) -> x"""
    return replaced_by(op.on_true, op) if op.on_true == op.on_false else None


@select_fold
def select_constant(op):
    """select(true, x, y) -> x, and select(false, x, y) -> y"""
    pred = constant_int(op.pred)
    if pred is None:
        return None
    return replaced_by(when(pred != 0, op.on_true, op.on_false), op)
