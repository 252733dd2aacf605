"""What the tosa rules share."""

from verify.api import UP_TO_22, all_of, fold, guard, since, up_to

PULL = "https://github.com/llvm/llvm-project/pull/"
HARDENING = PULL + "188188"


def in_both_forms(op, upstream, old_op=None):
    """Release 21 changed how some ops are written. A counterexample has one form, so each form gets a rule."""

    def decorate(function):
        name = "tosa." + function.__name__.replace("_", "-")
        fold(old_op or op, name=f"{name}-before-21", upstream=upstream, releases=up_to(20))(function)
        return fold(op, name=name, upstream=upstream, releases=since(21))(function)

    return decorate


def same_type(value, op, missing_in=UP_TO_22, report=None):
    return guard("same-type", value.type == op.type, missing_in=missing_in, report=report)


def static_shape(op, missing_in=(), report=None):
    return guard("static-shape", op.type.has_static_shape, missing_in=missing_in, report=report)


def are_ranked(*values):
    return all_of(value.type.is_ranked_tensor for value in values)
