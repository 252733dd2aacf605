"""Steps that several patterns of the tensor dialect share."""

from verify.api import when


def constant_or(entry, otherwise):
    return when(entry.is_constant, lambda: entry.constant, otherwise)


def static(entries):
    return entries.map(lambda entry: entry.static)
