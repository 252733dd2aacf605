"""Makes the files of `check`, `show`, `conform` and `--ops` ready to load."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from verify.cli import proving
from verify.cli.options import Failure
from verify.cpp.source.files import SOURCE_SUFFIXES
from verify.frontends.rules.results import Result
from verify.report import terminal
from verify.run.checking import Settings
from verify.run.cpp_files import is_cpp, with_sources
from verify.run.discovery import Found, discover
from verify.run.loader import RuleFile
from verify.toolchain.compiler import Compiler, ToolError

SUFFIXES = (*SOURCE_SUFFIXES, ".py", ".td", ".pdll", ".mlir")


def prepared(
    known: Sequence[RuleFile], ops: Sequence[str], mlir_opt: str | None, includes: Sequence[str]
) -> tuple[list[RuleFile], list[Result]]:
    """With the Python files of `--ops`, and an error for each file that a tool has rejected."""
    defining, errors = proving.rule_files(ops, (".py", ".td"))
    known, ods = [*known, *(file for file in defining if file.is_python)], [f for f in defining if not f.is_python]
    cpp, others = [file for file in known if is_cpp(file)], [file for file in known if not is_cpp(file)]
    if ods or not all(file.is_python for file in others):
        from verify.run.pattern_files import with_patterns

        others, unread = with_patterns(others, mlir_opt, includes, ods)
        errors += unread
    try:
        ready, unread = with_sources([*others, *cpp], mlir_opt, includes)
    except ToolError as error:
        raise Failure(str(error)) from None
    return ready, errors + unread


def rules_in(
    names: Sequence[str],
    ops: Sequence[str],
    mlir_opt: str | None,
    includes: Sequence[str],
    how: Settings,
    expects_some: bool = True,
) -> tuple[list[Found], list[Result], Compiler | None]:
    """With an error for each file that does not load, and the compiler whose tools have read the patterns."""
    known, errors = proving.rule_files(names, SUFFIXES)
    named = {file.path.resolve() for file in known}
    known, unread = prepared(known, ops, mlir_opt, includes)
    found, unloaded = discover(known, how.workers, how.timeout, how.uses_cache, terminal.print_note)
    errors += [*unread, *unloaded]
    rules = [each for each in found if each.file.path.resolve() in named]
    errors += proving.without_entry_points(known, rules, errors) if expects_some else []
    return rules, errors, next((file.compiler for file in known if file.compiler), None)


def op_files(
    ops: Sequence[str], includes: Sequence[str], compiler: Compiler, workers: int, timeout: float
) -> tuple[RuleFile, ...]:
    """The Python files of `--ops`, for the commands that check functions. Any error in one ends the command."""
    named, errors = [RuleFile(Path(name), name) for name in ops], list[Result]()
    files = [file for file in named if file.path.suffix.lower() != ".td"]
    if len(files) < len(named):
        from verify.run.pattern_files import with_patterns

        files, errors = with_patterns(files, compiler.path, includes, [file for file in named if file not in files])
    for error in errors or (discover(files, workers, timeout)[1] if files else ()):
        raise Failure(f"{error.location}: {error.reason}")
    return tuple(files)
