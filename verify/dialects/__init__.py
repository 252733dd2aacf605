"""Each op in one place: its signature, verifier, meaning and printed form."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from verify.ir.operation import Operation


@cache
def _definitions() -> list[type[Operation]]:
    """Every public op class in this package that has a name."""
    modules = (import_module(found.name) for found in walk_packages(__path__, f"{__name__}."))
    members = (member for module in modules for name, member in vars(module).items() if not name.startswith("_"))
    ops = (member for member in members if isinstance(member, type) and issubclass(member, Operation))
    return [op for op in ops if "name" in vars(op)]


@cache
def registry() -> Mapping[str, type[Operation]]:
    """The ops that rules can match or build."""
    return {op.name: op for op in _definitions() if not op.is_only_read}


@cache
def readers() -> Mapping[str, type[Operation]]:
    """The class that reads each op from a file."""
    ops = sorted(_definitions(), key=lambda op: op.is_only_read)
    return {name: op for op in ops for name in (op.name, *vars(op).get("read_as", ()))}
