"""Summarises a loop that may run any number of times, such as one over the elements of a constant.

The body runs at an arbitrary iteration: first on trial, to learn what it does, and then for its obligations. What the
loop carries from one iteration to the next must have one of these forms, each of which gives its value at any
iteration without running the others:

- a counter or an iterator, which moves by the same step each time. The first iteration may choose that step;
- a vector that starts empty, and gains one item each time;
- a flag that stays as it is, that each iteration overwrites, or that stays set once it is set.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NoReturn

from attrs import evolve

from verify.base.context import ir_context
from verify.base.errors import Inconclusive, Unsupported
from verify.base.int64 import INT64_MAX
from verify.cpp.values.conditions import NOT_FOR_ALL, commit, is_sure, relative
from verify.cpp.values.flow import Action, Exit, Exits, Jump, under
from verify.cpp.values.integers import Integer
from verify.cpp.values.machine import Cell, Store, machine
from verify.cpp.values.merging import chosen
from verify.cpp.values.objects import APSInt
from verify.cpp.values.vectors import Cursor, Run, Vector
from verify.ir.attributes import Attribute
from verify.model.apfloat import APFloat
from verify.model.apint import APInt
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.floats import Float
from verify.smt.terms.paths import Step, StepKind, current
from verify.smt.terms.symbols import Domain, Key, Role
from verify.smt.terms.values import (
    AXIOM,
    Bool,
    Int,
    any_of,
    boolean,
    exists,
    forall,
    given,
    given_when_needed,
    ite,
    only_if,
    unconditionally,
    unknown_bool,
    unknown_int,
)
from verify.smt.terms.words import Word

Replacements = Mapping[Term, Term]


class NoSummary(Inconclusive):
    """The loop does something that has no closed form here."""


class NoCounter(NoSummary):
    """Its condition may have only looked like a bound that is far off."""


def _refuse(reason: str) -> NoReturn:
    raise NoSummary(reason)


def _substituted(value: Any, replacements: Replacements) -> Any:
    def of(part: Any) -> Any:
        return _substituted(part, replacements)

    match value:
        case Bool() | Int():
            return type(value)(t.substitute(value.term, replacements))
        case Word():
            return Word(of(value.width), of(value.raw))
        case Integer():
            return Integer(of(value.value), value.kind)
        case APInt():
            return APInt(of(value.bits))
        case APSInt():
            return APSInt(of(value.number), of(value.is_unsigned))
        case APFloat():
            return APFloat(Float(of(value.number.format), of(value.bits)))
        case Attribute() if not (~value.type.is_one_element).is_possible:
            element, bits = value.type.element, of(value.first)
            own = evolve(value.type, element=evolve(element, family=of(element.family), width=of(element.width)))
            return evolve(value, type=own, form=of(value.form), lane=lambda _: bits)
    return _refuse("it collects items that are not numbers")


def bound_of(test: Bool) -> tuple[Term, Term, int] | None:
    """The two sides of a test such as `i < n`, `i != n` or `i <= n`, and what to add to `n` for the end."""
    term = test.term
    if term.op == "le":
        return term.args[0], term.args[1], 1
    if term.op == "not" and term.args[0].op == "le":
        return term.args[0].args[1], term.args[0].args[0], 0
    if term.op == "not" and term.args[0].op == "eq" and not term.args[0].args[0].is_bool:
        return term.args[0].args[0], term.args[0].args[1], 0
    return None


def _position(value: Any) -> Int | None:
    return value.value if isinstance(value, Integer) else value.position if isinstance(value, Cursor) else None


def _moved(value: Any, distance: Int) -> Any:
    return (
        evolve(value, value=value.value + distance)
        if isinstance(value, Integer)
        else Cursor(value.range, value.position + distance)
    )


def _is_choice_of_numbers(term: Term) -> bool:
    return term.op == "const" or (term.op == "ite" and all(map(_is_choice_of_numbers, term.args[1:])))


def _times(step: Int, count: Int) -> Int:
    """The product stays linear, since the step is a choice of numbers."""
    if step.is_constant:
        return step * count
    condition, then, otherwise = step.term.args
    return ite(Bool(condition), _times(Int(then), count), _times(Int(otherwise), count))


def _unread(_: Int) -> NoReturn:
    _refuse("it reads the items that it collects")


@contextmanager
def _on_trial() -> Iterator[None]:
    """Nothing is checked inside, since the state may be one that the loop never has, and the IR cannot change."""
    run, state = current(), ir_context()
    outer, place, run.skips_checks = run.skips_checks, (state.site, state.calls), True
    try:
        yield
    except Unsupported as error:
        state.site, state.calls = place
        raise (error if isinstance(error, NoSummary) else NoSummary(str(error))) from None
    finally:
        run.skips_checks = outer


def _some_iteration(name: str) -> Int:
    return unknown_int(Key("element", argument=name), role=Role.POSITION, low=0, high=INT64_MAX - 1)


class _Summary:
    def __init__(self, test: Callable[[], Bool], iteration: Action) -> None:
        self._test, self._iteration = test, iteration
        self._start, self._last_old = machine().store, machine().cells
        self._name = str(ir_context().next_serial("element"))
        self._at = _some_iteration(self._name)
        self._steps: dict[Cell, Int] = {}
        self._flags: dict[Cell, Bool] = {}
        """What each holds as the arbitrary iteration starts."""
        self._vectors: list[Cell] = []

    def _initial(self, cell: Cell) -> Any:
        return chosen(self._start.get(cell, cell.initial))

    def _moves_with_the_loop(self, term: Term) -> bool:
        return bool(term.support & self._at.term.support)

    def _is_steady_step(self, step: Int) -> bool:
        return _is_choice_of_numbers(step.term) and not self._moves_with_the_loop(step.term)

    def _learn(self, before: Store, after: Store) -> bool:
        """Whether the iteration has changed any variable that was not known to be carried."""
        known = {*self._steps, *self._flags, *self._vectors}
        old = sorted(
            (cell for cell in after if cell.serial <= self._last_old and cell not in known),
            key=lambda cell: cell.serial,
        )
        changed = [cell for cell in old if after[cell] is not before.get(cell, cell.initial)]
        for cell in changed:
            first, second = self._initial(cell), chosen(after[cell])
            a, b = _position(first), _position(second)
            if type(first) is Bool:
                key = Key("flag", argument=f"{self._name}.{len(self._flags)}")
                self._flags[cell] = unknown_bool(key, self._at, domain=Domain.LANE)
            elif isinstance(first, Vector) and not first.own and first.head is None:
                self._vectors.append(cell)
            elif a is not None and b is not None and self._is_steady_step(b - a):
                self._steps[cell] = b - a
            else:
                _refuse(f"it carries `{cell.name}` from one iteration to the next")
        return bool(changed)

    def _state(self, at: Int, items: Mapping[Cell, Callable[[Int], Any]]) -> Store:
        """As an iteration starts, but for the flags."""
        store = self._start | {
            cell: _moved(self._initial(cell), _times(step, at)) for cell, step in self._steps.items()
        }
        return store | {
            cell: evolve(self._initial(cell), head=Run(at, items.get(cell, _unread))) for cell in self._vectors
        }

    def _count(self) -> Int:
        """How often it runs, unless it leaves early."""
        writes = machine().writes
        first, test = len(writes), relative(self._test())
        if any(cell.serial <= self._last_old for cell in writes[first:]):
            _refuse("its condition changes a variable")
        for counter, end, extra in filter(None, [bound_of(test)]):
            is_inequality = test.term.args[0].op == "eq" and test.term.op == "not"
            counter, end = (end, counter) if is_inequality and self._moves_with_the_loop(end) else (counter, end)
            start = Int(t.sub(counter, self._at.term))
            count = Int(end) + extra - start
            if not self._moves_with_the_loop(count.term) and (not is_inequality or is_sure(count >= 0)):
                return count.max(0)
        raise NoCounter("its condition is not a counter that runs up to a bound")

    def _refuse_forks(self, first: int) -> None:
        for step in current().steps[first:]:
            if step.kind is not StepKind.CHECK and step.note is not AXIOM and self._moves_with_the_loop(step.condition):
                _refuse(NOT_FOR_ALL)

    def _try_out(self, first_test: Bool) -> tuple[Int, Store, list[Exit]]:
        """At the arbitrary iteration. It is run again if that shows a further variable to be carried."""
        own = machine()
        own.store = dict(self._start)
        for each in under(first_test, self._iteration):
            each.jump is Jump.NEXT and self._learn(self._start, each.store)
        while True:
            own.store = dict(before := self._state(self._at, {}) | self._flags)
            first, count = len(current().steps), self._count()
            exits = under(self._at < count, self._iteration)
            self._refuse_forks(first)
            if not any(self._learn(before, each.store) for each in exits if each.jump is Jump.NEXT):
                return count, before, exits

    def _verify_step(self, before: Store, after: Store) -> dict[Cell, Any]:
        """Gives the item that each vector has gained."""
        for cell, step in self._steps.items():
            old, new = before[cell], chosen(after[cell])
            is_same_range = not isinstance(old, Cursor) or old.range is new.range
            position, wanted = _position(new), _position(_moved(old, step))
            if not is_same_range or position is None or wanted is None or not is_sure(position == wanted):
                _refuse(f"`{cell.name}` does not move by a fixed step")
        items = {}
        for cell in self._vectors:
            vector: Vector = chosen(after[cell])
            if vector.head is not before[cell].head or len(vector.own) != 1 or not is_sure(vector.own[0][0]):
                _refuse(f"`{cell.name}` does not gain one item in each iteration")
            items[cell] = chosen(vector.own[0][1])
        return items

    def _for(self, condition: Bool, point: Int) -> Bool:
        # A binder inside it would capture the variable of the one that it is put into.
        if any(each.op in t.BINDERS and self._moves_with_the_loop(each) for each in t.notable(condition.term)):
            _refuse("it has a loop over elements inside it")
        own: Bool = _substituted(condition, {self._at.term: point.term})
        return own

    def _steady(self, following: Mapping[Cell, Bool], goes_on: Bool) -> dict[Term, Term]:
        """The flags that each iteration which goes on leaves as they were, each with its value."""
        steady: dict[Term, Term] = {}
        for cell, flag in self._flags.items():
            if (first := self._initial(cell)).is_constant:
                fixed = {flag.term: first.term}
                with only_if(_substituted(goes_on, fixed)):
                    if relative(_substituted(following[cell], fixed)).term is first.term:
                        steady |= fixed
        return steady

    def _closed_forms(
        self, count: Int, following: Mapping[Cell, Bool], steady: Replacements
    ) -> tuple[dict[Term, Term], Store]:
        """What each flag holds as an iteration starts, and what it holds if the loop runs to its end."""
        known, final, at = dict(steady), dict[Cell, Any](), self._at
        for cell, flag in self._flags.items():
            first = self._initial(cell)
            if flag.term in steady:
                final[cell] = first
                continue
            if_set, if_clear = (_substituted(following[cell], {**steady, flag.term: own}) for own in (t.TRUE, t.FALSE))
            if self._reads_a_flag(if_set) or self._reads_a_flag(if_clear):
                _refuse(f"`{cell.name}` depends on another flag")
            if if_set.term is if_clear.term:
                known[flag.term] = ite(at > 0, self._for(if_set, (at - 1).max(0)), first).term
                final[cell] = ite(count > 0, self._for(if_set, count - 1), first)
                continue
            first = boolean(bool(first))
            stays, flips = (if_clear, ~if_set) if first else (if_set, if_clear)
            with only_if(at < count):
                if not is_sure(stays != first):
                    _refuse(f"`{cell.name}` is neither overwritten nor kept once it is set")
            has_flipped = bool(exists(Domain.LANE, count, partial(self._for, flips)))
            known[flag.term] = (first != (at > self._first_with(flips, count)) if has_flipped else first).term
            final[cell] = first != has_flipped
        return known, final

    def _first_with(self, condition: Bool, count: Int) -> Int:
        """Some iteration is known to meet it."""
        first = _some_iteration(str(ir_context().next_serial("element")))
        is_earliest = forall(Domain.LANE, first, partial(self._for, ~condition))
        given_when_needed((first < count) & self._for(condition, first) & is_earliest)
        return first

    def _reads_a_flag(self, condition: Bool) -> bool:
        support = condition.term.support & ~self._at.term.support
        return any(support & flag.term.support for flag in self._flags.values())

    def exits(self, first_test: Bool) -> Exits:
        own, at = machine(), self._at
        with _on_trial():
            count, before, exits = self._try_out(first_test)
        following = next((each for each in exits if each.jump is Jump.NEXT), None)
        others, is_running = [each for each in exits if each is not following], at < count
        if following is None:
            _refuse("no iteration goes on to the next")
        with only_if(is_running):
            goes_on, leaves = relative(following.condition), relative(any_of(each.condition for each in others))
            with only_if(goes_on):
                items = self._verify_step(before, following.store)
                flags = {cell: relative(chosen(following.store[cell])) for cell in self._flags}
            steady = self._steady(flags, goes_on)
        if self._reads_a_flag(leaves := _substituted(leaves, steady)):
            _refuse("whether it leaves early depends on a flag that changes")
        known, final = self._closed_forms(count, flags, steady)
        made = {cell: partial(self._item, _substituted(item, known)) for cell, item in items.items()}
        if leaves_early := leaves.is_possible and bool(exists(Domain.LANE, count, partial(self._for, leaves))):
            given_when_needed(forall(Domain.LANE, at, partial(self._for, ~leaves)))
        own.store = self._state(at, made) | {cell: _substituted(flag, known) for cell, flag in self._flags.items()}
        first = len(current().steps)
        with only_if(at <= count):
            self._test()
        exits = under(is_running, self._iteration)
        self._refuse_forks(first)
        if leaves_early:
            # Its obligations held for any iteration up to the first that leaves, so now it can be that one.
            given(is_running & leaves)
            return [each for each in exits if each.jump is not Jump.NEXT]
        self._assume_checks(count, current().steps[first:])
        own.store = self._state(count, made) | final
        return None

    def _item(self, item: Any, point: Int) -> Any:
        return _substituted(item, {self._at.term: point.term})

    def _assume_checks(self, count: Int, steps: Sequence[Step]) -> None:
        """Later code runs only if no iteration has crashed."""
        checks = Bool(t.and_(*(each.condition for each in steps if each.kind is StepKind.CHECK)))
        is_simple = not any(each.op in t.BINDERS and self._moves_with_the_loop(each) for each in t.notable(checks.term))
        if is_simple and self._moves_with_the_loop(checks.term):
            given_when_needed(forall(Domain.LANE, count, partial(self._for, checks)))


def summarised(test: Callable[[], Bool], first_test: Bool, iteration: Action) -> Exits:
    """Raises `NoSummary`, and then leaves the store as it was."""
    commit()
    start = machine().store
    try:
        with unconditionally():
            return _Summary(test, iteration).exits(first_test)
    except NoSummary:
        machine().store = start
        raise
