"""Steps that several patterns of the tensor dialect share."""


def static(entries):
    return entries.map(lambda entry: entry.static)
