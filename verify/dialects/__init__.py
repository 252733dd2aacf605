"""The meaning of each op, and what its verifier adds to ODS."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from verify.definition.op import Op


@cache
def registry() -> Mapping[str, type[Op]]:
    """Every op that ships with a meaning, by its name."""
    for dialect in (import_module(each.name) for each in iter_modules(__path__, f"{__name__}.") if each.ispkg):
        for found in iter_modules(dialect.__path__, f"{dialect.__name__}."):
            import_module(found.name)
    defined: Mapping[str, type[Op]] = import_module(f"{__name__}.core").DEFINED
    return dict(sorted(defined.items()))
