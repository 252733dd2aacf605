"""The Python state that some rule code can reach, so that a change to it can be seen."""

from __future__ import annotations

import dis
import gc
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from enum import Enum
from functools import cache
from itertools import count
from operator import is_, length_hint
from types import (
    BuiltinMethodType,
    CodeType,
    FrameType,
    FunctionType,
    GeneratorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any

from verify.smt.terms.refusals import SHOWN_AS
from verify.smt.terms.symbolic import Symbolic

Reader = Callable[[Any], list[Any]]

_PLAIN = frozenset({type(None), bool, int, float, str, bytes, range, CodeType, FrameType})
_NEVER_CHANGE = (tuple, frozenset, MethodType, BuiltinMethodType, MethodWrapperType)
_LIBRARY_CACHE = type(cache(len))
_BY_ANY_NAME = frozenset({"globals", "eval", "exec"})
_UNSET = object()


def is_engines(owner: type | FunctionType) -> bool:
    return str(owner.__module__).startswith("verify.")


def is_rules(owner: type | FunctionType | ModuleType) -> bool:
    """Whether rule code defines it. The helpers of a rule need not be in `sys.modules`, unlike any library."""
    if isinstance(owner, type):
        module = sys.modules.get(owner.__module__)
        return module is None or is_rules(module)
    return SHOWN_AS in (owner.__globals__ if isinstance(owner, FunctionType) else vars(owner))


@cache
def _names_in(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """Those by which it may read a global or a member of a module, and the globals that it may set."""
    read = {*code.co_names, *(each for each in code.co_consts if isinstance(each, str) and each.isidentifier())}
    written = {each.argval for each in dis.get_instructions(code) if each.opname == "STORE_GLOBAL"}
    if not _BY_ANY_NAME.isdisjoint(read):
        written |= read
    for inner in (_names_in(each) for each in code.co_consts if isinstance(each, CodeType)):
        read, written = read | inner[0], written | inner[1]
    return frozenset(read), frozenset(written)


def _entries(mapping: dict[Any, Any]) -> list[Any]:
    return [*dict.keys(mapping), *dict.values(mapping)]


def _globals(held: tuple[dict[str, Any], list[str], list[object]]) -> list[Any]:
    return list(map(held[0].get, held[1], held[2]))


def _members(cls: type) -> list[Any]:
    """Python keeps caches of its own under names such as `_abc_impl` and `__annotations__`."""
    return [
        member
        for name, member in vars(cls).items()
        if callable(member) or not (name.startswith("_") and name.endswith(("_", "_impl")))
    ]


def _fields(instance: Any) -> list[Any]:
    """Its `__dict__`, its slots and what C code holds for it. Some positions and contents are no objects."""
    fields = [getattr(instance, "__dict__", None), *gc.get_referents(instance)]
    if isinstance(instance, GeneratorType):
        return [] if instance.gi_running else [instance.gi_frame and instance.gi_frame.f_lasti, *_locals(instance)]
    if isinstance(instance, io.StringIO | io.BytesIO):
        return [instance.getvalue(), instance.tell()]
    if isinstance(instance, Iterator) and not is_rules(type(instance)):
        return [repr(instance) if isinstance(instance, count) else length_hint(instance), *fields]
    if isinstance(instance, ContextVar):
        return [instance.get(None)]
    with suppress(TypeError, ValueError):
        fields.append(memoryview(instance).tobytes())
    return fields


def _locals(generator: object) -> list[Any]:
    return [each for each in gc.get_referents(generator) if not isinstance(each, FrameType)]


def _is_opaque(instance: object) -> bool:
    """A library's object that is a constant, such as a path, or that only takes output."""
    # There are no loggers unless something else has imported their module.
    if isinstance(instance, (io.IOBase, getattr(sys.modules.get("logging"), "Filterer", ()))):
        return not isinstance(instance, io.StringIO | io.BytesIO)
    return type(instance).__hash__ not in (None, object.__hash__) and not isinstance(instance, ContextVar)


def _are_same(before: list[Any], after: list[Any]) -> bool:
    return len(before) == len(after) and (
        all(map(is_, before, after))
        or all(
            a is b or (type(a) is type(b) and type(a) in _PLAIN and a == b) for a, b in zip(before, after, strict=True)
        )
    )


class Snapshot:
    """It follows closures, objects and containers, and those globals whose names occur in the code that it meets."""

    def __init__(self, base: Snapshot | None = None, *, with_vectors: bool = True) -> None:
        """It includes `base`. Without `with_vectors`, a change to a `SmallVector` does not count."""
        self.holds_symbolic = False
        self.reaches_api = False
        self._with_vectors = with_vectors
        self._seen: dict[int, object] = base._seen.copy() if base else {}
        self._watched: list[tuple[str, Reader, Any, list[Any]]] = base._watched.copy() if base else []
        self._names: frozenset[str] = base._names if base else frozenset()
        self._written: frozenset[str] = base._written if base else frozenset()
        self._modules: dict[int, tuple[dict[str, Any], frozenset[str]]] = base._modules.copy() if base else {}
        """The globals of each, with the names that have been looked up there."""
        self._pending: list[tuple[str, Iterable[Any]]] = []

    def changed(self) -> str | None:
        """The name of a variable through which something that has changed is reached."""
        for name, read, holder, before in self._watched:
            if not _are_same(before, after := read(holder)):
                if read is _globals:
                    name = next(each for each, a, b in zip(holder[1], before, after, strict=True) if a is not b)
                return name
        return None

    def add(self, name: str, *roots: object) -> Snapshot:
        pending, seen = self._pending, self._seen
        pending.append((name, roots))
        while pending:
            name, objects = pending.pop()
            for each in objects:
                if type(each) not in _PLAIN and id(each) not in seen:
                    seen[id(each)] = each
                    self._visit(name, each)
            if not pending:
                self._look_up_globals()
        return self

    def _watch(self, name: str, read: Reader, holder: Any) -> None:
        self._watched.append((name, read, holder, parts := read(holder)))
        self._pending.append((name, parts))

    def _visit(self, name: str, held: Any) -> None:
        if isinstance(held, Symbolic):
            self._visit_symbolic(name, held)
        elif isinstance(held, FunctionType | _LIBRARY_CACHE):
            self._visit_function(name, held)
        elif isinstance(held, _NEVER_CHANGE):
            self._pending.append((name, gc.get_referents(held)))
        elif isinstance(held, ModuleType):
            if is_rules(held):
                self._modules.setdefault(id(vars(held)), (vars(held), frozenset()))
            self.reaches_api |= held.__name__.partition(".")[0] == "verify"
            self._pending.append(("os.environ", [os.environ] * (held is os)))
        elif isinstance(held, type):
            self.reaches_api |= is_engines(held)
            if is_rules(held):
                self._watch(held.__name__, _members, held)
                self._pending.append((name, held.__bases__))
        elif isinstance(held, Enum):
            self._pending.append((name, (type(held), held.value)))
        elif is_engines(type(held)):
            self.reaches_api = True
        elif is_rules(type(held)) or not _is_opaque(held):
            if isinstance(held, dict):
                self._watch(name, _entries, held)
            if type(held) is not dict:
                self._watch(name, gc.get_referents if type(held) is list else _fields, held)

    def _visit_symbolic(self, name: str, held: Symbolic) -> None:
        self.holds_symbolic = True
        if self._with_vectors and hasattr(type(held), "edits"):
            self._watch(name, lambda vector: [vector.edits], held)
        if is_engines(type(held)):
            self._pending.append((name, held.python_parts()))
        else:
            self._watch(name, lambda own: [type(own), *own.python_parts()], held)

    def _visit_function(self, name: str, function: Any) -> None:
        if not isinstance(function, FunctionType) or not is_rules(function):
            self.reaches_api |= is_engines(function)
            # What a decorator of a library wraps.
            self._pending.append((name, [vars(function).get(each) for each in ("__wrapped__", "registry")]))
            return
        code = function.__code__
        for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._watch(variable, gc.get_referents, cell)
        self._watch(function.__name__, _entries, vars(function))
        if function.__defaults__ or function.__kwdefaults__:
            self._pending.append((function.__name__, (function.__defaults__, function.__kwdefaults__)))
        read, written = _names_in(code)
        if not _BY_ANY_NAME.isdisjoint(read):
            read = read.union(function.__globals__)
        if not (read <= self._names and written <= self._written):
            self._names, self._written = self._names | read, self._written | written
        self._modules.setdefault(id(function.__globals__), (function.__globals__, frozenset()))

    def _look_up_globals(self) -> None:
        for key, (module, known) in self._modules.items():
            if known is not self._names:
                self._modules[key] = module, self._names
                is_new = (self._names - known).intersection(module) | self._written.difference(module)
                if names := sorted(name for name in is_new if not name.startswith("__") or name in self._written):
                    holder = module, names, [_UNSET] * len(names)
                    self._watched.append(("", _globals, holder, values := _globals(holder)))
                    self._pending += [(name, [value]) for name, value in zip(names, values, strict=True)]
