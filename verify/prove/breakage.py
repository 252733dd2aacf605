"""An exception in a run, as a message for whoever wrote the rule."""

from __future__ import annotations

import traceback
from difflib import get_close_matches

from attrs import frozen

from verify.base.errors import Inconclusive, Location, RuleError, Unsupported
from verify.ir.ssa import Operation, Value
from verify.prove.results import Verdict
from verify.smt.terms.paths import ExplorationError
from verify.smt.terms.symbolic import Symbolic


@frozen
class Breakage:
    """A run that raised. It counts only if its path is feasible."""

    message: str
    location: Location
    verdict: Verdict = Verdict.ERROR

    @property
    def unsupported(self) -> bool:
        """Whether it is the engine that falls short, and not the rule that is broken."""
        return self.verdict is not Verdict.ERROR


def breakage(error: BaseException, fallback: Location) -> Breakage:
    """Blames the innermost line in the rule's own file."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == fallback.file and f.lineno]
    location = Location(fallback.file, frames[-1].lineno or 0) if frames else fallback
    if isinstance(error, RuleError) and error.place:
        location = Location(*error.place)
    ours = isinstance(error, RuleError | Unsupported | ExplorationError)
    message = str(error) if ours else _in_plain_words(error)
    if not isinstance(error, Unsupported):
        return Breakage(message, location)
    return Breakage(
        message, error.site or location, Verdict.UNKNOWN if isinstance(error, Inconclusive) else Verdict.UNSUPPORTED
    )


def _in_plain_words(error: BaseException) -> str:
    """Python's own message names the engine's classes, which a rule never sees."""
    if not isinstance(error, AttributeError) or not error.name:
        return f"{type(error).__name__}: {error}"
    owner = error.obj
    if isinstance(owner, Operation):
        subject, members = owner.name, [*owner.signature, "result", "results", "type"]
        listed = f"its fields are {', '.join(owner.signature)}" if owner.signature else "it has no fields"
    else:
        kind = owner.api_name() if isinstance(owner, Symbolic) else getattr(owner, "__name__", type(owner).__name__)
        subject, members = "None" if owner is None else f"this {kind}", [name for name in dir(owner) if name[0] != "_"]
        listed = "docs/reference/api.md lists what it has" if isinstance(owner, Symbolic) else ""
        if isinstance(owner, Value):
            listed = "`defining_op` gives the op that has fields, and `type` its type"
    close = get_close_matches(error.name, members, n=1)
    return "; ".join(
        filter(None, (f"{subject} has no `{error.name}`", f"did you mean `{close[0]}`?" if close else listed))
    )
