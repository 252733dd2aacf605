"""The meaning of each op, and what its verifier adds to ODS."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextvars import Context
from functools import cache
from importlib import import_module
from pathlib import Path

from verify.definition.op import Op
from verify.dialects.core import DEFINED
from verify.ods.snapshot import has_schema

_FOLDER = Path(__file__).parent


def _import(file: Path) -> None:
    """Outside any run that is under way, so that a module is the same whenever it is imported."""
    Context().run(import_module, f"{__name__}.{file.parent.name}.{file.stem}")


def _files(dialect: str = "*") -> list[Path]:
    return sorted(_FOLDER.glob(f"{dialect}/[!_]*.py"))


@cache
def _every_name() -> list[str]:
    for file in _files():
        _import(file)
    return sorted(DEFINED)


@cache
def _is_defined(name: str) -> bool:
    """It guesses which files to import first. Whatever it guesses, it says no only after it has imported them all."""
    if not has_schema(name):
        return False
    dialect, _, mnemonic = name.partition(".")
    texts = {file: file.read_bytes() for file in _files(dialect)}
    for word in (f'name = "{name}"', f'"{mnemonic}"', mnemonic):
        for file in (file for file, text in texts.items() if word.encode() in text):
            _import(file)
            if name in DEFINED:
                return True
    return name in _every_name()


class Registry(Mapping[str, type[Op]]):
    """Ops by their names. One of ours is imported when it is first asked for, since most runs need very few."""

    def __init__(self, own: Iterable[type[Op]] = ()) -> None:
        """With the user's `own` ops, which come last."""
        self._own = {op.name: op for op in own}

    def __contains__(self, name: object) -> bool:
        return name in DEFINED or name in self._own or (isinstance(name, str) and _is_defined(name))

    def __getitem__(self, name: str) -> type[Op]:
        if name not in self:
            raise KeyError(name)
        return self._own.get(name) or DEFINED[name]

    def __iter__(self) -> Iterator[str]:
        return iter([*_every_name(), *self._own])

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(_every_name()) + len(self._own)


def import_ops(names: Iterable[str] | None = None) -> None:
    """Those, or all. What is imported before the workers are forked is imported only once."""
    for name in _every_name() if names is None else names:
        _ = name in registry()


@cache
def registry() -> Registry:
    """Every op that ships with a meaning."""
    return Registry()
