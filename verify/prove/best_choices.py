"""Lets the source choose after it has seen the target's result.

One choice must serve all the results together. So it is made for one element only if no other reads it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, product
from math import prod

from verify.base.unknowns import Unknown
from verify.semantics.refinement import Compared, Violation
from verify.smt.solvers.portfolio import QUICK, Question
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.floats import Float
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import integer, ite

_MAX_CASES = 32


def _choices_in(*terms: Term) -> list[Term]:
    applied = (term for term in t.subterms(*terms) if term.op == "apply" and term.param.role is Role.BITS)
    return [term for term in applied if term.param.key.kind == Unknown.SOURCE_CHOICE]


def _read_if(root: Term, choices: set[Term]) -> dict[Term, Term]:
    """For each of `choices`, a condition without which it has no bearing on `root`."""
    support = 0
    for choice in choices:
        support |= t.apply(choice.param, *[t.ZERO] * len(choice.args)).support
    reached: dict[Term, list[Term]] = defaultdict(list, {root: [t.TRUE]})
    for term in reversed(list(t.subterms(root, into_binders=True))):
        here = t.or_(*reached[term])
        is_branch = term.op == "ite" and not term.args[0].support & support
        guards = (t.TRUE, term.args[0], t.not_(term.args[0])) if is_branch else [t.TRUE] * len(term.args)
        for arg, guard in zip(term.args, guards, strict=True):
            reached[arg].append(t.and_(here, guard))
    return {choice: t.or_(*reached[choice]) for choice in choices}


def _is_private(element: Compared, fails: Term, uses: Sequence[Term], facts: Term) -> bool:
    """Whether no two positions of the element's tensor read one of `uses`, which apply one symbol."""
    if _choices_in(element.inside.term, *(arg for use in uses for arg in use.args)):
        return False
    read = _read_if(fails, set(_choices_in(fails)))
    points = [unknown.term for unknown in element.unknowns]
    other = {point: t.apply(point.param._replace(key=point.param.key._replace(argument="other"))) for point in points}
    collisions = (
        t.and_(read[a], t.substitute(read[b], other), *map(t.eq, a.args, (t.substitute(x, other) for x in b.args)))
        for a, b in product(uses, uses)
    )
    inside, apart = element.inside.term, t.not_(t.and_(*map(t.eq, other, other.values())))
    return Question(t.and_(facts, inside, t.substitute(inside, other), apart, t.or_(*collisions))).is_impossible(QUICK)


def _signaling_if_nan(element: Compared) -> Term | None:
    """The target's float, as a signaling NaN if it is a NaN. Only that can win through a chain of `maxnumf`."""
    own = element.output.type.element
    if not own.is_basic_float:
        return None
    number = Float(own.float_format, element.new.bits)
    return ite(number.is_nan, integer(FORMATS[own.float_format.concrete()].infinity + 1), number.bits.signed).term


def _fails_whatever_is_chosen(fails: Term, units: Sequence[Sequence[Term]], elements: Sequence[Compared]) -> Term:
    """The uses in a unit all get one value: an element of the target, or a zero of either sign."""
    options = []
    for uses in units:
        width = uses[0].args[0]
        wanted = [each.new.bits.signed.term for each in elements if each.new.bits.width.term is width]
        options.append([*dict.fromkeys([*wanted, t.ZERO, t.const(int(uses[0].low))])])
    is_few = prod(map(len, options)) <= _MAX_CASES
    cases: Iterable[Sequence[Term]] = (
        product(*options) if is_few else ([own[place] for own in options] for place in (0, -1))
    )
    if signaling := _signaling_if_nan(elements[0]):
        cases = chain(
            cases, [[signaling if uses[0].args[0] is elements[0].new.bits.width.term else t.ZERO for uses in units]]
        )
    return t.and_(
        *(
            t.substitute(fails, {use: value for uses, value in zip(units, case, strict=True) for use in uses})
            for case in cases
        )
    )


def with_best_choices(faults: Sequence[Violation], facts: Term) -> list[Term]:
    """Formulas that are all false only if, for some choice of the source's, none of `faults` happens."""
    fails: dict[Compared, Term] = defaultdict(lambda: t.FALSE)
    for fault in faults:
        assert fault.element is not None
        fails[fault.element] = t.or_(fails[fault.element], fault.happens.term)
    readers: dict[Key, dict[Compared, list[Term]]] = defaultdict(lambda: defaultdict(list))
    for element, formula in fails.items():
        for use in _choices_in(formula):
            readers[use.param.key][element].append(use)
    units: list[tuple[list[Compared], list[Term]]] = []
    for own in readers.values():
        uses = list(dict.fromkeys(use for each in own.values() for use in each))
        if any(element.unknowns for element in own):
            [element, *others] = own
            if not others and _is_private(element, fails[element], uses, facts):
                units.append(([element], uses))
        elif all(arg.op == "const" for use in uses for arg in use.args):
            units += [([element for element in own if use in own[element]], [use]) for use in uses]
        else:
            units.append((list(own), uses))
    groups = {element: [element] for element in fails}
    for elements, _ in units:
        merged = list(dict.fromkeys(each for element in elements for each in groups[element]))
        groups.update(dict.fromkeys(merged, merged))
    return [
        _fails_whatever_is_chosen(
            t.or_(*(fails[each] for each in group)), [uses for own, uses in units if own[0] in group], group
        )
        for element, group in groups.items()
        if element is group[0]
    ]
