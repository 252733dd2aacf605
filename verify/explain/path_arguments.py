"""Writes the argument of one path: what could go wrong, and the facts of the minimal core that rule it out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from attrs import evolve

from verify.base.faults import SAME_NESTS, Claim, Fault, Obligation
from verify.explain.arguments import ANY_TARGET, MAX_INSTANCES, NEVER_POISON, Argument, Premise, Source
from verify.explain.cases import Walked, claim_of, distinctions
from verify.explain.cores import minimal_core
from verify.explain.enumerations import Enumerations
from verify.explain.notation import Notation, Vocabulary
from verify.explain.origins import Origin, branch_words, hazards_by_fact, origins, own_names
from verify.explain.simplification import Simplifier
from verify.prove.prover import Prover
from verify.semantics.index_width import as_read
from verify.semantics.refinement import Compared
from verify.smt.solvers.local_search import LocalSearch
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import Step, StepKind
from verify.smt.theories.bounded import is_definition

_SHORT = 8
"""An argument with more lines of formulas is tried again with literals for the entries of its lists."""
_ORDER: Sequence[str] = (SAME_NESTS, Claim.VALUE, Claim.POISON, Claim.SHAPE)
_SMALL = 25
"""In subterms."""
_MAX_ROUTINE = 60
"""A larger claim that is not telling is given in words alone."""

Cores = Mapping[int, Sequence[Term]]
"""By the number of each step that is claimed."""


def _with_lemmas(path: Walked) -> Walked:
    steps = list(path.steps)
    for place, claim, words in reversed(path.result.context.lemmas):
        steps.insert(place, Step(StepKind.CHECK, claim, Obligation(Fault.MISCOMPILE, words)))
    return evolve(path, steps=steps)


def _named_conjuncts(condition: Term) -> Iterator[Term]:
    if condition.label or (condition.op == "not" and condition.args[0].label):
        yield condition
    elif condition.op == "and":
        yield from chain.from_iterable(map(_named_conjuncts, condition.args))
    elif condition.op == "not" and condition.args[0].op == "or":
        yield from chain.from_iterable(_named_conjuncts(t.not_(arg)) for arg in condition.args[0].args)


def _telling_first(origin: Origin) -> int:
    return -origin.source


def _size(argument: Argument) -> int:
    return sum(map(len, argument.formulas))


class PathArguments:
    """The cores are minimal at the ranks of one sample input, at which the formulas are written out."""

    def __init__(self, path: Walked, forks: Container[Term], ranks: dict[Term, Term], prover: Prover) -> None:
        """`forks` has each condition that some path has branched on."""
        self._path, self._prover = _with_lemmas(path), prover
        self._origins = origins(self._path, forks)
        self._ranks = ranks
        self._at_ranks = t.substitution(ranks)
        self._names, self._enumerations = own_names(path), Enumerations(path.result.context.options)
        self._simplifiers: dict[tuple[Term, ...], Simplifier] = {}

    def _assumed(self, before: int) -> list[Term]:
        return [fact for fact, (at, origin) in self._origins.items() if at < before and origin.source]

    @cached_property
    def _literals(self) -> tuple[Term, ...]:
        """That entries are literals, for as many as the path allows."""
        facts, local, chosen = (
            list(map(self._at_ranks, self._assumed(len(self._path.steps)))),
            LocalSearch(),
            list[Term](),
        )
        for literal in self._path.result.context.literal_entries:
            chosen += [literal] * bool(local.model(t.and_(literal, *chosen), facts))
        return tuple(chosen)

    def _simplifier(self, further: tuple[Term, ...]) -> Simplifier:
        if further not in self._simplifiers:
            fixed = {t.not_(each): t.FALSE for each in further if each in self._path.result.context.literal_entries}
            facts = [*self._assumed(len(self._path.steps)), *further]
            self._simplifiers[further] = Simplifier(facts, self._ranks | fixed, self._prover)
        return self._simplifiers[further]

    def _notation(self, *formulas: Term, literals: Sequence[Term] = ()) -> Notation:
        aliases = dict(self._path.result.context.literal_entries[each] for each in literals)
        return Notation(formulas, Vocabulary(self._names, aliases, self._enumerations, bool(self._ranks)))

    def sample(self) -> tuple[str, ...]:
        by_value: dict[Term, list[str]] = defaultdict(list)
        for unknown, value in self._ranks.items():
            by_value[value].append(self._notation().name(unknown))
        if len(by_value) == 1 < len(self._ranks):
            return (f"every rank and length equal to {next(iter(by_value)).param}",)
        return tuple(" = ".join([*names, str(value.param)]) for value, names in by_value.items())

    def conditions(self, others: Sequence[Walked]) -> Iterator[Premise]:
        steps, tests = self._path.steps, branch_words(self._path)
        for condition in distinctions(self._path, others):
            facts = self._assumed(next((n for n, step in enumerate(steps) if step.condition is condition), 0))
            shown = self._simplifier(()).under(facts, facts)(condition)
            notation = self._notation(shown := condition if shown.op == "const" else shown)
            formula = (*notation.lines(shown), *notation.abbreviations())
            is_shown = condition not in tests or len(formula) == 1
            yield Premise(tests.get(condition, ""), formula if is_shown else (), Source.RULE)

    def _compared(self, step: Step) -> Compared | None:
        violation = (self._path.result.seen or {}).get(step)
        return violation.element if violation else None

    def arguments(self, skipped: Container[object]) -> Iterator[Argument]:
        """One for all the obligations that have the same words, and are about the same result."""
        comparison = self._path.result.comparison
        hazards = hazards_by_fact(comparison.target_run.hazards if comparison else [])
        outputs = {element.output.name for element in filter(None, map(self._compared, self._path.steps))}
        places: dict[tuple[Fault, str, str], list[int]] = defaultdict(list)
        for number, step in enumerate(self._path.steps):
            element, is_open = self._compared(step), claim_of(step) is not None and claim_of(step) not in skipped
            if isinstance(step.note, Obligation) and (is_open or (element and step.note.claim == Claim.VALUE)):
                why = hazards.get(t.conjuncts(step.stated)[0]) if step.note.claim == Claim.DEFINED else None
                which = f", in {element.output.name}" if element and len(outputs) > 1 else ""
                places[step.note.fault, step.note.claim, f", and would not be if {why}" if why else which].append(
                    number
                )

        def rank(key: tuple[Fault, str, str]) -> tuple[int, int]:
            return list(Fault).index(key[0]), _ORDER.index(key[1]) if key[1] in _ORDER else len(_ORDER)

        for fault, claim, detail in sorted(places, key=rank):
            yield self._argument(Argument(fault, f"{claim}{detail}"), places[fault, claim, detail])

    def _core(self, place: int, listed: Collection[Term]) -> list[Term] | None:
        """It does with the facts that are already `listed` if it can, and leans on earlier claims only if it must."""
        facts = [fact for fact, (at, _) in self._origins.items() if at < place]
        facts.sort(key=lambda fact: (fact in listed, self._origins[fact][1].source, -fact.weight))
        whole = {part: fact for fact in facts for part in t.conjuncts(self._at_ranks(fact))}
        claim = self._at_ranks(self._path.steps[place].stated)
        core = self._prover.core(claim, [part for part in whole if whole[part] in listed], True) if listed else None
        if core is None:
            proved = [part for part in whole if self._origins[whole[part]][1].source is Source.PROVED]
            core = minimal_core(claim, [part for part in whole if part not in proved], proved, self._prover)
        return None if core is None else [whole[part] for part in core]

    def _argument(self, bare: Argument, places: Sequence[int]) -> Argument:
        cores: dict[int, Sequence[Term]] = {}
        used: set[Term] = set()
        for place in places:
            core = self._core(place, used)
            if core is None:
                bare = evolve(bare, is_minimal=False)
                core = [f for f, (at, origin) in self._origins.items() if at < place and origin.source > Source.MATCH]
            used.update(core)
            kept = {fact for fact in core if not is_definition(fact) and self._origins[fact][0] not in places}
            cores[place] = [fact for fact in self._origins if fact in kept]
        steps = self._path.steps
        bare = evolve(bare, instances=len({self._at_ranks(steps[place].stated) for place in places} - {t.TRUE}))
        sources = dict.fromkeys(
            sorted((self._origins[f][1] for core in cores.values() for f in core), key=_telling_first)
        )
        bare = evolve(bare, premises=tuple(Premise(origin.words, (), origin.source) for origin in sources))
        if not bare.is_telling and t.size(t.and_(*(self._at_ranks(steps[at].stated) for at in places))) > _MAX_ROUTINE:
            return bare
        general = self._written(bare, cores, ())
        if _size(general) <= _SHORT or not self._literals:
            return general
        literal = evolve(self._written(bare, cores, self._literals), has_literal_entries=True)
        return literal if literal.statement and 4 * _size(literal) < 3 * _size(general) else general

    def _views(
        self, terms: Sequence[Term], place: int, core: Sequence[Term], further: tuple[Term, ...]
    ) -> Iterator[list[Term]]:
        """`terms` simplified under ever fewer facts. What the core is there to show is not used on their tests."""
        every = [*self._assumed(place), *further]
        telling = {*terms, *(fact for fact in core if self._origins[fact][1].source > Source.MATCH)}
        setting, unused = ([fact for fact in every if fact not in each] for each in (telling, {*terms, *core}))
        for contexts in ((setting, every), (setting, setting), (unused, unused), (further, further)):
            yield list(map(self._simplifier(further).under(*contexts), terms))

    def _shown(self, formula: Term, place: int, core: Sequence[Term], further: tuple[Term, ...]) -> Term:
        """Under as many facts as leave something to see."""
        return next((shown for [shown] in self._views([formula], place, core, further) if shown is not t.TRUE), t.TRUE)

    def _sides(self, sides: Sequence[Term], place: int, core: Sequence[Term], further: tuple[Term, ...]) -> list[Term]:
        """Where the facts make them one term, it says more to show them apart, if they are short."""
        views = self._views(sides, place, core, further)
        if len(set(simplest := next(views))) == 1 and sides[0] is not sides[1]:
            apart = next(views)
            return apart if t.size(t.predicate("eq", tuple(apart))) <= _SMALL else simplest
        return simplest

    def _picked(self, cores: Cores) -> list[int]:
        """A few of the steps that make one claim, such as that a sum fits. Those that the rule sees to come first."""
        by_formula = {self._at_ranks(self._path.steps[place].stated): place for place in reversed(list(cores))}
        places = sorted(place for formula, place in by_formula.items() if formula is not t.TRUE)
        places.sort(key=lambda place: all(self._origins[fact][1].source is not Source.RULE for fact in cores[place]))
        return sorted(places[:MAX_INSTANCES])

    def _statement(self, cores: Cores, further: tuple[Term, ...]) -> dict[str, Term]:
        """The two sides of a claim about elements, and any other claim as it is."""
        steps, (place, *others) = self._path.steps, cores
        if others or (element := self._compared(steps[place])) is None:
            claim = t.and_(*(self._shown(steps[at].stated, at, cores[at], further) for at in self._picked(cores)))
            return {} if claim is t.TRUE else {"claim": claim}
        old, new, inside = element.old, element.new, (*further, *t.conjuncts(element.inside.term))
        if getattr(steps[place].note, "claim", None) == Claim.POISON:
            source, target = self._sides((old.poison.term, new.poison.term), place, cores[place], inside)
            if source is target:
                return {"both are poison if": source}
            return {NEVER_POISON if source is t.FALSE else "source is poison if": source, "target is poison if": target}
        if self._simplifier(further).is_certain(old.poison.term):
            return {ANY_TARGET: t.TRUE}
        inside = (*inside, *(fact for fact in t.conjuncts(t.not_(old.poison.term)) if fact.weight <= _SMALL))
        source, target = self._sides((old.bits.raw.term, new.bits.raw.term), place, cores[place], inside)
        if source is target:
            return {"both": source}
        if self._simplifier(further).is_certain(element.output.type.element.is_float.term):
            return {"source": source, "target": target}
        with self._path.result.reopened():
            width = as_read(old, element.output.type).bits.width.term
        width = self._simplifier(inside).under(*[self._assumed(place)] * 2)(width)
        is_cut = self._notation(source, target, t.predicate("congruent", (width, source, target))).has_several_widths
        return {"source": source, "target": target} | ({"modulo": t.pow2(width)} if is_cut else {})

    def _premise(self, fact: Term, place: int, core: Sequence[Term], further: tuple[Term, ...]) -> Term:
        """A part of a condition that has a name, such as that two types are equal, is shown by that."""
        at, origin = self._origins[fact]
        if origin.source is Source.PROVED or (origin.source is Source.MODEL and len(core) > 1):
            return t.TRUE
        named = (each for each in _named_conjuncts(self._path.steps[at].condition) if fact in t.conjuncts(each))
        return self._shown(next(named, fact), place, core, further)

    def _written(self, bare: Argument, cores: Cores, further: tuple[Term, ...]) -> Argument:
        statement = self._statement(cores, further)
        premises: dict[Origin, dict[Term, Term]] = defaultdict(dict)
        for place, core in cores.items():
            for fact in (fact for fact in core if fact not in premises[self._origins[fact][1]]):
                premises[self._origins[fact][1]][fact] = self._premise(fact, place, core, further)
        formulas = {origin: t.and_(*premises[origin].values()) for origin in sorted(premises, key=_telling_first)}
        formulas = {origin: t.TRUE if own is statement.get("claim") else own for origin, own in formulas.items()}
        notation = self._notation(*statement.values(), *formulas.values(), literals=further)
        return evolve(
            bare,
            statement=tuple((lead, notation.lines(term)) for lead, term in statement.items()),
            premises=tuple(
                Premise(origin.words, () if own is t.TRUE else notation.lines(own), origin.source)
                for origin, own in formulas.items()
            ),
            abbreviations=notation.abbreviations(),
        )
