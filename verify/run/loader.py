"""Loads a rule file. This runs the user's Python, so it belongs in a worker."""

from __future__ import annotations
import __future__

import ast
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from attrs import define, evolve, field, frozen

from verify.asm.lexical import BadFile
from verify.base.callbacks import RuleFunction
from verify.base.errors import Location
from verify.cpp.api.natives import Native, Natives, by_name, collecting_natives
from verify.dialects import Registry, import_ops
from verify.dialects.custom import CustomOp, collecting_ops
from verify.frontends.python.helper_modules import Helpers
from verify.frontends.python.instrumenting import instrumented
from verify.frontends.python.watchdog import watching
from verify.frontends.rules.results import Result, RuleInfo
from verify.frontends.rules.rule import Rule, collecting
from verify.ir.ssa import Operation
from verify.ods.schemas import Schemas
from verify.prove.breakage import breakage
from verify.prove.results import Verdict
from verify.run.listings import listing

if TYPE_CHECKING:
    from verify.cpp.source.generated import Ods
    from verify.cpp.source.included_ops import IncludedOps
    from verify.frontends.cpp.source import CppSource
    from verify.frontends.rules.pattern import Pattern
    from verify.toolchain.compiler import Compiler

MAX_FILE_BYTES = 1 << 20
_MAX_PRELOADED = 4


@frozen
class RuleFile:
    """A file of rules, patterns, natives or ops."""

    path: Path
    shown: str
    """The path as locations give it."""
    patterns: Sequence[Pattern] = field(default=(), eq=False)
    """What was read, if the file is in one of MLIR's pattern languages."""
    companions: tuple[RuleFile, ...] = ()
    """The Python files that define the natives and ops that it may use."""
    transcript: str = ""
    """A digest of all that its patterns were read from."""
    compiler: Compiler | None = field(default=None, eq=False)
    """The one whose tools read them."""
    includes: Sequence[str] = field(default=(), eq=False)
    """The folders that they were given."""
    schemas: Schemas = field(factory=dict, eq=False)
    """Of the ops in the `.td` files of the command."""
    ods: str = ""
    """A digest of what those were read from."""
    included: IncludedOps | None = field(default=None, eq=False)
    """The ops whose headers the C++ files of the command include."""
    cpp: CppSource | None = None
    """The file itself if it is C++, or the one that has the helpers of its DRR."""

    @property
    def is_python(self) -> bool:
        return self.path.name.lower().endswith(".py")

    @property
    def is_cpp(self) -> bool:
        return self.cpp is not None and not self.patterns

    @property
    def is_self_contained(self) -> bool:
        """It is patterns alone. Loading it runs no code and reads no file, so that needs no worker."""
        return bool(self.patterns) and self.cpp is None and not self.companions


def with_companions(files: Sequence[RuleFile]) -> list[RuleFile]:
    """Each file that is not Python gets those that are."""
    companions = tuple(file for file in files if file.is_python)
    return [file if file.is_python else evolve(file, companions=companions) for file in files]


def file_error(location: Location, message: str, name: str | None = None) -> Result:
    return Result(RuleInfo(name or location.file, location), Verdict.ERROR, message)


@define
class Loaded:
    """What a file defines."""

    rules: list[Rule] = field(factory=list)
    infos: list[RuleInfo] = field(factory=list)
    errors: list[Result] = field(factory=list)
    natives: list[Native] = field(factory=list)
    ops: list[type[CustomOp]] = field(factory=list)
    notes: list[str] = field(factory=list)
    """What the user should know of how it was read."""
    words: list[frozenset[str]] = field(factory=list)
    """Of C++: the names that each rule mentions."""

    @property
    def registry(self) -> Mapping[str, type[Operation]]:
        return Registry(self.ops)


def _read(file: RuleFile) -> str:
    with file.path.open("rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"a rule file has at most {MAX_FILE_BYTES} bytes")
    return decode_source(data)


def loaded_once(file: RuleFile) -> Loaded:
    """For a worker that takes several rules of one file in a row. None of them sees what another has left behind."""
    return _loaded_after(file, RuleFunction.leaks)


@lru_cache(maxsize=1)
def _loaded_after(file: RuleFile, leaks: int) -> Loaded:
    return load(file)


def _helpers(file: RuleFile, notes: list[str]) -> Ods | None:
    """Patterns are still checked if the source beside them cannot be read."""
    try:
        return file.cpp.ods if file.cpp else None
    except BadFile as error:
        notes[:] = [f"{Location((file.cpp or file).shown, error.line)}: {error}; its helpers are not read"]
        return None


_preloaded: dict[RuleFile, Loaded] = {}


def preload(files: Sequence[RuleFile]) -> None:
    """Does once what each of the workers that are forked later would do. That runs none of the user's Python."""
    if not all(file.is_self_contained for file in files):
        import_module("verify.api")
        import_ops()
    import_ops(name for file in files for pattern in file.patterns for name in pattern.ops)
    own = [file for file in files if file.is_cpp and not file.companions and file not in _preloaded]
    for file in own if len(own) + len(_preloaded) <= _MAX_PRELOADED else ():
        # Whatever goes wrong is reported by the worker that tries again.
        with suppress(Exception):
            _preloaded[file] = load(file)


def load(file: RuleFile) -> Loaded:
    if file in _preloaded:
        return _preloaded[file]
    companions = [_load_python(companion) for companion in file.companions]
    ops = [op for companion in companions for op in companion.ops]
    if file.is_python:
        loaded = _load_python(file)
        return evolve(loaded, ops=ops + loaded.ops)
    natives, loaded = [native for each in companions for native in each.natives], Loaded(ops=ops)
    try:
        if file.cpp is not None and file.is_cpp:
            from verify.frontends.cpp.reader import read_cpp

            reading = read_cpp(file.cpp, loaded.registry, natives)
            loaded.rules, loaded.notes = reading.rules, reading.notes
            loaded.words = [each.words for each in reading.entries]
        else:
            helpers = _helpers(file, loaded.notes)
            loaded.rules = [pattern.rule(natives, helpers) for pattern in file.patterns]
        for op in ops:
            op.natives = evolve(op.natives, source=_helpers(file, []))
    except BadFile as error:
        loaded.errors.append(file_error(Location((file.cpp or file).shown, error.line), str(error)))
    return evolve(loaded, infos=[_info(rule) for rule in loaded.rules])


def _load_python(file: RuleFile) -> Loaded:
    """Each top-level statement runs on its own, so that a broken one costs only what it defines."""
    loaded = Loaded()
    try:
        text = _read(file)
        tree = ast.parse(text, file.shown)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError) as error:
        message = getattr(error, "msg", None) or getattr(error, "strerror", None) or str(error)
        prefix = "syntax error" if isinstance(error, SyntaxError) else "cannot read the file"
        return Loaded(
            errors=[file_error(Location(file.shown, getattr(error, "lineno", 1) or 1), f"{prefix}: {message}")]
        )
    helpers = Helpers(file.path.parent, Path(file.shown).parent)
    helpers.activate()
    module = sys.modules["__rules__"] = ModuleType("__rules__")
    module.__file__ = str(file.path)
    helpers.own(module.__name__)
    helpers.checks.adopt(vars(module), file.shown)
    with (
        collecting() as loaded.rules,
        collecting_natives() as loaded.natives,
        collecting_ops(file.schemas, {} if file.included is None else file.included) as loaded.ops,
        watching(file.shown),
    ):
        for statement in tree.body:
            if error_ := _execute(statement, module, file):
                loaded.errors.append(error_)
    for op in loaded.ops:
        source = file.included.home_of(op.name) if op.has_ods and file.included is not None else None
        op.natives = Natives(by_name(loaded.natives), source)
    loaded.infos = [
        _info(rule, listing(rule.location.line, tree, text) if rule.location.file == file.shown else "")
        for rule in loaded.rules
    ]
    return loaded


def _execute(statement: ast.stmt, module: ModuleType, file: RuleFile) -> Result | None:
    name = getattr(statement, "name", None)
    try:
        flags = __future__.annotations.compiler_flag
        exec(instrumented(ast.Module([statement], []), file.shown, flags=flags), vars(module))
    except (Exception, SystemExit) as error:
        broken = breakage(error, Location(file.shown, statement.lineno))
        result = file_error(broken.location, broken.message, name)
        return evolve(result, verdict=Verdict.UNSUPPORTED) if broken.unsupported else result
    return None


def _info(rule: Rule, source: str = "") -> RuleInfo:
    return RuleInfo(
        rule.name,
        rule.location,
        rule.style,
        rule.description,
        rule.upstream,
        rule.releases,
        rule.flags,
        source,
        rule.root,
    )
