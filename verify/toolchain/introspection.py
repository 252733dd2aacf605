"""What a compiler says about its own build and options."""

from __future__ import annotations

import re
from functools import cache

from verify.toolchain.compiler import Compiler

# Passes, and the options inside them, are indented further.
_OPTION = re.compile(r"(?m)^  --?([^\s=\[]+)([= ]<)?(?:.* - Alias for --?(\S+))?")


@cache
def has_assertions(compiler: Compiler) -> bool:
    return "with assertions" in compiler.run("", ["--version"]).output


@cache
def options_with_values(compiler: Compiler) -> frozenset[str]:
    """Those that take the next word, unless they are written with `=`."""
    listed = _OPTION.findall(compiler.run("", ["--help-hidden"]).output)
    # An option whose value may be left out is listed both ways.
    names = {name for name, value, _ in listed if value} - {name for name, value, _ in listed if not value}
    return frozenset(names | {alias for alias, _, name in listed if name in names})
