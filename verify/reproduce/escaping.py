"""Keeps a user's text from acting on what shows or reads it: a terminal, a report, lit or FileCheck."""

from __future__ import annotations

import re

from verify.asm.syntax import STRING

_KEYWORD = re.compile(r"CHECK(?=[-_])|[A-Z][A-Z0-9_-]{2,}(?=[:.{])")
"""lit finds `RUN:` even in the middle of a word, and FileCheck fails on any `CHECK-COUNT-` that it cannot read."""
_STRING_OR_KEYWORD = re.compile(rf"({STRING})|[A-Z][A-Z0-9_-]{{2,}}(?=[:{{])")


def printable(text: str) -> str:
    """One line. Newlines, other control characters and bidirectional overrides are written as Python escapes them."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def comment(text: str) -> str:
    """One line that neither lit nor FileCheck takes for a directive."""
    return "// " + _KEYWORD.sub(r"\g<0> ", printable(text))


def _as_bytes(character: str) -> str:
    return "".join(f"\\{byte:02X}" for byte in character.encode(errors="surrogateescape"))


def _inert(token: re.Match[str]) -> str:
    if not token[1]:
        return f"{token[0]} "
    string = "".join(c if c.isprintable() else _as_bytes(c) for c in token[1])
    return _KEYWORD.sub(lambda word: word[0][:-1] + _as_bytes(word[0][-1]), string)


def inert_code(code: str) -> str:
    """The same IR, with no directive in a name or a string, and no control character in a string."""
    return _STRING_OR_KEYWORD.sub(_inert, code)
