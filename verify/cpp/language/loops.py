"""Loops. The branches inside one are merged, and it forks only on ranks and on the structure of the IR."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Inconclusive
from verify.cpp.api.conversions import truth
from verify.cpp.language.scopes import Scope, statement
from verify.cpp.language.statements import run_nested, tested
from verify.cpp.language.summaries import NoCounter, NoSummary, bound_of, summarised
from verify.cpp.language.variables import declare, passing_of
from verify.cpp.library.ranges import range_of
from verify.cpp.source.syntax import Node
from verify.cpp.values.conditions import relative, with_known_ranks
from verify.cpp.values.flow import Action, Exits, Flow, Jump, branch, in_turn, leave, rejoined
from verify.cpp.values.integers import INT64, Integer
from verify.cpp.values.machine import Cell, merging
from verify.cpp.values.vectors import MAX_ITEMS, Vector
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.paths import TooLarge, current
from verify.smt.terms.values import FALSE, TRUE, Bool, context, is_concrete

MAX_ITERATIONS = 64
"""Of a loop whose end depends on the input."""
UNSUMMARISED_ITERATIONS = 3
"""How far a loop of any length is followed in search of a fault, if it has no summary."""


def _continued(body: Action) -> Exits:
    exits = body()
    return exits and rejoined(exits, Jump.CONTINUE)


def _is_open(test: Bool) -> bool:
    """Whether it is a bound that may be far off."""
    found = bound_of(test)
    return found is not None and max(found[1].high - found[0].low, found[0].high - found[1].low) > EXPANSION_LIMIT


def _unrolled(test: Callable[[], Bool], iteration: Action, first: Bool, limit: int, reason: str) -> Exits:
    flow, open_tests = Flow(), 0

    def step(number: int) -> Exits:
        nonlocal open_tests
        goes_on = relative(with_known_ranks(test())) if number else first
        is_open = not (goes_on.is_constant and flow.goes_on is TRUE)
        open_tests += is_open
        if is_open and goes_on.is_possible and (not goes_on.is_constant or number > EXPANSION_LIMIT):
            goes_on = goes_on if current().may_hold((context() & goes_on).term) else FALSE

        def run() -> Exits:
            if number > MAX_ITEMS and is_concrete():
                raise TooLarge
            if (open_tests > limit and not goes_on.is_constant) or open_tests > MAX_ITEMS // 16 or number > MAX_ITEMS:
                raise Inconclusive(reason)
            return iteration()

        return branch(goes_on, run, partial(leave, Jump.BREAK))

    all(flow.step(partial(step, number)) for number in count())
    return flow.exits()


def _repeat(
    test: Callable[[], Bool],
    body: Action,
    advance: Action = lambda: None,
    tests_first: bool = True,
    is_of_any_length: bool = False,
) -> Exits:
    def iteration() -> Exits:
        return in_turn([partial(_continued, body), advance])

    with merging():
        first = relative(with_known_ranks(test())) if tests_first else TRUE
        limit, reason = MAX_ITERATIONS, "this loop does not end, or not within the iterations that are followed"
        try:
            exits = (
                summarised(test, first, iteration)
                if is_of_any_length or _is_open(first)
                else _unrolled(test, iteration, first, limit, reason)
            )
        except NoSummary as refusal:
            limit = max(UNSUMMARISED_ITERATIONS, (ir_context().max_rank + 1) * isinstance(refusal, NoCounter))
            reason = f"this loop has no summary, since {refusal}; it was followed {limit} times"
            exits = _unrolled(test, iteration, first, limit, reason)
        return exits and rejoined(exits, Jump.BREAK)


def _testing(scope: Scope, statement_: Node, test: Node | None, value: Callable[[], Any]) -> Callable[[], Bool]:
    def run() -> Bool:
        scope.stand_at(statement_)
        return TRUE if test is None else truth(value())

    return run


@statement("for_statement")
def _for(scope: Scope, node: Node) -> Exits:
    inner = scope.inner()
    start, test, update = map(node.fields.get, ("initializer", "condition", "update"))
    if start is not None:
        inner.run(start) if start.type == "declaration" else inner.operand(start)

    def advance() -> None:
        if update is not None:
            inner.stand_at(node)
            inner.operand(update)

    testing = _testing(inner, node, test, lambda: test and inner.operand(test))
    return inner.closed(_repeat(testing, partial(run_nested, inner, node["body"]), advance))


@statement("while_statement")
def _while(scope: Scope, node: Node) -> Exits:
    inner = scope.inner()

    def test() -> Any:
        inner.variables.clear()
        return tested(inner, node["condition"])[1]

    testing = _testing(inner, node, node["condition"], test)
    return _repeat(testing, partial(run_nested, inner, node["body"]))


@statement("do_statement")
def _do(scope: Scope, node: Node) -> Exits:
    testing = _testing(scope, node, node["condition"], lambda: scope.operand(node["condition"]))
    return _repeat(testing, partial(run_nested, scope, node["body"]), tests_first=False)


@statement("for_range_loop")
def _for_each(scope: Scope, node: Node) -> Exits:
    outer = scope.inner()
    for each in node.fields["initializer"].children if "initializer" in node.fields else ():
        outer.run(each)
    items: Vector = range_of(outer.operand(node["right"]))
    declarator = node["declarator"]
    type_, passing = scope.namespace.type(node["type"], declarator), passing_of(node, declarator)

    def visit(item: Any) -> Exits:
        inner = outer.inner()
        inner.stand_at(node)
        declare(inner, declarator, type_, passing, item)
        return run_nested(inner, node["body"])

    if items.is_open:
        index = Cell(INT64.of(0), name="the position in the range")

        def advance() -> None:
            index.set(Integer(index.get().value + 1))

        exits = _repeat(
            lambda: index.get().value < items.size,
            lambda: visit(items.at(index.get().value, False)),
            advance,
            is_of_any_length=items.size.term.high > EXPANSION_LIMIT and not items.size.is_constant,
        )
        return outer.closed(exits)
    with merging():
        turns = [partial(_in_slot, there, partial(visit, item)) for there, item in items.slots]
        exits = in_turn(turns)
        return outer.closed(exits and rejoined(exits, Jump.BREAK))


def _in_slot(is_present: Bool, visit: Action) -> Exits:
    return branch(relative(is_present), partial(_continued, visit))
