"""The compiler's command line: what it runs, as against how it reads and writes."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

from attrs import Factory, define, evolve, field, frozen

from verify.base.faults import Fault
from verify.frontends.functions.chunks import SPLIT_MARKER
from verify.toolchain.compiler import Compiler
from verify.toolchain.introspection import options_with_values

_ABOUT_PRINTING = re.compile(
    r"output-split-marker|verify-roundtrip|emit-bytecode.*|elide-resource-data-from-bytecode"
    r"|mlir-(print|elide|pretty|use-nameloc).*"
)
_CANONICALIZER = re.compile(r"^--?canonicalize(?:=(.*))?$|(?<=[(,])( *canonicalize)(?:\{([^{}]*)\})?(?= *[,)])")
_TESTS_CONVERGENCE = re.compile(r"test-convergence(=\w+)?")
_WRITES_A_LOG = re.compile(r"log-actions-to|remarks-output-file|mlir-.*reproducer|profile-actions-to")


def _testing_convergence(canonicalizer: re.Match[str]) -> str:
    """A long chain of rewrites may need more than the usual ten iterations. Under a limit, it need not converge."""
    options = canonicalizer[1] or canonicalizer[3] or ""
    if "max-" in options:
        return canonicalizer[0]
    options = " ".join([*_TESTS_CONVERGENCE.sub("", options).split(), "max-iterations=100 test-convergence"])
    return f"{canonicalizer[2]}{{{options}}}" if canonicalizer[2] else f"--canonicalize={options}"


@frozen
class Stage:
    """One run of the compiler."""

    flags: tuple[str, ...] = ()
    variables: tuple[tuple[str, str], ...] = ()
    files: tuple[tuple[str, bytes], ...] | None = None
    """Copies of the files that a test's flags name, by their paths in a scratch folder. None runs it in the user's."""
    shown: tuple[str, ...] = field(default=Factory(lambda stage: stage.flags, takes_self=True), eq=False)
    """The flags, with the user's paths in the place of the copies'."""

    def __str__(self) -> str:
        return shlex.join([*map("=".join, self.variables), *self.shown])

    def testing_convergence(self, is_on: bool) -> Stage:
        """With each canonicalizer in it set to fail if it does not converge, or not to."""

        def changed(flag: str) -> str:
            if is_on:
                return _CANONICALIZER.sub(_testing_convergence, flag)
            return _TESTS_CONVERGENCE.sub("test-convergence=false", flag)

        return evolve(self, flags=tuple(map(changed, self.flags)), shown=tuple(map(changed, self.shown)))


@frozen
class Command:
    """The runs of the compiler that take a source to its target."""

    stages: tuple[Stage, ...]
    """Each reads the output of the one before."""
    marker: str | None = None
    """That of `--split-input-file`."""
    diagnostics: str = ""
    """The flag `--verify-diagnostics` as the first stage has it, if it does."""
    line: int = 0
    """Of its RUN line. 0 if the user gave the flags."""
    tolerated: frozenset[Fault | None] = frozenset()
    """The failures that the RUN line lets pass. None is an error that is no bug of the compiler's."""

    def __str__(self) -> str:
        return " | ".join(map(str, self.stages))


def option_name(word: str) -> str:
    return word.lstrip("-").partition("=")[0] if word.startswith("-") else ""


@define
class Arguments:
    """The words of one run of the compiler, sorted by what they are for."""

    flags: list[str] = Factory(list)
    """Those that bear on the resulting IR, each as one word."""
    inputs: list[str] = Factory(list)
    output: str = "-"
    logs: list[str] = Factory(list)
    """Other files that it would write."""
    marker: str | None = None
    diagnostics: str = ""


def read_arguments(words: Sequence[str], compiler: Compiler) -> Arguments:
    """Only the compiler knows whether the word after an option is its value, so it is asked."""
    read, rest = Arguments(), list(reversed(words))
    while rest:
        word = rest.pop()
        name = option_name(word)
        is_open = name and "=" not in word and rest and not option_name(rest[-1])
        if is_open and name in options_with_values(compiler):
            word += f"={rest.pop()}"
        value = word.partition("=")[2]
        if not name:
            read.inputs += [word] * (word != "--")
        elif name == "o":
            read.output = value
        elif name == "split-input-file":
            read.marker = value or SPLIT_MARKER
        elif name == "verify-diagnostics":
            read.diagnostics = "" if value.lower() in ("0", "false") else word
        elif _WRITES_A_LOG.fullmatch(name):
            read.logs.append(value)
        elif not _ABOUT_PRINTING.fullmatch(name):
            read.flags.append(word)
    return read
