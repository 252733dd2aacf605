"""Runs an exported counterexample on a real compiler."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path

from attrs import frozen

from verify.base.errors import Location
from verify.base.faults import Fault
from verify.frontends.functions.commands import Stage
from verify.frontends.functions.scratch import StageCompiler
from verify.reproduce.reproducer import NotAReproducer, Reproducer, read_reproducer
from verify.toolchain.compiler import Compiler

CRASH_ATTEMPTS = 20
"""Memory corruption does not show on every run."""

MAX_FILE_BYTES = 1 << 20


class Replayed(StrEnum):
    """Whether a compiler still has the fault of an exported test."""

    REPRODUCED = "reproduced"
    """The compiler crashes, hangs, builds invalid IR or makes the wrong rewrite."""
    FIXED = "fixed"
    """The fault does not show, and was not expected: this release has the guard, or the fault was seen on another."""
    NOT_APPLICABLE = "not-applicable"
    """The build lacks the op, the pass or the rule, or rejects the input. Or the fault is known only of the release
    whose model stands in for this one."""
    LATENT = "latent"
    """The fault does not show, but it is one that a build without assertions may survive."""
    NOT_REPRODUCED = "not-reproduced"
    """The fault does not show, though it should: `missing_in` names this release, an earlier run saw it there, or the
    rule is refuted with all its guards."""
    ERROR = "error"
    """The file cannot be replayed. The reason says why."""


@frozen
class Replay:
    """The result for one exported test."""

    location: Location
    verdict: Replayed
    reason: str
    reproducer: Reproducer | None = None


def _symptom(test: Reproducer, compiler: Compiler) -> tuple[Replayed, str] | None:
    ran = StageCompiler(compiler, Stage(test.flags)).run(test.text)
    if not ran.succeeded:
        if ran.rejects_flags:
            return Replayed.NOT_APPLICABLE, "the compiler lacks the pass"
        return Replayed.REPRODUCED, ran.failure
    # Without assertions, a compiler may print invalid IR and exit 0.
    again = compiler.run(ran.output)
    if not again.succeeded:
        return Replayed.REPRODUCED, f"its output is invalid: {again.failure}"
    if test.fault is Fault.MISCOMPILE and not test.passes_checks(again.output):
        return Replayed.REPRODUCED, "it makes the wrong rewrite"
    return None


def judge(test: Reproducer, compiler: Compiler, attempts: int = CRASH_ATTEMPTS) -> tuple[Replayed, str]:
    compiler = compiler.for_small_inputs() if test.fault is Fault.HANG else compiler
    parsed = compiler.run(test.text)
    if not parsed.succeeded:
        if not test.flags and (parsed.signal or parsed.status is None):
            return Replayed.REPRODUCED, parsed.failure
        return Replayed.NOT_APPLICABLE, f"the compiler rejects the input: {parsed.failure}"
    for _ in range(attempts if test.fault is Fault.CRASH else 1):
        if symptom := _symptom(test, compiler):
            return symptom
    return _without_symptom(test, compiler)


def _without_symptom(test: Reproducer, compiler: Compiler) -> tuple[Replayed, str]:
    """A stand-in's guards say nothing of the release that it stands in for."""
    release, model = compiler.release, compiler.modelled_as
    survived = Replayed.LATENT, "a build without assertions survives it"
    unseen = f"release {release} does not show the fault"
    if model not in test.present_in:
        is_said = model == release and test.guard is not None
        return Replayed.NOT_APPLICABLE, f"release {release} lacks the rule" if is_said else unseen
    if test.faulty_in is None:
        return survived if test.latent else (Replayed.NOT_REPRODUCED, f"{unseen}; it may not have this rule")
    if release in test.faulty_in:
        expected = f"release {release} should show the fault, and does not"
        return survived if test.latent else (Replayed.NOT_REPRODUCED, expected)
    if model in test.faulty_in:
        return survived if test.latent else (Replayed.NOT_APPLICABLE, f"{unseen}, which is known only of {model}")
    return Replayed.FIXED, f"release {release} has the guard" if model == release and test.guard else unseen


def replay(path: Path, compiler: Compiler) -> Replay:
    location = Location(str(path), 1)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            return Replay(location, Replayed.ERROR, f"a counterexample has at most {MAX_FILE_BYTES} bytes")
        test = read_reproducer(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError) as error:
        return Replay(location, Replayed.ERROR, f"cannot read the file: {getattr(error, 'strerror', error)}")
    except NotAReproducer as error:
        return Replay(Location(str(path), error.line), Replayed.ERROR, str(error))
    return Replay(location, *judge(test, compiler), test)
