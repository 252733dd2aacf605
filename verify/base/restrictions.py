"""Leaves out the inputs on which a step has no model, and sees to it that the result says so."""

from __future__ import annotations

from attrs import frozen

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.smt.terms.paths import current
from verify.smt.terms.values import Bool, given, is_concrete


@frozen
class Restriction:
    """A bound on inputs that some step of the model needs. It enters the scope of each result that meets it."""

    dimension: str
    covered: str
    """With `dimension`, an entry of the scope."""
    lacking: str
    """What has no model."""

    def __str__(self) -> str:
        return f"the model covers these {self.dimension}: {self.covered}"

    def impose(self, is_covered: Bool) -> None:
        """From here on only. What the rule did before is checked on the other inputs too."""
        run = current()
        is_covered = is_covered.simplified()
        left_out = (~is_covered).term
        if not run.may_hold(left_out):
            return
        # A rule that singles such inputs out must not be proved by what it does to the others. `may_hold` is quick
        # because it skips large facts and those about every axis, so a proof must be tried as well.
        if not is_concrete() and (not run.may_hold(is_covered.term) or run.proves(left_out, across_axes=True)):
            raise Unsupported(self.lacking)
        ir_context().note_bound(self.dimension, self.covered)
        given(is_covered, self)
