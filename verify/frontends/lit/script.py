"""A test's directives, as LLVM's `lit` package reads them."""

from __future__ import annotations

import re
import shlex
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import copy
from types import SimpleNamespace
from typing import Any

from attrs import frozen
from lit import TestRunner
from lit.ShUtil import ShParser

from verify.asm.lexical import BadFile
from verify.frontends.lit.features import features_in, holds
from verify.frontends.lit.paths import LITERAL_PERCENT, TEMPORARY_FOLDER, Paths

_MAX_EXPANSIONS = 8
_MAX_COMMAND = 1 << 16
_CONDITION = re.compile(r"(?<=%if )(.*?)(?=%\{)")
_SUBSHELL = re.compile(r"^\((.*)\)(?=\s*(\||$))")
_HIDDEN_PERCENT = "\ue004"
_SUITE_SUBSTITUTIONS = (
    # A suite's own come first. Without them, lit would find `%s` at the start of `%shlibext`.
    (r"%(?=[sSpT][A-Za-z_])", _HIDDEN_PERCENT),
    # Older releases of lit have this one.
    ("%T", TEMPORARY_FOLDER),
)


@contextmanager
def _reading(line: int) -> Iterator[None]:
    """lit asserts on some bad lines, or runs off their end. Its messages may name a line of their own."""
    try:
        yield
    except (ValueError, AssertionError, IndexError, RecursionError, re.error) as error:
        message = " ".join(str(error).split()) if isinstance(error, ValueError | re.error) else "a syntax error"
        named = re.search(r"(?:at|from|on test) line (\d+)", message)
        raise BadFile(int(named[1]) if named else line, f"lit cannot read the test: {message}") from None


def _parsed(command: str) -> Any:
    shlex.split(command)  # lit would only print a warning about an open quote.
    if "\0" in command:
        raise ValueError("the RUN line has a null character")
    # Suites that run under bash have these two, which lit's own shell lacks.
    return ShParser(_SUBSHELL.sub(r"\1", command).replace(" |& ", " 2>&1 | ")).parse()


def _check_growth(command: str, substitutions: list[tuple[str, str]]) -> None:
    """A few definitions that each use the last one twice would fill the memory."""
    for name, value in substitutions * _MAX_EXPANSIONS:
        if len(command) + command.count(name) * len(value) > _MAX_COMMAND:
            raise ValueError(f"the RUN line is longer than the limit of {_MAX_COMMAND} characters")
        command = command.replace(name, value)


def _text(directive: Any) -> str:
    if isinstance(directive, TestRunner.SubstDirective):
        text = directive.value
    else:
        text = re.sub(TestRunner.kPdbgRegex, r"\2", directive.command, count=1)
    return str(text).replace("%%", LITERAL_PERCENT)


@frozen
class Script:
    """What a test runs, and where it is meant to run and to pass."""

    directives: list[Any]
    """RUN, DEFINE and REDEFINE, up to `END.`"""
    requires: list[str]
    unsupported: list[str]
    xfails: list[str]

    @classmethod
    def read(cls, text: str) -> Script:
        # lit reads only from a path, and the test may have come from standard input.
        with tempfile.NamedTemporaryFile() as file, _reading(1):
            file.write(text.encode(errors="replace"))
            file.flush()
            found = TestRunner._parseKeywords(file.name, require_script=False)
        return cls(*(found[keyword] or [] for keyword in ("RUN:", "REQUIRES:", "UNSUPPORTED:", "XFAIL:")))

    @property
    def branch_features(self) -> list[str]:
        """Those that `%if` asks about."""
        found = []
        for directive in self.directives:
            with _reading(directive.start_line_number):
                found += features_in(_CONDITION.findall(_text(directive)))
        return list(dict.fromkeys(found))

    def objection(self, present: Collection[str]) -> str:
        """The directive that keeps lit from running the test, if there is one."""
        missing = [f"REQUIRES: {each}" for each in self.requires if each == "*" or not holds(each, present)]
        barred = [f"UNSUPPORTED: {each}" for each in self.unsupported if _applies(each, present)]
        return next(iter(missing + barred), "")

    def is_expected_to_fail(self, present: Collection[str]) -> bool:
        return any(_applies(each, present) for each in self.xfails)

    def commands(self, paths: Paths, present: Collection[str]) -> Iterator[tuple[int, Any]]:
        """Each RUN line's number, and its tree of lit's `Seq`, `Pipeline` and `Command`."""
        suite = SimpleNamespace(substitutions=_SUITE_SUBSTITUTIONS)
        test = SimpleNamespace(config=suite, getSourcePath=lambda: paths.stand_in)
        substitutions = TestRunner.getDefaultSubstitutions(test, TEMPORARY_FOLDER, paths.temporary_base)
        for directive in self.directives:
            with _reading(line := directive.start_line_number):
                text = _CONDITION.sub(lambda found: f"{holds(found[0], present)} ".lower(), _text(directive))
                if isinstance(directive, TestRunner.SubstDirective):
                    definition = copy(directive)
                    definition.value = text
                    # The first definition may be the suite's, which we have not seen.
                    definition.new_subst |= all(name != directive.name for name, _ in substitutions)
                    definition.adjust_substitutions(substitutions)
                    continue
                _check_growth(text, substitutions)
                [command] = TestRunner.applySubstitutions([text], substitutions, recursion_limit=_MAX_EXPANSIONS)
                tree = _parsed(command.replace(_HIDDEN_PERCENT, "%")) if command else None
            if tree:
                yield line, tree


def _applies(condition: str, present: Collection[str]) -> bool:
    return condition == "*" or holds(condition, present)
