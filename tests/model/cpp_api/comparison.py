"""Compares the model with the real library."""

from collections import defaultdict

from cpp_api import model, real
from cpp_api.results import of_library
from cpp_api.runs import quietly
from cpp_api.trials import arguments_of

_SHOWN = 3


def _faults(call, trials):
    """`trials` has the real outcome for each tuple of arguments."""
    sides = {"the interpreter": model.interpreted} | ({"the rule": model.as_a_rule} if call.python else {})
    differences, gave_a_result = defaultdict(list), set()
    for arguments, shown in trials.items():
        for side, evaluate in sides.items() if shown != real.LEFT_OUT else ():
            ours = model.outcome(evaluate, call, arguments)
            if ours == model.UNSUPPORTED:
                continue
            theirs = of_library(shown, has_types=evaluate is model.interpreted)
            if ours != (real.ABORTS if theirs == real.BREAKS_NEED else theirs):
                differences[side].append(f"on {list(arguments)}\n      {side}: {ours}\n      the library: {theirs}")
            elif ours not in (real.ABORTS, real.INVALID_IR):
                gave_a_result.add(side)
    for found in differences.values():
        yield from sorted(found, key=len)[:_SHOWN]
    if list(sides)[-1] not in gave_a_result:
        yield "it never gives a result to compare"
    if call.needs and real.BREAKS_NEED not in trials.values():
        yield "no arguments break the precondition that it states"


def differences(table, calls):
    """A report for each of `calls` on which the two differ."""
    trials = [(call, arguments) for call in calls for arguments in arguments_of(call)]
    outcomes = {call: {} for call in calls}
    for (call, arguments), shown in zip(trials, real.outcomes(table, trials), strict=True):
        outcomes[call][arguments] = shown
    faults = quietly(lambda: {call: list(_faults(call, own)) for call, own in outcomes.items()})
    return ["\n    ".join([str(call), *found]) for call, found in faults.items() if found]
