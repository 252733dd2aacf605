"""The paths in a RUN line.

lit pastes a path into the line and then splits that into words, which breaks on a space or a quote. So it is given
stand-ins, made of characters that no test has.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from attrs import frozen

_FOLDER, TEMPORARY_FOLDER, _STEM = "/\ue000", "/\ue001", "\ue002"
LITERAL_PERCENT = "\ue003"
"""For `%%`, so that any `%` that is left over is a substitution that we do not know."""
_SUBSTITUTION = re.compile(r"%(\{[^}]*\}?|[\w-]*)")


def unknown_substitution(word: str) -> str | None:
    found = _SUBSTITUTION.search(word)
    return found[0] if found else None


def is_temporary(path: str) -> bool:
    return path.startswith(TEMPORARY_FOLDER)


@frozen
class Paths:
    """The stand-ins for one test's paths, and the way back to the real ones."""

    test: Path

    @property
    def _suffix(self) -> str:
        return self.test.suffix if self.test.suffix[1:].isalnum() else ""

    @property
    def stand_in(self) -> str:
        return f"{_FOLDER}/{_STEM}{self._suffix}"

    @property
    def temporary_base(self) -> str:
        return f"{TEMPORARY_FOLDER}/{_STEM}{self._suffix}"

    def _filled(self, word: str, folder: Path) -> str:
        stem = self.test.name.removesuffix(self._suffix)
        return word.replace(_FOLDER, str(folder)).replace(_STEM, stem).replace(LITERAL_PERCENT, "%")

    def resolved(self, word: str, current: str) -> str:
        """The absolute path that `word` names. That of a temporary file is on no disk."""
        return os.path.normpath(os.path.join(current, self._filled(word, self.test.parent.absolute())))

    def shown(self, word: str) -> str:
        return self._filled(word.replace(f"{TEMPORARY_FOLDER}/", "").replace(TEMPORARY_FOLDER, "."), self.test.parent)

    def name(self, path: str) -> str:
        """For a report: relative to where the user is, if the test's own name is."""
        if is_temporary(path):
            return path.removeprefix(f"{TEMPORARY_FOLDER}/")
        return path if self.test.is_absolute() else os.path.relpath(path)
