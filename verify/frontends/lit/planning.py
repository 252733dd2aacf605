"""Decides which runs of the compiler a test asks for, under each choice of features."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from attrs import evolve

from verify.asm.lexical import BadFile
from verify.frontends.functions.inputs import Input
from verify.frontends.lit.features import features_in, is_present, subsets
from verify.frontends.lit.files import Files
from verify.frontends.lit.paths import Paths
from verify.frontends.lit.script import Script
from verify.frontends.lit.shell import Shell
from verify.frontends.lit.steps import PassedOver, Plan, Run, Step, Unfollowed
from verify.toolchain.compiler import Compiler

_MAX_BRANCH_FEATURES = 6
_MAX_GUESSES = 1024


def _identity(step: Step) -> object:
    return (step.input, step.command.stages, step.command.marker) if isinstance(step, Run) else step


def _leniency(step: Step) -> tuple[int, ...]:
    if not isinstance(step, Run):
        return ()
    return bool(step.assumed), len(step.command.tolerated), bool(step.command.diagnostics)


class _Planner:
    def __init__(self, test: Input, path: Path, compiler: Compiler) -> None:
        self._test, self._paths, self._compiler = test, Paths(path), compiler
        self._script = script = Script.read(test.text)
        self._gates = features_in(each for each in (*script.requires, *script.unsupported) if each != "*")
        asked = [*self._gates, *script.branch_features, *features_in(each for each in script.xfails if each != "*")]
        self._known = {feature: is_present(feature, compiler) for feature in asked}
        self._present = frozenset(feature for feature in asked if self._known[feature])

    def _follow(self, present: Collection[str]) -> list[Step]:
        shell = Shell(Files(self._paths, self._test), self._compiler)
        for line, tree in self._script.commands(self._paths, present):
            shell.follow(line, tree)
        return shell.steps

    def _branches(self, assumed: frozenset[str]) -> Iterator[tuple[frozenset[str], Step]]:
        """The steps under each way through the `%if`s, with the features that have to be otherwise for it."""
        for flipped in subsets(self._script.branch_features):
            try:
                steps = self._follow((self._present | assumed) ^ flipped)
            except BadFile:
                if flipped:
                    continue  # The test was not written for this choice.
                raise
            yield from ((flipped, step) for step in steps)

    def _steps(self, assumed: frozenset[str]) -> list[Step]:
        found: dict[object, Step] = {}
        elsewhere: dict[object, PassedOver] = {}
        for flipped, step in self._branches(assumed):
            if not (wrong := sorted(feature for feature in flipped if self._known[feature] is not None)):
                step = evolve(step, assumed=", ".join(sorted(assumed ^ flipped))) if isinstance(step, Run) else step
                found[_identity(step)] = min(found.get(_identity(step), step), step, key=_leniency)
            elif not isinstance(step, PassedOver):
                line = step.command.line if isinstance(step, Run) else step.line
                reason = (
                    f"lit would not run a branch of the RUN line: %if {'!' * (wrong[0] in self._present)}{wrong[0]}"
                )
                elsewhere.setdefault(_identity(step), PassedOver(line, reason, is_by_lit=True))
        return [*found.values(), *dict.fromkeys(step for key, step in elsewhere.items() if key not in found)]

    def plan(self) -> Plan:
        """A feature that cannot be known counts as absent, unless the test would not run so. Then it is assumed."""
        script = self._script
        guesses = islice(subsets([feature for feature in self._gates if self._known[feature] is None]), _MAX_GUESSES)
        assumed = next((guess for guess in guesses if not script.objection(self._present | guess)), None)
        if assumed is None:
            return Plan((PassedOver(1, f"lit would not run the test: {script.objection(self._present)}", True),))
        if len(script.branch_features) > _MAX_BRANCH_FEATURES:
            return Plan((Unfollowed(1, f"the RUN lines branch on more than {_MAX_BRANCH_FEATURES} features"),))
        return Plan(tuple(self._steps(assumed)), script.is_expected_to_fail(self._present))


def plan_of(test: Input, path: Path, compiler: Compiler) -> Plan:
    return _Planner(test, path, compiler).plan()
