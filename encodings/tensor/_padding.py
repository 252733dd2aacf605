"""What the patterns of `tensor.pad` ask of static sizes."""

from verify.api import add_overflows, is_dynamic, is_static, when


def padded_size(dim, low, high, otherwise):
    return when(is_static(dim) & is_static(low) & is_static(high), lambda: dim + low + high, otherwise)


def is_legal_sum(dim, low, high):
    """Whether a size and two amounts add up to a size, if all are static."""

    def legal():
        return when(add_overflows(dim + low, high), False, lambda: dim + low + high >= 0)

    known = is_static(dim) & is_static(low) & is_static(high)
    return when(known, lambda: when(add_overflows(dim, low), False, legal), True)


def fits_type(shape, low, high, type_):
    """Whether each size that follows from `shape` and the amounts is the one that `type_` has, if that is static."""

    def on_axis(dim, before, after, result):
        def agrees():
            return is_dynamic(result) | (padded_size(dim, before, after, result) == result)

        return when(is_legal_sum(dim, before, after), agrees, False)

    return shape.all(on_axis, low, high, type_.shape)


def has_padded_type(shape, low, high, type_):
    """As `fits_type`, and `type_` is static wherever a size follows."""
    return when(
        fits_type(shape, low, high, type_), lambda: shape.map(padded_size, low, high, type_.shape) == type_.shape, False
    )
