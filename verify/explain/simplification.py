"""Simplifies a formula under the facts of its path.

A test that they decide becomes true or false, and a choice between values becomes the one value that it always gives.
Arithmetic stays as it is, since that is what a reader has to check.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from verify.explain.notation import LABEL
from verify.prove.prover import Prover
from verify.smt.solvers.explorer import near
from verify.smt.solvers.integer_queries import ABSTRACTIONS
from verify.smt.solvers.local_search import LocalSearch
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.evaluation import TooLargeToEvaluate, Valuation
from verify.smt.terms.symbols import Key, Role, Symbol
from verify.smt.theories.bounded import is_definition

_MAX_MODELS = 30
_MAX_ASKED, _MAX_PLAIN = 600, 40
"""The weight of the largest test that the solver is asked about, and of a term that may stand for a choice."""
_MAX_STAND_INS, _MAX_NEAR = 3, 400
_CHOICES = ("ite", "min", "max")


@cache
def _is_ground(term: Term) -> bool:
    return term.op != "bound" and all(map(_is_ground, term.args[1:2] if term.op in t.BINDERS else term.args))


def _outcomes(term: Term) -> Iterator[Term]:
    """What a choice may give, through any nesting of choices."""
    if term.op in _CHOICES and not term.label:
        for arm in term.args[-2:]:
            yield from _outcomes(arm)
    else:
        yield term


def _switched_on(term: Term) -> Term | None:
    """The unknown, such as a predicate, of a choice that tests it for one value."""
    if term.op != "ite" or term.args[0].op != "eq" or term.args[0].label:
        return None
    unknown, value = term.args[0].args
    is_option = unknown.op == "apply" and not unknown.args and unknown.param.role is Role.CHOICE
    return unknown if is_option and value.op == "const" else None


def _labelled(template: str, args: Sequence[Term], term: Term) -> Term:
    return t.apply(Symbol(Key(LABEL, template), Role.INTERNAL, term.is_bool, term.low, term.high), *args)


class Simplifier:
    """For one path. What it gives is for printing, since each labelled subterm has become an unknown."""

    def __init__(self, facts: Sequence[Term], sample: Mapping[Term, Term], prover: Prover) -> None:
        """`facts` are all those of the path. Each unknown of `sample` is taken to have its value there."""
        self._prover = prover
        self._at_sample = t.substitution(sample)
        self._definitions = {fact.args[0]: fact.args[1] for fact in facts if is_definition(fact)}
        self._facts, self._local = self._specialised(facts), LocalSearch()
        self._models: list[Valuation] = list(filter(None, [self._local.model(t.TRUE, self._facts)]))
        self._implied: dict[Term, bool] = {}
        self._widths = [each for each in t.notable(*facts) if each.op == "apply" and each.param.role is Role.WIDTH]

    def _specialised(self, facts: Sequence[Term]) -> list[Term]:
        """With the sample put in, they are several times smaller."""
        return list(dict.fromkeys(part for fact in facts for part in t.conjuncts(self._at_sample(fact))))

    def _is_seen_to_fail(self, claim: Term) -> bool:
        claim = self._at_sample(claim)
        with suppress(TooLargeToEvaluate):
            return not all(model.of(claim) for model in reversed(self._models))
        return False

    def _follows(self, claim: Term, facts: Sequence[Term]) -> bool:
        """Most claims are false of some model of the whole path, and need no solver."""
        if (claim := self._at_sample(claim)).op == "const":
            return claim is t.TRUE
        if claim not in self._implied:
            is_open = claim.weight <= _MAX_ASKED and _is_ground(claim) and not self._is_seen_to_fail(claim)
            if is_open and (model := self._local.model(t.not_(claim), self._facts)):
                self._models, is_open = [*self._models[-_MAX_MODELS:], model], False
            self._implied[claim] = is_open and self._is_plain(claim, self._facts, is_doubted=False)
        return self._implied[claim] and self._is_plain(claim, facts, is_doubted=True)

    def _is_plain(self, claim: Term, facts: Sequence[Term], is_doubted: bool) -> bool:
        """Whether it follows from the facts that are near to it. What is not found stays in the formula."""
        return self._prover.core(claim, near(claim, facts, _MAX_NEAR), is_doubted, ABSTRACTIONS[:1]) is not None

    def is_certain(self, condition: Term) -> bool:
        return self._follows(condition, self._facts)

    def _stand_ins(self, term: Term) -> Iterator[Term]:
        """Plainer terms that an integer may be equal to."""
        if term.op == "apply" and not term.args and term.param.role in (Role.WIDTH, Role.RANK, Role.POSITION):
            yield from (t.const(model.of(term)) for model in self._models[:1])
            yield from self._widths[: self._widths.index(term)] if term in self._widths else ()
        elif term.op in _CHOICES and not term.label and _is_ground(term):
            plain = (each for each in dict.fromkeys(_outcomes(term)) if self._at_sample(each).weight <= _MAX_PLAIN)
            yield from islice((each for each in plain if not self._is_seen_to_fail(t.eq(term, each))), _MAX_STAND_INS)

    def under(self, for_tests: Sequence[Term], for_values: Sequence[Term]) -> Callable[[Term], Term]:
        """Simplifies a formula. Both are some of the path's facts."""
        for_tests, for_values = self._specialised(for_tests), self._specialised(for_values)

        @cache
        def visit(term: Term) -> Term:
            if (fixed := self._at_sample(term)).op == "const":
                return fixed
            if term in self._definitions:
                return visit(self._definitions[term])
            if term.op == "not":
                return t.not_(visit(term.args[0])) if not term.label else tested(term)
            if term.is_bool:
                return tested(term)
            equal = (each for each in self._stand_ins(term) if self._follows(t.eq(term, each), for_values))
            return visit(stand_in) if (stand_in := next(equal, None)) else rebuilt(term)

        def tested(term: Term) -> Term:
            for value, literal in ((t.TRUE, term), (t.FALSE, t.not_(term))):
                if self._follows(literal, for_tests):
                    return value
            return rebuilt(term)

        def rebuilt(term: Term) -> Term:
            if term.label and term.label[0] == "{}":
                return visit(term.label[1][0])
            if term.label and not (term.op == "ite" and self._at_sample(term.args[0]).op == "const"):
                return _labelled(term.label[0], [visit(arg) for arg in term.label[1]], term)
            if _switched_on(term):
                return switch(term, ())
            if term.op == "ite":
                test, facts = term.args[0], for_tests if term.is_bool else for_values
                for literal, arm in zip((test, t.not_(test)), term.args[1:], strict=True):
                    if self._follows(literal, facts):
                        return visit(arm)
            parts = []
            for part in map(visit, term.args):
                if term.op in ("and", "or") and part is t.truth(term.op == "or"):
                    return part
                parts.append(part)
            return t.rebuild(term, tuple(parts))

        def switch(term: Term, passed: tuple[Term, ...]) -> Term:
            """Without the arms that no input takes. The tests of the arms before it are `passed`."""
            test, then, otherwise = term.args
            if self._follows(t.or_(*passed, test), for_values):
                return visit(then)
            goes_on = _switched_on(otherwise) is _switched_on(term) and not otherwise.label
            rest = switch(otherwise, (*passed, test)) if goes_on else visit(otherwise)
            return rest if self._follows(t.not_(test), for_values) else t.ite(test, visit(then), rest)

        def whole(formula: Term) -> Term:
            """The formula itself is known to hold, so only its parts are put to the test."""
            if formula.op == "not" and not formula.label:
                return t.not_(whole(formula.args[0]))
            return rebuilt(formula) if formula.is_bool and self._at_sample(formula).op != "const" else visit(formula)

        return lambda formula: _in_context(whole(formula), {}, {})


def _in_context(term: Term, known: Mapping[Term, Term], done: dict[Term, Term]) -> Term:
    """Uses the formula's own tests: in `a ∧ f`, and in `if a then f`, the test `a` is true within `f`."""
    if term in known or term in done:
        return known.get(term) or done[term]

    def given(arg: Term, *conditions: Term) -> Term:
        facts = [fact for condition in conditions for fact in (condition, *t.conjuncts(condition))]
        more = dict.fromkeys(facts, t.TRUE) | dict.fromkeys(map(t.not_, facts), t.FALSE)
        return _in_context(arg, {**known, **more}, {})

    if term.weight <= _MAX_ASKED and term.op in ("and", "or"):
        parts: list[Term] = []
        for arg in term.args:
            parts.append(given(arg, *(each if term.op == "and" else t.not_(each) for each in parts)))
        done[term] = t.rebuild(term, tuple(parts))
    elif term.weight <= _MAX_ASKED and term.op == "ite":
        test = _in_context(term.args[0], known, done)
        done[term] = t.ite(test, given(term.args[1], test), given(term.args[2], t.not_(test)))
    else:
        done[term] = t.rebuild(term, tuple([_in_context(arg, known, done) for arg in term.args]))
    return done[term]
