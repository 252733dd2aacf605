"""Asks the solver about one formula whose types are all known."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from math import inf

from verify.smt.solvers.integer_queries import thorough_queries
from verify.smt.solvers.local_search import LocalSearch
from verify.smt.solvers.query import Query
from verify.smt.solvers.sampling import has_plain_model
from verify.smt.solvers.solver import LINEAR as LINEAR_LOGIC
from verify.smt.solvers.solver import Answer, Solver
from verify.smt.terms import allowance
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.float_terms import LINEAR, format_at, spelled_out, with_capped_integers
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Domain, Role
from verify.smt.theories.bitvectors import NotFinite, resized
from verify.smt.theories.bounded import flattened
from verify.smt.theories.float_lemmas import float_lemmas
from verify.smt.theories.ieee import MAX_CAP, OPERATORS, IEEEWriter
from verify.smt.theories.quantifiers import instances
from verify.smt.theories.signs import magnitude_lemmas, without_plain_bitwise
from verify.smt.theories.smtlib import is_nonlinear

QUICK, PATIENT, THOROUGH = 400_000, 4_000_000, 30_000_000
"""Efforts, in Z3's own measure."""
_QUICK_QUERIES = 3
_LINEAR_BONUS = 4
"""Its steps are that much quicker."""
_MAX_REPAIRED = 3000
"""The weight of a formula, which also bounds its depth."""
_WIDE = 1 << 40
_BITWISE = {"bit_and", "bit_or", "bit_xor", "shl", "shr", "pow2"}
_LINEAR_OPERATORS = {
    *("const", "apply", "not", "and", "or", "ite", "eq", "le", "add", "mul", "min", "max", "div", "mod"),
    *("wrap", "swrap", "congruent"),
}
_SMALL_SIZE, _SMALL_DIVISOR = 1 << 16, 1 << 8


def _checked(query: Query, effort: int, preprocess: bool = False) -> tuple[Answer, Solver]:
    allowance.spend(allowance.PER_QUERY + allowance.PER_CHARACTER * len(query.commands))
    solver = Solver(effort, preprocess, query.logic)
    solver.load(query.commands)
    answer = solver.check()
    price = allowance.PER_BIT_VECTOR_RESOURCE if query.logic.endswith("BV") else allowance.PER_INTEGER_RESOURCE
    allowance.note_spent(price * solver.resources_used())
    return answer, solver


def _multiplies_large_sizes(term: Term) -> bool:
    def is_large_size(each: Term) -> bool:
        return each.op == "apply" and each.param.role is Role.SIZE and each.high > _SMALL_SIZE

    return any(is_nonlinear(each) and any(map(is_large_size, t.notable(each))) for each in t.notable(term))


class _Writer(IEEEWriter):
    """A comparison that is unbounded, or that multiplies large sizes, becomes an unknown. That only adds models."""

    def __init__(self, has_sizes: bool, multiplies: bool) -> None:
        super().__init__()
        self._has_sizes, self._multiplies = has_sizes, multiplies
        self._low_bits_of: dict[Term, tuple[str, int]] = {}
        self.is_exact = True

    def _predicate(self, term: Term) -> str:
        try:
            if self._has_sizes and term.args and not term.args[0].is_bool and _multiplies_large_sizes(term):
                raise NotFinite
            return super()._predicate(term)
        except NotFinite:
            self.is_exact = False
            return self.declare(term, "comparison", [], "Bool")

    def _number(self, term: Term, bits: int) -> str:
        if term.op == "mul" and is_nonlinear(term) and not self._multiplies:
            self.is_exact, sort = False, f"(_ BitVec {bits})"
            times, (a, b) = self.declare(bits, "times", [sort, sort], sort), (self.low_bits(x, bits) for x in term.args)
            self._commands.append(f"(assert (= ({times} {a} {b}) ({times} {b} {a})))")
            return f"({times} {a} {b})"
        if term.op != "apply" or term.high - term.low < inf:
            return super()._number(term, bits)
        # Only the low bits of an unbounded unknown can be read.
        name, known = self._low_bits_of.get(term, ("", 0))
        if bits > known:
            more = self.declare((term, bits), "more", [], f"(_ BitVec {bits - known})")
            name, known = self._low_bits_of[term] = f"(concat {more} {name})" if known else more, bits
        return resized(name, known, bits)


class BitProblem:
    """A formula over bit-vectors and IEEE floats."""

    def __init__(self, formula: Term, is_whole: bool = True, is_search: bool = False) -> None:
        """Without `is_whole`, products are uninterpreted, and float operators that round are known by their lemmas.

        For a search, the integer part of a float may be wrong where it is huge.
        """
        found = list(t.subterms(formula))
        has_binders = any(term.op in t.BINDERS for term in found)
        if has_binders:
            formula = t.and_(formula, *instances([formula], (Domain.LANE, Domain.AXIS)))
        exact = OPERATORS if is_whole else ()
        floats = [term for term in t.subterms(formula) if term.op == "float"]
        if floats and (is_search or not any(map(_is_huge_integer_part, floats))):
            formula = with_capped_integers(formula, MAX_CAP)
        rough = [term for term in t.subterms(formula) if term.op == "float" and term.param not in (*LINEAR, *exact)]
        facts = [lemma.term for term in rough for lemma in float_lemmas(term)]
        # A lemma about swapped operands brings in a term that needs its own.
        swapped = (term for term in t.subterms(*facts) if term.op == "float" and term.param in ("add", "multiply"))
        facts += [lemma.term for term in swapped if not is_whole and term not in rough for lemma in float_lemmas(term)]
        self._problem = flattened(spelled_out(t.and_(formula, *facts)) if floats else formula, exact)
        self._writer = _Writer(any(term.op == "apply" and term.param.role is Role.SIZE for term in found), is_whole)
        rounds = any(term.param not in LINEAR for term in floats)
        multiplies = any(term.op == "mul" and is_nonlinear(term) for term in t.subterms(self._problem.formula))
        logic = "QF_FPBV" if is_whole and rounds else "QF_UFBV" if multiplies and not is_whole else "QF_BV"
        self.query = Query("bit-vectors", logic, self._writer.assertion(self._problem.formula))
        self.is_exact = self._writer.is_exact and not has_binders and not rough and not is_search

    def model(self, effort: int) -> Model | None:
        if self._problem.formula is t.FALSE:
            return None
        answer, solver = _checked(self.query, effort)
        if answer is not Answer.SAT:
            return None
        found, values = solver.values(), {}
        for variable in self._problem.applications:
            value = found.get(self._writer.name_of(variable), int(min(max(0, variable.low), variable.high)))
            values[variable] = t.truth(value) if variable.is_bool else t.const(value)
        return self._problem.model(values)


def _is_huge_integer_part(term: Term) -> bool:
    """No bit-vector that we use holds it."""
    return (
        term.param == "integer_part"
        and term.args[0].op == "const"
        and format_at(term.args[0].param).max_exponent >= MAX_CAP
    )


def _is_hard_in_bits(term: Term) -> bool:
    return is_nonlinear(term) and term.op != "mul" and term.args[1].high > _SMALL_DIVISOR


def _is_wide_unknown(term: Term) -> bool:
    """A size, a position or an index, but no element of a tensor."""
    if term.op != "apply" or term.high - term.low <= _WIDE:
        return False
    return term.param.role is not Role.BITS or term.args[-1].op == "const"


def _has_easy_model(formula: Term) -> bool:
    """Then it has no proof, and no solver need be asked.

    Plain samples suit floats and formulas of any size. Repair finds the odd values, but only in a small formula.
    """
    is_small = formula.weight <= _MAX_REPAIRED
    return has_plain_model(formula) or (is_small and LocalSearch().model(formula) is not None)


class Question:
    """A formula that a proof needs to have no model. It can be tried again with more effort."""

    def __init__(self, formula: Term) -> None:
        self.formula = formula
        self._answer = {t.FALSE: True, t.TRUE: False}.get(formula)
        self._effort = 0
        self._unmade = self._queries()
        self._open: list[tuple[Query, bool]] = []
        """Those that the solver gave up on, each with whether it is exact."""

    def _queries(self) -> Iterator[tuple[Query, bool]]:
        """The likeliest to succeed comes first."""
        found = list(t.subterms(self.formula))

        def in_bits(is_whole: bool) -> tuple[Query, bool]:
            problem = BitProblem(self.formula, is_whole)
            return problem.query, problem.is_exact

        def in_integers() -> Iterator[tuple[Query, bool]]:
            formula = without_plain_bitwise(self.formula)
            queries = thorough_queries(t.and_(formula, *magnitude_lemmas(formula)), floats=False)
            yield from ((query, is_linear) for query in queries)

        operators = {term.op for term in found}
        multiplies, is_wide = any(map(is_nonlinear, found)), any(map(_is_wide_unknown, found))
        has_widths = any(term.op in ("wrap", "swrap", "congruent") and term.args[0].op != "const" for term in found)
        is_linear = not has_widths and not multiplies and operators <= _LINEAR_OPERATORS
        suits_bits = operators & _BITWISE or (operators & {"div", "mod"} and not is_wide)
        integers = in_integers()
        if not suits_bits or any(_is_hard_in_bits(term) or term.op in t.BINDERS for term in found):
            # Products of sizes and indices are beyond bit-vectors, so the other ways of taking them come first.
            yield from islice(integers, _QUICK_QUERIES if multiplies and is_wide and not suits_bits else 1)
            yield (rough := in_bits(is_whole=False))
        else:
            yield (rough := in_bits(is_whole=False))
            yield from islice(integers, 1)
        if not rough[1] and (whole := in_bits(is_whole=True)) != rough:
            yield whole
        yield from integers

    def is_impossible(self, effort: int) -> bool:
        if self._answer is None and not self._effort and _has_easy_model(self.formula):
            self._answer = False
        if self._answer is None and effort > self._effort:
            earlier, self._open, self._effort = self._open, [], effort
            for query, is_exact in chain(earlier, islice(self._unmade, _QUICK_QUERIES if effort == QUICK else None)):
                answer = _answer(query, effort)
                if answer is Answer.UNSAT or (answer is Answer.SAT and is_exact):
                    self._answer = answer is Answer.UNSAT
                    break
                self._open += [(query, is_exact)] * (answer is Answer.UNKNOWN)
        return self._answer is True


def _answer(query: Query, effort: int) -> Answer:
    for preprocess in (False,) if query.logic.endswith("BV") or effort == QUICK else (False, True):
        answer, _ = _checked(query, effort * (_LINEAR_BONUS if query.logic == LINEAR_LOGIC else 1), preprocess)
        if answer is not Answer.UNKNOWN:
            return answer
    return Answer.UNKNOWN
