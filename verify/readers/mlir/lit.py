"""Finds the flags in a lit test's RUN lines. They are only tokenised, and never run."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby, takewhile
from pathlib import Path

from attrs import frozen

from verify.readers.mlir.lexical import SPLIT_MARKER, BadFile

Stage = tuple[str, ...]
"""The flags of one run of the compiler."""

_DIRECTIVE = re.compile(r"//.*?\b(RUN|DEFINE|REDEFINE):\s*(.*?)\s*$")
_TOOL = re.compile(r"(?:.*[-_/%])?opt(?:-\d+)?(?:\.exe)?")
_SUBSTITUTION = re.compile(r"%(%|\{[\w:-]+\}|[\w-]*)")
_MAX_EXPANSIONS = 8
_MAX_COMMAND = 1 << 16

_ABOUT_INPUT_OR_OUTPUT = re.compile(
    r"(split-input-file|output-split-marker|verify-diagnostics|verify-roundtrip|verify-each|emit-bytecode.*"
    r"|mlir-(print|elide|pretty|use-nameloc).*)"
)
_WRITES_A_FILE = re.compile(r"o|log-actions-to|remarks-output-file|mlir-.*reproducer|profile-actions-to")


@frozen
class Command:
    stages: tuple[Stage, ...]
    marker: str | None = SPLIT_MARKER
    """None if the test is not split."""
    line: int = 1
    problem: str = ""
    """Why it cannot be followed."""

    def __str__(self) -> str:
        return " | ".join(map(shlex.join, self.stages))


def _option(word: str) -> str:
    return word.lstrip("-").partition("=")[0] if word.startswith("-") else ""


def kept_flags(words: Sequence[str]) -> Stage:
    """Without those that only say how to read, print or store the IR."""
    kept, rest = [], iter(words)
    for word in rest:
        if _WRITES_A_FILE.fullmatch(_option(word)):
            _ = "=" in word or next(rest, None)
        elif word != "-" and not _ABOUT_INPUT_OR_OUTPUT.fullmatch(_option(word)):
            kept.append(word)
    return tuple(kept)


def marker_of(words: Sequence[str]) -> str | None:
    given = [word.partition("=")[2] for word in words if _option(word) == "split-input-file"]
    return given[-1] or SPLIT_MARKER if given else None


def _directives(text: str) -> Iterator[tuple[int, str, str]]:
    """The line, the kind and the text of each, with its continuations."""
    first, pending = 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        if ("RUN:" in line or "DEFINE:" in line) and (found := _DIRECTIVE.search(line)):
            first, pending = first or number, pending + found[2]
            if pending.endswith("\\"):
                pending = pending[:-1]
            else:
                yield first, found[1], pending
                first, pending = 0, ""
    if first:
        raise BadFile(first, "the RUN line ends in a backslash, and no other continues it")


def _pipelines(script: str, line: int) -> Iterator[list[list[str]]]:
    """The words of each command in each pipeline."""
    script = re.sub(r"^\((.*)\)(?=\s*(\||$))", r"\1", script)
    lexer = shlex.shlex(script, posix=True, punctuation_chars="|&;<>")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise BadFile(line, f"cannot read the RUN line: {str(error).lower()}") from None
    for is_break, pipeline in groupby(words, lambda word: word in ("&&", "||", ";", "&")):
        if not is_break:
            yield [list(own) for is_pipe, own in groupby(pipeline, lambda word: word in ("|", "|&")) if not is_pipe]


def _arguments(words: list[str]) -> list[str]:
    """Without the tool, the input and any redirection."""
    kept: list[str] = []
    rest = iter(words[1:])
    for word in rest:
        if set(word) <= set("<>&") and word:
            kept[-1:] = [each for each in kept[-1:] if each not in ("1", "2")]
            next(rest, None)
        elif word != "%s":
            kept.append(word)
    return kept


def _command(pipeline: list[list[str]], line: int, path: Path) -> Command | None:
    """None unless it runs an `opt` tool on the test itself, and expects it to succeed."""
    is_piped = pipeline[:1] == [["cat", "%s"]]
    pipeline = [list(dropwhile(lambda word: word == "env" or "=" in word, words)) for words in pipeline[is_piped:]]
    runs = list(takewhile(lambda words: words and _TOOL.fullmatch(words[0]), pipeline))
    if not runs or not (is_piped or "%s" in runs[0]):
        return None
    known = {"s": str(path), "S": str(path.parent), "p": str(path.parent), "%": "%"}
    stages = [kept_flags(_arguments(words)) for words in runs]
    unknown = [
        use[0] for stage in stages for word in stage for use in _SUBSTITUTION.finditer(word) if use[1] not in known
    ]
    filled = (tuple(_SUBSTITUTION.sub(lambda use: known.get(use[1], use[0]), word) for word in own) for own in stages)
    problem = f"the substitution {unknown[0]} in the RUN line" if unknown else ""
    return Command(tuple(filter(None, filled)) or ((),), marker_of(runs[0]), line, problem)


def commands(text: str, path: Path) -> list[Command]:
    """One for each different way in which the test runs the compiler."""
    defined: dict[str, str] = {}
    found: dict[object, Command] = {}
    for line, kind, script in _directives(text):
        if kind != "RUN":
            name, _, value = script.partition("=")
            defined[name.strip()] = value.strip()
            continue
        for _ in range(_MAX_EXPANSIONS):
            script = _SUBSTITUTION.sub(lambda use: defined.get(use[0], use[0]), script)
            if len(script) > _MAX_COMMAND:
                raise BadFile(line, f"the RUN line is longer than the limit of {_MAX_COMMAND} characters")
        for command in filter(None, (_command(pipeline, line, path) for pipeline in _pipelines(script, line))):
            found.setdefault(command.stages, command)
    return list(found.values())
