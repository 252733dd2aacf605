"""Steps that several patterns of the tensor dialect share."""

from verify.api import when


def erasing_cast(value):
    """The cast that `value` comes from, if that cast only forgets sizes."""
    cast = value.defining_op("tensor.cast")
    return cast if cast is not None and cast.can_fold_into_consumer else None


def before_cast(value):
    cast = erasing_cast(value)
    return value if cast is None else cast.source


def cast_to(rewriter, type_, value):
    """`value`, through a cast if it has another type."""
    return when(value.type == type_, value, lambda: rewriter.create("tensor.cast", type_, value).result)


def constant_or(entry, otherwise):
    return when(entry.is_constant, lambda: entry.constant, otherwise)


def static(entries):
    return entries.map(lambda entry: entry.static)
