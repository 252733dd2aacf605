"""States a problem whose types are known as formulas, in one of the modes that a proof may suit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from attrs import frozen

from verify.base.faults import Claim
from verify.prove.best_choices import with_best_choices
from verify.prove.induction import inductions
from verify.prove.oracle import SolverOracle
from verify.semantics.comparison import Comparison
from verify.semantics.refinement import Violation
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import current, feasible

_MAX_SEPARATE_FORMULAS = 8


@frozen(eq=False)
class Stated:
    """One path in one mode."""

    comparison: Comparison
    defined: Term
    formulas: Sequence[Term]
    """The target refines the source if none has a model, and `beyond` has none either."""
    beyond: Term
    """Some loop has more iterations than were written out."""
    gained_flags: frozenset[str]
    is_inexact: bool
    _violations: Sequence[Violation]
    _facts: Term

    @cached_property
    def by_claim(self) -> Mapping[Claim, Term]:
        """The same as `formulas`, with one for each claim."""
        return _by_claim(self._violations, self._facts)


def stated(comparison: Comparison) -> Stated:
    violations, mode = list(comparison.violations()), comparison.mode
    world = comparison.world
    pairs = (each.output.inexact_flags for each in violations if each.output)
    flags = [(old or frozenset(), new or frozenset()) for old, new in pairs]
    violations = [each for each in violations if each.happens.is_possible]
    lemmas = inductions(comparison.source, comparison.target, t.or_(*(each.happens.term for each in violations)))
    defined = t.and_(feasible(current().steps), comparison.is_defined.term)
    first = t.or_(*(each.happens.term for each in violations if each.element is None))
    cutoffs = [happens.term if is_source else t.and_(defined, happens.term) for is_source, happens in world.cutoffs]
    beyond = t.and_(feasible(current().steps), t.or_(*cutoffs))
    corners = world.oracle.corners() if isinstance(world.oracle, SolverOracle) and violations else []
    facts = t.and_(defined, *corners, *lemmas, *(t.not_(happens.term) for _, happens in world.cutoffs))
    elements = [each for each in violations if each.element]
    # A reduction or a loop that is not written out hides the choices that it reads.
    if mode.opens_choices and not comparison.source.reductions and not world.is_abstract:
        later = with_best_choices(elements, defined)
    else:
        later = [each.happens.term for each in elements]
    later = [t.or_(*later)] if len(later) > _MAX_SEPARATE_FORMULAS else later
    formulas = [t.and_(facts, first), *(t.and_(facts, t.not_(first), each) for each in later)]
    gained = frozenset[str]().union(*(new - old for old, new in flags))
    possible = [each for each in formulas if each is not t.FALSE]
    return Stated(comparison, defined, possible, beyond, gained, any(map(any, flags)), violations, facts)


def _by_claim(violations: Sequence[Violation], facts: Term) -> dict[Claim, Term]:
    """Each claim is asked where those that it builds on hold."""
    ways: dict[Claim, list[Term]] = defaultdict(list)
    for each in violations:
        is_poison = each.element.new.poison.term if each.element and each.claim is Claim.VALUE else t.FALSE
        ways[each.claim].append(t.and_(each.happens.term, t.not_(is_poison)))
    formulas = {}
    for claim in (Claim.DEFINED, Claim.CALLS, Claim.SHAPE, Claim.VALUE, Claim.POISON):
        formulas[claim] = t.and_(facts, fails := t.or_(*ways[claim]))
        facts = facts if claim is Claim.VALUE else t.and_(facts, t.not_(fails))
    return formulas
