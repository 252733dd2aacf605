"""Makes a rule of each entry point of a C++ file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from attrs import frozen

from verify.base.context import ir_context
from verify.base.errors import RuleError, Unsupported
from verify.cpp.api.natives import Native, Natives, by_name
from verify.cpp.api.producers import Interface, Unmodelled
from verify.cpp.language.interpreter import Interpreter
from verify.cpp.source.generated import Ods
from verify.cpp.values.cpp_types import Category
from verify.frontends.cpp.coverage import coverage
from verify.frontends.cpp.entry_points import EntryPoint, entry_points
from verify.frontends.cpp.hooks import apply_fold, apply_pattern
from verify.frontends.cpp.source import CppSource
from verify.frontends.rules.rule import Rule, Style
from verify.ir.ssa import Operation, without_meaning

_CANONICALIZE = ("--canonicalize",)


@frozen
class Reading:
    """What a C++ file has to check."""

    entries: list[EntryPoint]
    rules: list[Rule]
    """One for each."""
    notes: list[str]


def _root(entry: EntryPoint) -> str:
    """The name of the op that it is called on. Raises if it cannot be run."""
    if entry.function is None:
        raise entry.problem or AssertionError
    owner, types = entry.function.namespace.owner, entry.function.types
    if not entry.is_fold and (len(types) != 2 or types[1].name != "PatternRewriter"):
        raise Unsupported("only a pattern that takes an op and a PatternRewriter has a model; a conversion has none")
    cls = owner if entry.is_fold and owner else types[0]
    if isinstance(cls.definition, Unmodelled):
        raise without_meaning(cls.definition.name)
    if cls.category is not Category.OP:
        raise Unsupported(
            f"{cls} is no op that has a meaning, and its ODS was not found (see docs/tasks/check-a-dialect.md)"
        )
    if cls.definition is None or isinstance(cls.definition, Interface):
        raise Unsupported(f"a pattern that takes any {cls} has no model")
    name: str = cls.definition.name
    return name


def _pass_flags(ods: Ods) -> tuple[str, ...]:
    """Those of the pass that the file defines, if it has just one."""
    tree = ods.tree
    names = re.findall(r'getArgument\s*\(\s*\)[\s\w]*\{\s*return\s*"([\w-]+)"', tree.main.source.text)
    for own in re.findall(r"#\s*define\s+GEN_PASS_DEF_(\w+)", tree.files.text(tree.main.path)):
        texts = (tree.files.text(file) for file in ods.files if "Passes" in file.name)
        names += [
            name for text in texts for name in re.findall(rf'(?i)\bdef\s+{own}\s*:\s*\w*Pass<\s*"([\w-]+)"', text)
        ]
    return (f"--{names[0]}",) if len(names) == 1 else _CANONICALIZE


def _rule(entry: EntryPoint, source: CppSource, natives: Natives) -> Rule:
    try:
        root, problem = _root(entry), None
    except (Unsupported, RuleError) as error:
        root, problem = "", error

    def precheck() -> None:
        entry.require_syntax()
        if problem:
            raise problem
        if missing := source.ods.tree.missing_headers:
            ir_context().note_bound("read without", ", ".join(missing))

    def function(*arguments: Any) -> Any:
        assert entry.function is not None
        if entry.is_fold:
            return apply_fold(entry.function, natives, *arguments)
        return apply_pattern(entry.function, entry.pattern, natives, *arguments)

    return Rule(
        entry.name,
        Style.FOLD if entry.is_fold else Style.PATTERN,
        root,
        function,
        entry.location,
        description="",
        upstream=None,
        releases=(source.release,),
        flags=(flags := _CANONICALIZE if entry.is_canonicalization else _pass_flags(source.ods)),
        guesses_flags=flags is _CANONICALIZE and not entry.is_canonicalization,
        precheck=precheck,
        declaration=entry.function.declaration if entry.function else None,
        coverage=partial(coverage, entry.function.declaration, source.shown) if entry.function else None,
    )


def read_cpp(source: CppSource, registry: Mapping[str, type[Operation]], own: Iterable[Native]) -> Reading:
    """Raises `BadFile` if the file cannot be read at all."""
    natives = Natives(by_name(own), source.ods)
    listing = entry_points(Interpreter(registry, source.release, source.ods.tree, source.ods))
    return Reading(listing.entries, [_rule(each, source, natives) for each in listing.entries], listing.notes)
