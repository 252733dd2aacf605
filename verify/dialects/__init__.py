"""The meaning of each op, and what its verifier adds to ODS."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from verify.definition.op import Op


@cache
def registry() -> Mapping[str, type[Op]]:
    """Every op that ships with a meaning, by its name."""
    for found in walk_packages(__path__, f"{__name__}."):
        import_module(found.name)
    defined: Mapping[str, type[Op]] = import_module(f"{__name__}.core").DEFINED
    return dict(sorted(defined.items()))
