"""Puts the queries of a proof to a second solver."""

from __future__ import annotations

from attrs import evolve

from verify.frontends.rules.results import CrossCheck, Result
from verify.prove.results import Verdict
from verify.smt.solvers.query import Query
from verify.smt.solvers.solver import Answer
from verify.toolchain.second_solver import Rejected, cvc5_answer


def cross_checked(result: Result, query: Query) -> Result:
    """`result` with one more query counted. The first disagreement makes it an error."""
    tally = result.cross_check or CrossCheck()
    try:
        answer = cvc5_answer(query.script)
    except Rejected as error:
        reason = f"cvc5 rejects a query ({query.method}): {error}"
    else:
        if answer is Answer.UNSAT:
            return evolve(result, cross_check=evolve(tally, confirmed=tally.confirmed + 1))
        if answer is Answer.UNKNOWN:
            return evolve(result, cross_check=evolve(tally, undecided=tally.undecided + 1))
        reason = f"cvc5 finds a model of a query that Z3 found unsatisfiable ({query.method})"
    if not tally.disputed:
        result = evolve(result, verdict=Verdict.ERROR, reason=reason)
    return evolve(result, cross_check=evolve(tally, disputed=tally.disputed + 1))
