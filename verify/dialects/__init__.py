"""Each op in one place: its signature, verifier, meaning and printed form."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from verify.ir.operation import Operation


@cache
def registry() -> Mapping[str, type[Operation]]:
    """Every public op class in this package that has a name."""
    modules = (import_module(found.name) for found in walk_packages(__path__, f"{__name__}."))
    members = (member for module in modules for name, member in vars(module).items() if not name.startswith("_"))
    ops = (member for member in members if isinstance(member, type) and issubclass(member, Operation))
    return {op.name: op for op in ops if "name" in vars(op)}
