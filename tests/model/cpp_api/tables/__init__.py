"""The calls that are compared. To test another function, add a line to one of these tables."""

from importlib import import_module
from pkgutil import iter_modules

_MODULES = (import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))
TABLES = {module.TABLE.name: module.TABLE for module in _MODULES}
