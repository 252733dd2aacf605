"""Reaches a path by trying inputs that are near known ones, which is much quicker than solving."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, product

from verify.generate.neighbours import Variation, constant_widths
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Role
from verify.smt.theories.bounded import without_names
from verify.smt.theories.smtlib import is_nonlinear

_MAX_GUESSES = 400


def multiplies_constants(formula: Term) -> bool:
    products = [term for term in t.subterms(formula) if is_nonlinear(term)]
    return any(term.op == "apply" and term.param.role is Role.BITS for term in t.subterms(*products))


def _boundaries(width: int) -> list[int]:
    """The least special come first. An index is also read at half of its width."""
    sign, half = 1 << max(width - 1, 0), 1 << width // 2
    return [5, 11, -5, -11, 55, -55, -sign, sign - 1, half + 5, -half - 5, half, half // 2, -half // 2, -1, 1, 0]


def with_boundary_constants(model: Variation) -> Iterator[Variation]:
    widths = constant_widths(model)
    choices = islice(product(*map(_boundaries, widths.values())), _MAX_GUESSES)
    return (model.but(dict(zip(widths, values, strict=True))) for values in choices)


class _Guess:
    def __init__(self, model: Variation) -> None:
        self.model = model
        self._values: dict[Term, Term] = {}

    def value(self, term: Term) -> Term:
        if term not in self._values:
            self._values[term] = self._evaluate(term)
        return self._values[term]

    def _evaluate(self, term: Term) -> Term:
        if term.op in t.BINDERS:
            variable, count, body = term.args
            expanded = t.rebuild(term, (variable, self.value(count), body))
            return expanded if expanded.op in t.BINDERS else self.value(expanded)
        if term.op == "ite" and (condition := self.value(term.args[0])).op == "const":
            return self.value(term.args[1 if condition is t.TRUE else 2])
        args = tuple(map(self.value, term.args))
        if term.op != "apply" or any(arg.op != "const" for arg in args):
            return t.rebuild(term, args)
        value = self.model.value(term.param, tuple(arg.param for arg in args))
        return t.truth(bool(value)) if term.is_bool else t.const(value)


class Guesser:
    """Some inputs, each with the values that terms have on it."""

    def __init__(self) -> None:
        self._guesses: list[_Guess] = []

    def add(self, models: Iterable[Variation]) -> None:
        self._guesses += map(_Guess, models)

    def model_of(self, formula: Term) -> Variation | None:
        # A path's last conditions are the ones that tell it from the others.
        facts = list(t.conjuncts(without_names(formula)))[::-1]
        found = (guess for guess in self._guesses if all(guess.value(fact) is t.TRUE for fact in facts))
        return next((guess.model.but({}) for guess in found), None)
