"""Steps that several patterns of the tensor dialect share."""

from verify.api import ALL_RELEASES, guard


def static(entries):
    return entries.map(lambda entry: entry.static)


def no_strings(constant, op):
    """A dense constant of any element type but a number holds strings, whose data cannot be copied as bits."""
    return guard("no-strings", ~constant.holds_strings | (constant.type == op.type), missing_in=ALL_RELEASES)
