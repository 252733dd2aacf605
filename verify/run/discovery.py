"""Finds the rules in some files, or in the catalogue."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from attrs import evolve, frozen

from verify.prove.results import Result, RuleInfo
from verify.rewrite.rule import Location
from verify.run.loader import RuleFile, file_error, load
from verify.run.workers import Ended, run_jobs


@frozen
class Found:
    file: RuleFile
    number: int
    """Among the rules of its file."""
    info: RuleInfo
    root: str


@frozen
class _Defines:
    op: str
    location: Location


def catalogue() -> list[RuleFile]:
    """In a wheel it is inside the package, and in a checkout beside it. A leading `_` marks a helper."""
    package = Path(__file__).parents[1]
    folder = package / "catalogue" if (package / "catalogue").is_dir() else package.parent / "encodings"
    paths = sorted(folder.glob("*/[!_]*.py"))
    return [RuleFile(path, f"encodings/{path.relative_to(folder).as_posix()}") for path in paths]


def _describe(file: RuleFile) -> Iterator[tuple[int, RuleInfo, str] | Result | _Defines]:
    """The file itself is not sent back, since its patterns hold functions."""
    loaded = load(file)
    yield from loaded.errors
    yield from ((number, info, loaded.rules[number].root) for number, info in enumerate(loaded.infos))
    yield from (_Defines(op.name, op.location) for op in loaded.ops if file.is_python)
    if not (loaded.errors or loaded.infos or loaded.natives or loaded.ops):
        yield file_error(Location(file.shown, 1), "no rules here; a rule is a function under @fold or @pattern")


def discover(
    files: Sequence[RuleFile], workers: int, timeout: float, uses_cache: bool = False
) -> tuple[list[Found], list[Result]]:
    """The rules in the order of their files, and an error for each thing that kept one from loading."""
    import_module("verify.api")  # Once, not in every worker.
    files = list({file.path.resolve(): file for file in files}.values())
    messages = sorted(run_jobs([partial(_describe, file) for file in files], workers, timeout), key=lambda m: m[0])
    rules: dict[object, Found] = {}
    errors = []
    ops: dict[str, Location] = {}
    dialects: dict[RuleFile, None] = {}
    for number, message in messages:
        if isinstance(message, Ended):
            if message.failure:
                errors.append(file_error(Location(files[number].shown, 1), f"loading the file: {message.failure}"))
        elif isinstance(message, Result):
            errors.append(message)
        elif isinstance(message, _Defines):
            dialects[files[number]] = None
            if (place := ops.setdefault(message.op, message.location)) != message.location:
                errors.append(file_error(message.location, f"{message.op} is also defined at {place}"))
        else:
            found = Found(files[number], *message)
            # The same pattern in another language, or in another project's file, keeps its name.
            key = found.info.name if found.file.is_python else (number, found.number)
            if (first := rules.setdefault(key, found)) is not found:
                reason = f'duplicate name "{first.info.name}"; the first is at {first.info.location}'
                errors.append(file_error(found.info.location, reason, found.info.name))

    def with_dialects(file: RuleFile) -> RuleFile:
        return evolve(file, companions=tuple(each for each in dialects if each != file)) if file.is_python else file

    return [evolve(found, file=with_dialects(found.file)) for found in rules.values()], errors
