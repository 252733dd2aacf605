"""Reads a file in any of MLIR's pattern languages."""

from __future__ import annotations

from verify.asm.lexical import BadFile
from verify.asm.syntax import MalformedOutput
from verify.frontends.drr.reader import read_drr
from verify.frontends.pdl.reader import read_pdl, read_pdll
from verify.frontends.rules.pattern import Pattern, named_for_files
from verify.frontends.rules.rule import Location
from verify.toolchain.compiler import ToolError
from verify.toolchain.sources import PatternSource, Rejected

_OLDEST_TOOLS = 17
"""Ops had no properties before it, and so another generic form."""
_LANGUAGES = {
    ".td": (read_drr, "a def of Pat or Pattern"),
    ".pdll": (read_pdll, "a Pattern"),
    ".mlir": (read_pdl, "a pdl.pattern"),
}


def read_patterns(source: PatternSource) -> list[Pattern]:
    """Raises `Rejected` if there are none to give."""
    read, sought = _LANGUAGES[source.path.suffix.lower()]
    start = Location(source.shown, 1)
    try:
        if (version := source.compiler.major_version) < _OLDEST_TOOLS:
            raise ToolError(f"{source.compiler.path} is release {version}; patterns need {_OLDEST_TOOLS} or later")
        patterns = list(named_for_files(read(source)))
    except BadFile as error:
        raise Rejected(Location(source.shown, error.line), str(error)) from None
    except (ToolError, MalformedOutput) as error:
        raise Rejected(start, str(error)) from None
    except RecursionError:
        raise Rejected(start, "the file is nested too deeply") from None
    if not patterns:
        raise Rejected(start, f"no patterns here; a pattern is {sought}")
    return patterns
