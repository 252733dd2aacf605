"""Leaves out the inputs on which a step has no model, and sees to it that the result says so."""

from __future__ import annotations

from attrs import frozen

from verify.ir.context import ir_context
from verify.ir.errors import Unsupported
from verify.smt.paths import current
from verify.smt.values import Bool, given, is_concrete


@frozen
class Restriction:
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
        if not run.may_hold((~(is_covered := is_covered.simplified())).term):
            return
        # A rule that singles such inputs out must not be proved by what it does to the others.
        if not is_concrete() and not run.may_hold(is_covered.term):
            raise Unsupported(self.lacking)
        ir_context().bounds[self.dimension] = self.covered
        given(is_covered, self)
