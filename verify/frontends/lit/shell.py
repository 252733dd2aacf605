"""Follows the IR through a test's commands, to learn what each run of the compiler is given. Nothing is run."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Any

from attrs import define, evolve

from verify.base.faults import Fault
from verify.frontends.functions.chunks import MIN_MARKER
from verify.frontends.functions.commands import Arguments, Command, option_name, read_arguments
from verify.frontends.functions.inputs import Input
from verify.frontends.lit.files import CannotFollow, Contents, Files, Unknown, joined
from verify.frontends.lit.paths import unknown_substitution
from verify.frontends.lit.steps import PassedOver, Run, Step, Unfollowed
from verify.toolchain.compiler import Compiler

# `mlir-transform-opt` has a driver of its own, which applies a script that no flag mentions.
_OPT_TOOL = re.compile(r"(?!mlir-transform-opt)(?:[^($`]*[-_%{])?opt(?:-\d+)?(?:\.exe|\})?")
_MAY_BE_A_COMPILER = re.compile(r"[%$`]|opt$|(?<![a-z])(opt|compiler?)(?![a-z])")
_CHECKS_TEXT = re.compile(
    r"(?i)%?(filecheck.*|count|diff|cmp|[ef]?grep|wc|test|ls|echo|printf|true|false|:|mkdir|touch)"
)
_FILTERS_TEXT = re.compile(r"sed|awk|head|tail|sort|uniq|tr|cut|cat|tee|cp|mv|ln")
_WRITES_ONLY_ITS_OUTPUT = re.compile(r".*-(translate|runner)(-\d+)?")
_INNER_PROGRAM = re.compile(r"(?:^|[$\s])\(\s*([^\s)]+)|`\s*([^\s`]+)")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)")
_FOR_A_SHELL = re.compile(r"`|\$[({A-Za-z_]|^@")
_LOADS_CODE = re.compile(r"load|.*load-(.*-)?plugin|.*-plugin-path|exec-on-ir-change")
_FINDS_CODE = re.compile(r"PATH|(DY)?LD_\w+|\w*PLUGIN\w*")
_PIPE, _TERMINAL = "/dev/stdout", "/dev/stderr"

_Failures = frozenset[Fault | None]
_NONE, _ERRORS, _ANY_EXIT = _Failures(), _Failures({None}), _Failures({None, Fault.INVALID_IR})
_TOLERATED = {"&&": (_NONE, _NONE), "||": (_ANY_EXIT, _ERRORS), ";": (_ERRORS, _NONE), "&": (_ERRORS, _NONE)}
"""On the left of each operator, and on its right. A test that only ignores a status does not ask for invalid IR."""


@define
class _Call:
    """One program of a pipeline, without the `env` and `not` before it."""

    program: str
    words: list[str]
    variables: dict[str, str]
    piped: Contents
    tolerated: _Failures

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words if not option_name(word)]


def _word(item: Any) -> str:
    """lit keeps a word with `*` or `?` as a pattern, though here it is mostly part of a type."""
    return str(getattr(item, "pattern", item))


def _check_safe(flags: Sequence[str], variables: dict[str, str], words: Sequence[str]) -> None:
    for word in (*flags, *variables.values()):
        if substitution := unknown_substitution(word):
            raise CannotFollow(f"the substitution {substitution}")
    for word in filter(_FOR_A_SHELL.search, (*words, *variables.values())):
        raise CannotFollow(f"{word}, which has to be expanded")
    for name in (*filter(_LOADS_CODE.fullmatch, map(option_name, flags)), *filter(_FINDS_CODE.fullmatch, variables)):
        raise CannotFollow(f"{name}, which loads code that the test chooses")


class Shell:
    """What lit's shell would know between two commands of one test."""

    def __init__(self, files: Files, compiler: Compiler) -> None:
        self._files, self._compiler = files, compiler
        self._exported: dict[str, str] = {}
        self._stored: list[Contents] = []
        self._line = 1
        self.steps: list[Step] = []

    def follow(self, line: int, tree: Any) -> None:
        """Both sides of `||` are followed, since either may run."""
        self._line = line
        pipelines, on_the_left = [], _NONE
        while hasattr(tree, "op"):
            left, right = _TOLERATED[tree.op]
            pipelines.append((tree.rhs, on_the_left | right))
            tree, on_the_left = tree.lhs, on_the_left | left
        for pipeline, tolerated in reversed([*pipelines, (tree, on_the_left)]):
            piped: Contents = None
            for command in pipeline.commands:
                piped = self._redirected(command, piped, tolerated)

    def _redirected(self, command: Any, piped: Contents, tolerated: _Failures) -> Contents:
        """What the command leaves in the pipe."""
        goes_to = {1: (_PIPE, False), 2: (_TERMINAL, False)}
        for (operator, *number), item in command.redirects:
            word, own = _word(item), number[0] if number else 1
            if operator.startswith("<"):
                piped = self._files.read(word)
            elif operator == ">&" and word in ("1", "2"):
                goes_to[own] = goes_to[int(word)]
            else:
                goes_to |= dict.fromkeys((1, 2) if "&" in operator else (own,), (word, operator == ">>"))
        call = self._unwrapped(list(map(_word, command.args)), piped, tolerated)
        written = " ".join(map(_word, (*(item for _, item in command.redirects), *command.args[1:])))
        if any(self._is_opt(os.path.basename("".join(each))) for each in _INNER_PROGRAM.findall(written)):
            self.steps.append(Unfollowed(self._line, "the RUN line runs the compiler in a subshell"))
        output, errors = self._output(call), Unknown(f"the messages of {call.program}")
        self._write(goes_to[2][0], errors)
        self._write(goes_to[1][0], output, goes_to[1][1])
        return output if goes_to[1][0] == _PIPE else errors

    def _write(self, word: str, contents: Contents, appends: bool = False) -> None:
        self._files.write(word, contents, appends)
        self._stored += [contents] * (word != _PIPE)

    def _unwrapped(self, words: list[str], piped: Contents, tolerated: _Failures) -> _Call:
        call, negations = _Call("", words, dict(self._exported), piped, tolerated), 0
        while words and not call.program:
            word = words.pop(0)
            if assignment := _ASSIGNMENT.fullmatch(word):
                call.variables[assignment[1]] = assignment[2]
            elif word == "-u" and words:
                call.variables.pop(words.pop(0), None)
            elif word == "--crash":
                call.tolerated |= {Fault.CRASH}
            elif word in ("not", "!"):
                negations += 1
            elif word != "env":
                call.program = self._files.paths.shown(os.path.basename(word))
        call.tolerated |= _ANY_EXIT if negations % 2 else _NONE
        return call

    def _read(self, call: _Call, word: str) -> Contents:
        return call.piped if word in ("-", "/dev/stdin") else self._files.read(word)

    def _is_opt(self, program: str) -> bool:
        return program == os.path.basename(self._compiler.path) or _OPT_TOOL.fullmatch(program) is not None

    def _output(self, call: _Call) -> Contents:
        """What the call prints to standard output."""
        if self._is_opt(call.program):
            return self._compile(call)
        options = set(call.words) - set(call.operands)
        match call.program, call.operands:
            case "cat", names if not options:
                return joined([self._read(call, name) for name in names or ["-"]])
            case "tee", names if options <= {"-a"}:
                for name in names:
                    self._write(name, call.piped, appends=bool(options))
                return call.piped
            case "cp" | "mv", [old, new]:
                self._write(new, self._files.read(old))
            case "split-file", [name, folder] if isinstance(whole := self._read(call, name), Input):
                self._files.split(whole, folder)
            case "rm", names:
                for name in names:
                    self._files.remove(name)
            case "cd", [folder]:
                self._files.enter(folder)
            case "export", words:
                self._exported |= {each[1]: each[2] for each in map(_ASSIGNMENT.fullmatch, words) if each}
            case "", _:
                pass
            case _:
                return self._other(call)
        return None

    def _other(self, call: _Call) -> Contents:
        output = Unknown(f"the output of {call.program}")
        if _CHECKS_TEXT.fullmatch(call.program):
            return output
        is_downstream = isinstance(call.piped, Run | Unknown) or any(map(self._files.has_written, call.operands))
        for before, word in zip(["", *call.words], call.words, strict=False):
            if before == "-o" or option_name(word) == "o" or not _WRITES_ONLY_ITS_OUTPUT.fullmatch(call.program):
                self._files.spoil(word.rpartition("=")[2], output)
        if _FILTERS_TEXT.fullmatch(call.program):
            return output
        inner = (os.path.basename(each) for word in call.operands for each in re.split(r"[\s|;&(`]", word))
        if _MAY_BE_A_COMPILER.search(call.program) or any(map(self._is_opt, inner)):
            self.steps.append(Unfollowed(self._line, f"the RUN line runs {call.program}, which we cannot follow"))
        elif not is_downstream:
            self.steps.append(PassedOver(self._line, f"the RUN line runs {call.program}, which is no opt tool"))
        return output

    def _compile(self, call: _Call) -> Contents:
        arguments = read_arguments(call.words, self._compiler)
        result: Contents = Unknown("the output of a command that we cannot follow")
        try:
            if run := self._run(call, arguments):
                self.steps.append(result := run)
            else:
                self.steps.append(PassedOver(self._line, "the RUN line gives the compiler no IR"))
        except CannotFollow as error:
            self.steps.append(
                Unfollowed(self._line, f"the RUN line gives the compiler {self._files.paths.shown(str(error))}")
            )
        printed = Unknown("what a pass prints")
        for name in filter(None, arguments.logs):
            self._write(name, printed)
        if arguments.output in ("-", _PIPE):
            return result
        self._write(arguments.output, result)
        return printed

    def _run(self, call: _Call, arguments: Arguments) -> Run | None:
        _check_safe([*arguments.flags, *arguments.inputs], call.variables, call.words)
        if len(arguments.inputs) > 1:
            raise CannotFollow(f"several inputs: {' '.join(arguments.inputs)}")
        if arguments.marker and len(arguments.marker) < MIN_MARKER:
            raise CannotFollow(f"the marker {arguments.marker}, which is too short for it")
        given = self._read(call, next(iter(arguments.inputs), "-"))
        if given is None:
            return None
        if isinstance(given, Unknown):
            raise CannotFollow(given.what)
        if isinstance(given, Input):
            marker = arguments.marker and self._files.paths.shown(arguments.marker)
            given = Run(given, Command((), marker, arguments.diagnostics))
        stage = self._files.stage(arguments.flags, sorted(call.variables.items()))
        if given in self.steps and given not in self._stored:
            # Only this compiler sees that IR, so the two are checked as one.
            self.steps.pop(max(number for number, step in enumerate(self.steps) if step == given))
        earlier = given.command
        stages = tuple(each for each in (*earlier.stages, stage) if each.flags or each.variables) or (stage,)
        tolerated = earlier.tolerated | call.tolerated
        return Run(given.input, evolve(earlier, stages=stages, line=self._line, tolerated=tolerated))
