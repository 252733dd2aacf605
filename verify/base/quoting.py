"""A piece of a user's code, as a message shows it."""

_QUOTE_LIMIT = 160


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"`{line if len(line) <= _QUOTE_LIMIT else line[:_QUOTE_LIMIT] + '…'}`"
