"""Finds the rules in some files, or in the catalogue."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from attrs import astuple, evolve, field, frozen

from verify.base.errors import Location, RuleError
from verify.cpp.source.files import Consulted
from verify.frontends.rules.results import Result, RuleInfo
from verify.frontends.rules.rule import Rule
from verify.run.cache.keys import Imported, Opaque, origin_of, rule_keys
from verify.run.cache.layouts import Layout, Places
from verify.run.cache.store import Store, digest
from verify.run.loader import MAX_FILE_BYTES, Loaded, RuleFile, file_error, load, preload
from verify.run.workers import Ended, run_jobs

Inputs = Mapping[str | tuple[str, str], str]
"""The digest of each file that was read, by its path, and the origin of each module, by its name and who imports it."""


@frozen
class Found:
    """A rule that a worker can load and check."""

    file: RuleFile
    number: int
    """Among the rules of its file."""
    info: RuleInfo
    root: str
    key: str | None = None
    """It changes with whatever the rule depends on. None if that cannot be told."""
    inputs: Inputs = field(factory=dict, eq=False)
    layout: Layout = field(factory=Layout, eq=False)
    words: Sequence[str] = field(default=(), eq=False)
    """Of C++: the names that it mentions."""

    def rule_in(self, loaded: Loaded) -> Rule:
        """By its name, since a file that loops over a set defines its rules in another order in each process."""
        if not self.file.is_python:
            return loaded.rules[self.number]
        if rule := next((each for each in loaded.rules if each.name == self.info.name), None):
            return rule
        raise RuleError("the file defines other rules when it is loaded again")

    @property
    def is_quick(self) -> bool:
        """A guess. Rules about shapes take longest, so the others should fill the end of a run."""
        return self.root.startswith(("arith.", "index."))


@frozen
class _Description:
    """The file itself is not sent back from a worker, since its patterns hold functions."""

    rules: Sequence[tuple[RuleInfo, str, str | None, Places]] = ()
    """Each with its root, its key and the places of what that covers."""
    ops: Sequence[tuple[str, Location]] = ()
    inputs: Inputs | None = None
    consulted: Consulted = field(factory=dict)
    notes: Sequence[str] = ()
    words: Sequence[Sequence[str]] = ()
    errors: Sequence[Result] = ()


def catalogue_folder() -> Path:
    """In a wheel it is inside the package, and in a checkout beside it."""
    package = Path(__file__).parents[1]
    return package / "catalogue" if (package / "catalogue").is_dir() else package.parent / "encodings"


def catalogue() -> list[RuleFile]:
    """A leading `_` marks a helper."""
    folder = catalogue_folder()
    paths = sorted(folder.glob("*/[!_]*.py"))
    return [RuleFile(path, f"encodings/{path.relative_to(folder).as_posix()}") for path in paths]


def _contents(path: Path) -> bytes | None:
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except OSError:
        return None


def are_current(inputs: Inputs) -> bool:
    return all(
        own == (digest(_contents(Path(key))) if isinstance(key, str) else origin_of(key[0], Path(key[1])))
        for key, own in inputs.items()
    )


def _dependencies(file: RuleFile) -> tuple[ast.Module, dict[str, str], Inputs] | None:
    data, folder = _contents(file.path), file.path.absolute().parent
    try:
        imported = Imported(folder).follow(tree := ast.parse(data or b"("))
    except (Opaque, OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    inputs: dict[str | tuple[str, str], str] = {str(file.path.absolute()): digest(data)}
    inputs.update((str(folder / name), own) for name, own in imported.helpers.items())
    inputs.update(((name, str(folder)), origin) for name, origin in imported.origins.items())
    return tree, imported.helpers, inputs


def python_key(file: RuleFile) -> str | None:
    """It changes with the file and with all that it imports. None if that cannot be told."""
    known = _dependencies(file)
    return known and digest(file.shown, file.ods, list(known[2].values()))


def _describe(file: RuleFile, uses_cache: bool) -> Iterator[_Description]:
    known = _dependencies(file) if uses_cache and file.is_python else None
    loaded = load(file)
    if file.is_python and not (loaded.errors or loaded.infos or loaded.natives or loaded.ops):
        reason = "no rules here; a rule is a function under @fold or @pattern"
        loaded.errors.append(file_error(Location(file.shown, 1), reason))
    lines = [rule.location.line * (rule.location.file == file.shown) for rule in loaded.rules]
    keys = (
        rule_keys(known[0], lines, known[1]) if known else [(digest(file.transcript, n), ()) for n in range(len(lines))]
    )
    rules = [
        (
            info,
            rule.root,
            digest(key, file.ods, rule.name, rule.root, rule.releases, rule.max_rank)
            if known or file.transcript
            else None,
            places,
        )
        for rule, info, (key, places) in zip(loaded.rules, loaded.infos, keys, strict=True)
    ]
    ops = [(op.name, op.location) for op in loaded.ops if file.is_python]
    inputs, words = known[2] if known else {} if file.transcript else None, [sorted(each) for each in loaded.words]
    yield _Description(rules, ops, inputs, consulted_for(file), loaded.notes, words, loaded.errors)


def consulted_for(file: RuleFile) -> Consulted:
    """The C++ and ODS that this process has read so far."""
    return dict(file.cpp.files.consulted) if file.cpp else {}


def agrees_with(file: RuleFile, consulted: Consulted) -> bool:
    return file.cpp is None or file.cpp.files.agrees_with(consulted)


def _description_key(file: RuleFile) -> str | None:
    """The root of a fold in C++ may be an op that a Python file defines."""
    if file.is_cpp and not file.companions:
        return digest(file.transcript, "entry points")
    return digest(str(file.path.absolute()), file.shown, file.ods) if file.is_python else None


def _descriptions(files: Sequence[RuleFile], workers: int, timeout: float, uses_cache: bool) -> list[_Description]:
    store = Store(uses_cache)
    keys = list(map(_description_key, files))
    kept = (each and _Description(*each) for each in map(store.get, keys))
    found = [
        own if own and are_current(own.inputs or {}) and agrees_with(file, own.consulted) else None
        for file, own in zip(files, kept, strict=True)
    ]
    for number, file in enumerate(files):
        if file.is_self_contained:
            [found[number]] = _describe(file, uses_cache)
    missing = [number for number, each in enumerate(found) if each is None]
    preload([files[number] for number in missing])
    jobs = [partial(_describe, files[number], uses_cache) for number in missing]
    for job, message in run_jobs(jobs, workers, timeout):
        number = missing[job]
        if not isinstance(message, Ended):
            found[number] = message
            if message.inputs is not None and not message.errors and are_current(message.inputs):
                store.put(keys[number], astuple(message, recurse=False))
        elif message.failure:
            error = file_error(Location(files[number].shown, 1), f"loading the file: {message.failure}")
            found[number] = _Description(errors=[error])
    return [each for each in found if each is not None]


def discover(
    files: Sequence[RuleFile],
    workers: int,
    timeout: float,
    uses_cache: bool = False,
    on_note: Callable[[str], None] = lambda _: None,
) -> tuple[list[Found], list[Result]]:
    """The rules in the order of their files, and an error for each thing that kept one from loading."""
    files = list({file.path.resolve(): file for file in files}.values())
    described = dict(zip(files, _descriptions(files, workers, timeout, uses_cache), strict=True))
    rules: dict[object, Found] = {}
    errors: list[Result] = []
    ops: dict[str, Location] = {}
    for file, own in described.items():
        errors += own.errors
        for note in own.notes:
            on_note(note)
        for name, location in own.ops:
            if (place := ops.setdefault(name, location)) != location:
                errors.append(file_error(location, f"{name} is also defined at {place}"))
        # A pattern may use the natives of any Python file, and a rule only the ops.
        others = [
            each for each in files if each.is_python and each != file and (described[each].ops or not file.is_python)
        ]
        read = [described[each].inputs for each in others]
        inputs = {path: each for part in (own.inputs, *read) for path, each in (part or {}).items()}
        for number, (info, root, key, places) in enumerate(own.rules):
            key = digest(key, [list(each.values()) for each in read if each]) if key and None not in read else None
            layout = Layout(tuple(each.shown for each in (file, *others)), places)
            found = Found(evolve(file, companions=tuple(others)), number, info, root, key, inputs, layout)
            found = evolve(found, words=own.words[number]) if own.words else found
            # The same pattern in another language, or in another project's file, keeps its name.
            if (first := rules.setdefault(info.name if file.is_python else (file, number), found)) is not found:
                reason = f'duplicate name "{first.info.name}"; the first is at {first.info.location}'
                errors.append(file_error(info.location, reason, info.name))
    return list(rules.values()), errors
