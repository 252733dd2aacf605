"""Control flow on many inputs at once.

Code gives the ways in which it was left, each with its condition and its store. These exclude each other, and cover
all inputs that ran the code and did not crash. They are joined where they meet again.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum
from typing import Any

from attrs import define, evolve

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.cpp.values.conditions import NO_WAY_ON, Dead, commit, relative
from verify.cpp.values.machine import Store, machine, merging
from verify.cpp.values.merging import UNSET, Choice, chosen, either
from verify.smt.terms.paths import ExplorationError, TooLarge, current
from verify.smt.terms.values import FALSE, TRUE, Bool, all_of, only_if


class Jump(Enum):
    """Where control goes."""

    NEXT = "next"
    BREAK = "break"
    CONTINUE = "continue"
    RETURN = "return"


@define(eq=False)
class Exit:
    """One way out of some code."""

    jump: Jump
    condition: Bool
    """Among the inputs that ran that code."""
    store: Store
    value: Any = None
    origin: Any = None
    """Of a `return`: its statement, and what made its value."""


Exits = list[Exit] | None
"""None if it just goes on."""

Action = Callable[[], Exits]


def leave(jump: Jump, value: Any = None, origin: Any = None) -> list[Exit]:
    return [Exit(jump, TRUE, machine().store, value, origin)]


def under(condition: Bool, action: Action) -> list[Exit]:
    """Runs `action` for the inputs that meet `condition`. It has no exits if none does, or if all crash."""
    if not relative(condition).is_possible:
        return []
    state = ir_context()
    outer = state.site, state.calls
    with only_if(condition), merging():
        try:
            exits = action()
        except (ExplorationError, TooLarge, RecursionError):
            raise
        except Exception as error:
            # What has no model costs only the inputs that reach it.
            is_dead, run = isinstance(error, Dead), current()
            if run.skips_checks and not is_dead and run.may_hold(run.context):
                raise
            with suppress(Dead):
                if not run.skips_checks and (not is_dead or run.may_hold(run.context)):
                    commit()
                    raise Unsupported(NO_WAY_ON) if is_dead else error from None
            exits = []
    state.site, state.calls = outer
    own = leave(Jump.NEXT) if exits is None else exits
    return [evolve(each, condition=condition & each.condition) for each in own]


def joined(exits: Sequence[Exit]) -> tuple[Store, Any]:
    """The store and the value of whichever was taken. It uses up their stores."""
    store, value = exits[-1].store, exits[-1].value
    for each in reversed(exits[:-1]):
        own, value = each.store, either(each.condition, each.value, value)
        for cell in own.keys() | store.keys():
            a, b = own.get(cell, cell.initial), store.get(cell, cell.initial)
            if a is not b:
                store[cell] = Choice(each.condition, a, b)
    return store, value


def rejoined(exits: Sequence[Exit], *jumps: Jump) -> Exits:
    """Those that make one of `jumps` go on together, with those that go on anyway."""
    going_on = [each for each in exits if each.jump is Jump.NEXT or each.jump in jumps]
    others = [each for each in exits if each not in going_on]
    if not going_on:
        return others
    machine().store, _ = joined(going_on)
    # Either form would do. The lighter one keeps the conditions of later code small.
    forms = [all_of(~each.condition for each in others), *[going_on[0].condition] * (len(going_on) == 1)]
    condition = min(forms, key=lambda each: each.term.weight)
    return [*others, Exit(Jump.NEXT, condition, machine().store)] if others else None


def decided(condition: Bool) -> Bool:
    """A constant, unless branches are being merged."""
    condition = relative(condition)
    return condition if machine().merges or condition.is_constant else TRUE if condition else FALSE


def _both_ways(condition: Bool, then: Action, otherwise: Action) -> list[Exit]:
    own = machine()
    before, own.store = own.store, dict(own.store)
    first = under(condition, then)
    own.store = before
    return first + under(~condition, otherwise)


def branch(condition: Bool, then: Action, otherwise: Action = lambda: None) -> Exits:
    """`condition` has been through `decided` or `relative`."""
    if condition.is_constant:
        return then() if condition else otherwise()
    return rejoined(_both_ways(condition, then, otherwise))


def choose(
    condition: Bool,
    then: Callable[[], Any],
    otherwise: Callable[[], Any],
    unify: Callable[[Any, Any], Any] | None = None,
) -> Any:
    """The same for expressions. `unify` converts the value of an arm, given that of the other."""
    if condition.is_constant:
        return then() if condition else otherwise()
    exits = _both_ways(condition, lambda: leave(Jump.NEXT, then()), lambda: leave(Jump.NEXT, otherwise()))
    if not exits:
        raise Dead
    if unify is not None:
        others = [each.value for each in reversed(exits)] if len(exits) > 1 else [UNSET]
        exits = [evolve(each, value=unify(each.value, other)) for each, other in zip(exits, others, strict=True)]
    machine().store, value = joined(exits)
    return chosen(value)


class Flow:
    """A sequence of actions. Each runs for the inputs that no earlier one has sent elsewhere."""

    __slots__ = ("_left", "goes_on")

    def __init__(self) -> None:
        self.goes_on = TRUE
        self._left: list[Exit] = []

    def step(self, action: Action) -> bool:
        """Whether any input goes on after it."""
        exits = action() if self.goes_on is TRUE else under(self.goes_on, action)
        if exits is None:
            return True
        following = next((each for each in exits if each.jump is Jump.NEXT), None)
        self._left += [each for each in exits if each is not following]
        self.goes_on = FALSE if following is None else decided(following.condition)
        if following is None or not self.goes_on.is_possible:
            return False
        machine().store = following.store
        if self.goes_on.is_constant:
            self.goes_on, self._left = TRUE, []
        return True

    def exits(self) -> Exits:
        if self.goes_on is TRUE:
            return None
        return [*self._left, *[Exit(Jump.NEXT, self.goes_on, machine().store)] * self.goes_on.is_possible]


def in_turn(actions: Sequence[Action]) -> Exits:
    flow = Flow()
    all(map(flow.step, actions))
    return flow.exits()
