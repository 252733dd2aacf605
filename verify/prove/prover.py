"""Proves obligations by abstraction. Each query only adds models, so one that is unsatisfiable is a proof."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, groupby, islice, product

from verify.prove.cases import MAX_CASES, cases
from verify.prove.goals import Goal
from verify.smt.solvers.integer_queries import ABSTRACTIONS, ACROSS_AXES, Abstraction, integer_query, thorough_queries
from verify.smt.solvers.local_search import LocalSearch
from verify.smt.solvers.query import Query
from verify.smt.solvers.search import has_numbers, is_nonlinear_in_bits
from verify.smt.solvers.solver import Answer, ScopedSolver, Solver
from verify.smt.solvers.width_queries import are_narrow, narrow_query, value_widths
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import Step, facts_of
from verify.smt.terms.symbols import Role
from verify.smt.theories.bitvectors import BitVectorWriter, NotFinite
from verify.smt.theories.bounded import flattened, is_definition
from verify.smt.theories.smtlib import is_nonlinear

_QUICK_EFFORT, _FULL_EFFORT = 1_500_000, 20_000_000
_LIGHT, _HEAVY = 30, 3000


def _selections(claim: Term, facts: Sequence[Term]) -> Iterator[Sequence[Term]]:
    """First the facts about the claim's own unknowns, which give a faster and more reusable proof. Then all."""
    if sum(fact.weight for fact in facts) > _HEAVY:
        support = claim.support
        for fact in facts:
            if fact.weight <= _LIGHT and fact.support & claim.support:
                support |= fact.support
        wider = support
        for fact in facts:
            if is_definition(fact) and fact.args[0].support & claim.support:
                wider |= fact.support
        for allowed in dict.fromkeys((support, wider)):
            related = [fact for fact in facts if not fact.support & ~allowed]
            if len(related) < len(facts):
                yield related
    yield facts


class Prover:
    """Remembers which facts each claim was proved from, and accepts it on any path that has those."""

    def __init__(self) -> None:
        self._cores: dict[Term, list[list[Term]]] = defaultdict(list)
        self._premises: dict[Term, Sequence[Term]] = {}
        self._failed_together: set[Term] = set()
        self._proved: list[tuple[str, list[Term]]] = []
        self._answers: dict[tuple[Term, tuple[Term, ...], bool], bool] = {}
        self._too_weak: dict[tuple[Term, Abstraction], list[set[Term]]] = defaultdict(list)
        """Facts from which the abstraction does not prove the claim. Nor then does it from fewer."""
        self._last_method = ""
        """Of a thorough proof. The next is likely to need the same."""
        self._thorough: dict[Term, Query | None] = {}
        self._local = LocalSearch()
        self._has_seen_a_fault = False

    @cached_property
    def _solver(self) -> ScopedSolver:
        return ScopedSolver(_QUICK_EFFORT)

    def queries(self) -> Iterator[Query]:
        """All that has been proved so far."""
        yield from (integer_query(method, t.and_(*parts)) for method, parts in self._proved)
        yield from (query for query in self._thorough.values() if query)

    def unproved(self, goal: Goal, premise: Term, is_moot: Callable[[Step], bool], insists: bool) -> Iterator[int]:
        """The members of `goal` that are not moot, and that a quick attempt does not prove.

        With `insists`, a claim on which that gives up gets a query of its own.
        """
        facts = dict.fromkeys(t.conjuncts(premise))
        steps = enumerate(goal.steps[: max(goal.members) + 1])
        stated = (pair for pair in steps if pair[1].condition is not t.TRUE)
        for are_members, run in groupby(stated, lambda pair: pair[0] in goal.members):
            pairs = list(run)
            together = are_members and self._follow_together(
                [step.condition for _, step in pairs], list(facts), insists
            )
            for position, step in pairs:
                is_open = are_members and not together and not is_moot(step)
                if is_open and not self._follows(step.condition, list(facts), ABSTRACTIONS, insists):
                    yield position
                facts.update(dict.fromkeys(step.facts))

    def is_proved(self, goal: Goal, premise: Term) -> bool:
        """Whether earlier proofs cover it. This asks no solver."""
        facts = {*t.conjuncts(premise), *facts_of(goal.steps[: min(goal.members)])}
        return all(self._is_known(goal.steps[member].condition, facts) for member in goal.members)

    def holds_at_once(self, goal: Goal, premise: Term) -> bool:
        """By one quick attempt for each member, which costs far less than a search that finds nothing."""
        facts = list(dict.fromkeys((*t.conjuncts(premise), *facts_of(goal.steps[: min(goal.members)]))))
        return all(self._follows(goal.steps[member].condition, facts, ABSTRACTIONS[:1]) for member in goal.members)

    def successor(self) -> Prover:
        """It knows the same proofs, and what it is asked has no bearing on this one."""
        other = Prover()
        other._cores.update({claim: list(cores) for claim, cores in self._cores.items()})
        return other

    def core(
        self,
        claim: Term,
        facts: Sequence[Term],
        is_doubted: bool = False,
        abstractions: Sequence[Abstraction] = ABSTRACTIONS,
    ) -> list[Term] | None:
        """Some of `facts` that imply `claim`, if a quick attempt proves it."""
        if not self._follows(claim, facts, abstractions, is_a_guess=is_doubted):
            return None
        known = set(facts)
        cores: list[Sequence[Term]] = [t.conjuncts(claim), *self._cores[claim], facts]
        return min((list(core) for core in cores if known.issuperset(core)), key=lambda core: len(core))

    def _is_known(self, claim: Term, facts: Set[Term]) -> bool:
        return any(facts >= set(core) for core in (t.conjuncts(claim), *self._cores[claim]))

    def _follow_together(self, claims: Sequence[Term], facts: Sequence[Term], insists: bool) -> bool:
        """Neighbouring claims about sizes tend to rest on the same steps, so one proof is quicker than one each."""
        known = set(facts)
        claims = [claim for claim in claims if not self._is_known(claim, known)]
        if len(claims) < 2 or not has_numbers(*claims, *facts):
            return False
        whole = t.and_(*claims)
        if self._failed_together.intersection(claims) or not self._follows(
            whole, facts, ABSTRACTIONS, insists and len(claims) == 2
        ):
            self._failed_together.update(claims)
            return False
        for claim in claims:
            self._cores[claim] += self._cores[whole][-1:]
        return True

    def proves(self, steps: Sequence[Step], claim: Term, across_axes: bool) -> bool:
        """Whether a quick attempt proves `claim` from `steps`. The same question gets the same answer."""
        facts = tuple(facts_of(steps))
        if (question := (claim, facts, across_axes)) not in self._answers:
            abstraction = ACROSS_AXES if across_axes else ABSTRACTIONS[0]
            self._answers[question] = self._follows(claim, facts, [abstraction], is_a_guess=True)
        return self._answers[question]

    def _follows(
        self,
        claim: Term,
        facts: Sequence[Term],
        abstractions: Sequence[Abstraction],
        insists: bool = False,
        is_a_guess: bool = False,
    ) -> bool:
        """Most obligations hold, so a model that breaks one is sought first only where there is cause for doubt."""
        known = set(facts)
        if self._is_known(claim, known):
            return True
        if all(self._is_too_weak(claim, abstraction, known) for abstraction in abstractions):
            return False
        is_doubted = is_a_guess or self._has_seen_a_fault
        if is_doubted and self._local.model(t.not_(claim), facts):
            return False
        if claim.weight + sum(fact.weight for fact in facts) > _HEAVY // 10 and self._by_bit_vectors(claim, facts):
            return True
        tried, selections = set(), list(_selections(claim, facts))
        if earlier := self._premises.get(claim):
            # What two paths have in common is likely to be on the others too.
            selections.insert(0, [fact for fact in earlier if fact in known])
        for abstraction, premises in product(abstractions, selections):
            if self._is_too_weak(claim, abstraction, set(premises)):
                continue
            axioms = abstraction.axioms([*premises, t.not_(claim)])
            if (attempt := (tuple(premises), len(axioms))) in tried:
                self._too_weak[claim, abstraction].append(set(premises))
                continue
            tried.add(attempt)
            if (core := self._solver.conflict(premises, [*axioms, t.not_(claim)])) is not None:
                self._cores[claim].append(core)
                self._premises[claim] = premises
                self._proved.append((abstraction.method, [*axioms, *core, t.not_(claim)]))
                return True
            if len(tried) == 1 and not is_doubted and self._local.model(t.not_(claim), facts):
                self._has_seen_a_fault = True
                return False
            if self._solver.gave_up:
                # A hard question is more often true than false, and is far quicker without tracking its facts.
                return insists and (self._by_cases(claim, facts) or self._by_one_query(claim, facts))
            self._too_weak[claim, abstraction].append(set(premises))
        return False

    def _is_too_weak(self, claim: Term, abstraction: Abstraction, facts: Set[Term]) -> bool:
        return any(facts <= each for each in self._too_weak.get((claim, abstraction), ()))

    def _by_cases(self, claim: Term, facts: Sequence[Term]) -> bool:
        """What is known of every element or axis is tried last. Most arithmetic does without it."""
        plain = [fact for fact in facts if not any(term.op in t.BINDERS for term in t.notable(fact))]
        for premises in dict.fromkeys(map(tuple, (plain, facts))):
            parts = list(islice(cases(claim, premises), MAX_CASES + 1))
            is_worth_it = len(parts) <= MAX_CASES and (len(parts) > 1 or len(premises) < len(facts))
            if is_worth_it and all(self._follows(*each, ABSTRACTIONS, insists=len(parts) > 1) for each in parts):
                self._cores[claim].append(list(premises))
                return True
        return False

    def _by_one_query(self, claim: Term, facts: Sequence[Term]) -> bool:
        formula = t.and_(*facts, t.not_(claim))
        query = next(thorough_queries(formula))
        if proved := _is_unsatisfiable(query):
            self._thorough[formula] = query
            self._cores[claim].append(list(facts))
        return proved

    def _by_bit_vectors(self, claim: Term, facts: Sequence[Term]) -> bool:
        """Comparisons of scalars at fixed widths are far easier as bits than as integers under a modulus."""
        formula = t.and_(*facts, t.not_(claim))
        found = t.notable(claim, *facts)
        symbols = [term.param for term in found if term.op == "apply"]
        if any(symbol.role in (Role.WIDTH, Role.RANK, Role.SIZE) for symbol in symbols) or any(
            map(is_nonlinear, found)
        ):
            return False
        try:
            query = Query("bit-vectors", "QF_BV", BitVectorWriter().assertion(flattened(formula).formula))
        except NotFinite:
            return False
        if proved := _is_unsatisfiable(query):
            self._thorough[formula] = query
        return proved

    def refutes(self, formula: Term) -> bool:
        """Whether `formula` has no model, by every means."""
        if formula is not t.FALSE and formula not in self._thorough:
            queries = chain(thorough_queries(formula), self._narrow_queries(formula))
            has_model = self._local.model(formula) is not None
            self._thorough[formula] = None if has_model else self._first_proof(queries)
        return formula is t.FALSE or self._thorough[formula] is not None

    def _first_proof(self, queries: Iterator[Query]) -> Query | None:
        passed = []
        for query in queries if self._last_method else ():
            passed.append(query)
            if query.method == self._last_method:
                passed.insert(0, passed.pop())
                break
        proof = next(filter(_is_unsatisfiable, chain(passed, queries)), None)
        self._last_method = proof.method if proof else self._last_method
        return proof

    def refutes_at_once(self, formula: Term) -> bool:
        """By an earlier proof, or by one quick attempt."""
        return bool(self._thorough.get(formula)) or self._follows(t.FALSE, list(t.conjuncts(formula)), ABSTRACTIONS[:1])

    def _narrow_queries(self, formula: Term) -> Iterator[Query]:
        widths = value_widths(formula)
        # Multipliers of sizes would cost Z3 its whole effort, and bits tell it nothing new about them.
        if any(is_nonlinear(term) and not is_nonlinear_in_bits(term) for term in t.notable(formula)):
            return
        if widths and self._follows(are_narrow(widths), list(t.conjuncts(formula)), ABSTRACTIONS[:1]):
            yield narrow_query(formula, widths)


def _is_unsatisfiable(query: Query) -> bool:
    for preprocess in (False, True):
        solver = Solver(_FULL_EFFORT, preprocess, query.logic)
        solver.load(query.commands)
        if (answer := solver.check()) is not Answer.UNKNOWN:
            return answer is Answer.UNSAT
    return False
