"""The strategies for a problem whose types are unknowns: a quick proof by abstraction for each obligation of each
path, a search among small inputs where that fails, and at last every means of proof.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import islice

from attrs import evolve

from verify.base.faults import Fault, Obligation
from verify.base.needs import Need
from verify.base.releases import RELEASE, on_release, ordinal
from verify.prove.breakage import Breakage
from verify.prove.confirmation import ConcreteRun
from verify.prove.goals import Goal, GoalCollector
from verify.prove.persistence import EVERY_FAULT, Persistence
from verify.prove.problem import Problem, S
from verify.prove.prover import Prover
from verify.prove.results import Finding, Outcome, Undecided, Verdict
from verify.prove.search import NO_ANSWER, Found, Search, seek_plainer
from verify.prove.trial import Trial
from verify.semantics.approximation import telling_operands
from verify.smt.solvers.explorer import Explorer
from verify.smt.solvers.portfolio import PATIENT, THOROUGH, Question
from verify.smt.solvers.search import Stage, Stages, candidate, has_candidate, last_stages, quick_stages
from verify.smt.solvers.solver import Answer
from verify.smt.solvers.width_queries import are_usual, at_usual_widths, essence, open_widths, singled_out
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.models import Model
from verify.smt.terms.paths import ExplorationError, Path, Step, TooLarge, TooManyPaths, feasible

_VARIETIES = range(3)
_MAX_REVISITED = 300
_STOPPED = "the search for further faults was cut short"


def _is_reworded(found: Finding, obligation: Obligation) -> bool:
    """A concrete run takes one branch where a path has merged two, so it may blame another statement or claim."""
    is_alike = found.site == obligation.site or found.claim == obligation.claim
    return is_alike and found.kind is obligation.fault and not found.latent


class PathSearch(Search[S, Found]):
    """Invariant: each obligation on the paths so far is proved, doubtful, or like one that has been refuted."""

    def __init__(
        self,
        problem: Problem[S],
        exhibit: Callable[[ConcreteRun[S]], Found],
        explorer: Explorer,
        prover: Prover,
        persistence: Persistence = EVERY_FAULT,
    ) -> None:
        super().__init__(problem, exhibit)
        self.explorer, self.prover, self._persistence = explorer, prover, persistence
        self.paths: list[Path[Trial[S]]] = []
        """Those that it has followed."""
        self.breakage: Breakage | None = None
        """What the outcome is about, if that is an error or has no model."""
        self.has_usual_widths = False
        """Some proof holds for those alone."""
        self._doubtful: list[tuple[Goal, Trial[S]]] = []
        self._fruitless_terms = 0
        self._searches: Counter[object] = Counter()
        self._found_at: dict[object, Stage] = {}
        self._on_own_release = t.or_(*(t.eq(t.apply(RELEASE), t.const(ordinal(each))) for each in problem.releases))

    def is_impossible(self, formula: Term) -> bool:
        return self.prover.refutes(t.and_(self._on_own_release, formula))

    def has_proved(self, path: Path[Trial[S]]) -> bool:
        """True only if the proofs so far cover each obligation on `path`."""
        parts = (part for goal in GoalCollector().new_goals(path.steps) for part in goal.split())
        return all(self.prover.is_proved(part, self._on_own_release) for part in parts)

    def settle(self) -> Outcome[Found]:
        collector, steps, undecided_steps, goals = GoalCollector(), 0, 0, 0
        try:
            for path in self.explorer.paths(lambda: Trial(self.problem)()):
                is_latent = bool(self.findings) and all(found.latent for found in self.findings.values())
                steps += len(path.steps) * self._is_certain * (1 + len(self._doubtful))
                undecided_steps += len(path.steps) * bool(self.breakage) * (1 + len(self._doubtful))
                is_spent = steps > self._persistence.steps or self._fruitless_terms > self._persistence.fruitless_terms
                is_spent |= undecided_steps > self._persistence.steps_if_undecided
                if is_spent or (is_latent and goals >= self._persistence.goals_if_latent):
                    self.leave_open(None, _STOPPED)
                    break
                self.paths.append(path)
                if (broken := path.result.breakage) and self._is_news(broken, path):
                    self.breakage = self.breakage or broken
                    if not broken.unsupported and not self.findings:
                        self.breakage = broken
                        return Outcome(verdict=Verdict.ERROR, reason=broken.message)
                    self.leave_open(broken.location, broken.message, broken.verdict)
                for goal in collector.new_goals(path.steps):
                    if self._is_certain and len(path.steps) > self._persistence.steps:
                        self.leave_open(None, _STOPPED)
                        break
                    self._examine(goal, path.result)
                    goals += bool(self.findings)
                    if self.findings and self._persistence.needs_verdict_only:
                        return self.outcome()
        except (TooManyPaths, TooLarge) as error:
            self.leave_open(None, str(error) or "an input is too large to run")
        self._settle_doubtful()
        if not self._persistence.needs_verdict_only:
            self._seek_defined_sources()
        self.breakage = None if self.findings else self.breakage
        return self.outcome()

    def _is_news(self, broken: Breakage, path: Path[Trial[S]]) -> bool:
        """Whether some input may take the path, and no earlier one has ended in the same way."""
        if Undecided(broken.location, broken.verdict, broken.message) in self.undecided:
            return False
        # Once some part is undecided, another changes no verdict, and so gets less effort.
        is_minor = broken.unsupported and self.breakage is not None
        refutes = self.prover.refutes_at_once if is_minor else self.prover.refutes
        return not refutes(t.and_(self._on_own_release, feasible(path.steps)))

    @property
    def _is_certain(self) -> bool:
        """Whether it has a fault that no other would replace for being easier to see, or a part with no model."""
        return bool(self.breakage) or any(not found.latent and not found.is_masked for found in self.findings.values())

    def _is_moot(self, step: Step) -> bool:
        """Whether it can show nothing that is not known, but for an input that is less odd."""
        found = self.findings.get(step.note.identity) if isinstance(step.note, Obligation) else None
        if found is None or not isinstance(step.note, Obligation):
            return False
        return step.note.latent.term is t.TRUE if found.latent else not found.is_masked

    def _is_miscompiled(self, obligation: Obligation) -> bool:
        """Whether its site has its verdict from some claim about the same replacement."""
        if obligation.fault is not Fault.MISCOMPILE or not self._persistence.is_exhaustive:
            return False
        return any(
            site == obligation.site and found.kind is Fault.MISCOMPILE and not found.is_masked
            for (site, _), found in self.findings.items()
        )

    def _seek_other_miscompiles(self, goal: Goal) -> None:
        """No proof is sought of a replacement that is known to be wrong, and a few paths are searched for more."""
        for part in goal.split():
            identity = goal.obligation(min(part.members)).identity
            is_wanted = identity not in self.findings and self._searches[identity] < self._persistence.searches
            if is_wanted and not self.prover.holds_at_once(part, self._on_own_release):
                self._searches[identity] += 1
                if self._refuted(part, self._persistence.stages, visibly=True) and identity in self.findings:
                    self._searches[identity] = 0

    def _examine(self, goal: Goal, trial: Trial[S]) -> None:
        wrong = {member for member in goal.members if self._is_miscompiled(goal.obligation(member))}
        self._seek_other_miscompiles(goal.only(wrong))
        if others := goal.members - wrong:
            self._prove_or_refute(goal.only(others), trial)
        for part in goal.split():
            self._seek_plainer_input(part, trial)

    def _prove_or_refute(self, goal: Goal, trial: Trial[S]) -> None:
        """The first member that is not proved is often refuted, which spares the attempts at its like."""
        insists = not self._is_certain or self._persistence.is_exhaustive
        unproved = self.prover.unproved(goal, self._on_own_release, self._is_moot, insists)
        for members in map(set, (islice(unproved, 1), unproved)):
            while members:
                part, stages = goal.only(members), self._persistence.stages if self._is_certain else quick_stages
                settled = {identity for identity, known in self.findings.items() if not any(known.drawbacks)}
                found = self._refuted(part, stages, visibly=True)
                if found is None and part.violated(visibly=True) is not part.violated():
                    new = [each for each in members if goal.obligation(each).identity not in self.findings]
                    found = self._refuted(goal.only(new), stages, visibly=False) if new else None
                # An input that was sought for one claim may only show another fault again.
                if self.findings and self._is_certain and (found is None or found.identity in settled):
                    self._fruitless_terms += t.size(part.violated())
                shown = {each for each in members if found and goal.obligation(each).identity == found.identity}
                if found and self._persistence.needs_verdict_only:
                    return
                if not shown or (found and found.latent):
                    self._doubtful.append((goal.only(shown or members), trial))
                members -= shown or members
                if shown and self._is_miscompiled(goal.obligation(min(shown))):
                    site = goal.obligation(min(shown)).site
                    if all(goal.obligation(each).site == site for each in goal.members):
                        self._seek_other_miscompiles(goal)
                        return
            if self._is_certain and len(goal.steps) > self._persistence.steps:
                self.leave_open(None, _STOPPED)
                break

    def _seek_plainer_input(self, goal: Goal, trial: Trial[S]) -> None:
        [member] = goal.members
        identity = goal.obligation(member).identity
        if identity not in self.findings or self.prover.is_proved(goal, self._on_own_release):
            return
        known = self.findings[identity]
        odd = [need for need in known.needs if need is not Need.UNDEFINED_SOURCE]
        if not odd or self._searches[identity] >= self._persistence.searches:
            return
        self._searches[identity] += 1

        @cache
        def among(plain: Term) -> Finding | None:
            if self.prover.holds_at_once(goal, t.and_(self._on_own_release, plain)):
                return None
            return self._refuted(goal, partial(self._plainer_stages, identity), not known.latent, plain)

        seek_plainer(odd, lambda avoided: among(trial.avoids(avoided)))

    def _plainer_stages(self, identity: object, formula: Term) -> tuple[Stage, ...]:
        """The stage that found the odd input is among them, or a plain one just like it would be missed."""
        brief, own = self._persistence.stages(formula), self._found_at[identity]
        return brief if any(each.is_like(own) for each in brief) else (*brief, own)

    def _seek_defined_sources(self) -> None:
        """Whether the source is defined is known only after the rewrite, so its paths are followed again."""
        wanted = {identity for identity, found in self.findings.items() if Need.UNDEFINED_SOURCE in found.needs}
        assumed = self.problem.assumed_away | {Need.UNDEFINED_SOURCE}
        problem = evolve(self.problem, assumed_away=assumed, sought=frozenset(wanted), bounds={})
        collector, attempts = GoalCollector(), Counter[object]()
        paths = self.explorer.paths(lambda: Trial(problem, None)())
        with suppress(TooManyPaths, TooLarge, ExplorationError):
            for path in islice(
                paths, min(len(self.paths), _MAX_REVISITED) + self._persistence.searches if wanted else 0
            ):
                for goal in (part for whole in collector.new_goals(path.steps) for part in whole.split()):
                    identity = goal.obligation(min(goal.members)).identity
                    if identity not in wanted or self.prover.holds_at_once(goal, self._on_own_release):
                        continue
                    known, attempts[identity] = self.findings[identity], attempts[identity] + 1
                    self._refuted(goal, partial(self._plainer_stages, identity), not known.latent)
                    if self.findings[identity] is not known or attempts[identity] >= self._persistence.searches:
                        wanted.remove(identity)
                if not wanted:
                    return

    def _settle_doubtful(self) -> None:
        left: list[tuple[Obligation, str]] = []
        reworded: set[object] = set()
        if self._persistence.is_exhaustive:
            # A search on a path of ordinary inputs is likelier to succeed, and then spares the others.
            self._doubtful.sort(
                key=lambda each: (
                    not self.explorer.feasible(list(each[0].steps[: min(each[0].members)]), each[1].avoids([Need.I0]))
                )
            )
        for goal, trial in ((part, trial) for whole, trial in self._doubtful for part in whole.split()):
            if self._persistence.needs_verdict_only and (self.findings or self.undecided or left):
                break
            [member] = goal.members
            obligation = goal.obligation(member)
            known = self.findings.get(obligation.identity)
            is_certain = self.breakage or any(not found.latent for found in self.findings.values())
            is_shown = obligation.identity in reworded or self._is_miscompiled(obligation)
            if (known and (not known.latent or is_certain)) or is_shown:
                continue
            # Each failure is costly, so a few end the attempts.
            is_spent = bool(self.undecided) or len(left) >= self._persistence.failures
            if is_certain and (is_spent or not self._persistence.is_exhaustive):
                if is_spent or not self.is_impossible(goal.violated()):
                    left.append((obligation, "no quick proof was found"))
            elif not self.is_impossible(goal.violated(visibly=known is not None)):
                found = self._refuted(goal, last_stages, visibly=known is not None)
                self._seek_plainer_input(goal, trial)
                if found and _is_reworded(found, obligation):
                    reworded.add(obligation.identity)
                elif obligation.identity not in self.findings and (left or not self._holds_at_usual_widths(goal)):
                    left.append((obligation, NO_ANSWER))
        for obligation, why in left:
            # Another path may have refuted it since.
            if obligation.identity not in (*self.findings, *reworded) and not self._is_miscompiled(obligation):
                self.leave_open(obligation.site, f"{why} for: {obligation.claim}")

    def _holds_at_usual_widths(self, goal: Goal) -> bool:
        """True too if it is refuted at one. What is meant for other widths, on a path of its own or not, stays open."""
        formula = t.and_(self._on_own_release, goal.violated())
        widths = open_widths(formula)
        if (
            not widths
            or self.undecided
            or self.is_impossible(t.and_(feasible(goal.steps[: min(goal.members)]), are_usual(widths)))
            or not self.is_impossible(t.and_(formula, singled_out(formula)))
        ):
            return False
        for case, fixed in at_usual_widths(formula):
            attempts = ((essence(case), PATIENT), (case, PATIENT), (essence(case), THOROUGH))
            if not any(Question(each).is_impossible(effort) for each, effort in attempts):
                return self._refuted(goal, last_stages, False, fixed) is not None
        self.has_usual_widths = True
        return True

    def any_run(self, formula: Term) -> ConcreteRun[S] | None:
        """On some model of `formula` that is found without a solver. It need not be a small one."""
        found = self.explorer.local_search.model(self._on_own_release, t.conjuncts(formula))
        if found is None:
            return None
        release = next(each for each in self.problem.releases if ordinal(each) == found.of(t.apply(RELEASE)))
        return ConcreteRun(self.problem, Model(found.values), release)

    def runs(self, formula: Term, stages: Stages, wanted: str | None = None) -> Iterator[ConcreteRun[S]]:
        """Concrete runs on a model of `formula`: one for all the releases if possible, else for the newest."""
        return (run for _, run in self._staged_runs(formula, stages, wanted))

    def _staged_runs(self, formula: Term, stages: Stages, wanted: str | None) -> Iterator[tuple[Stage, ConcreteRun[S]]]:
        releases = self.problem.releases
        by_release = {release: on_release(formula, release) for release in reversed(releases)}
        attempts = {t.and_(*dict.fromkeys(by_release.values())): releases[-1]}
        for release, own in by_release.items():
            attempts.setdefault(own, release)
        told: set[Term] = set()
        for place, stage in enumerate(stages(formula)):
            on_any = cache(partial(has_candidate, t.or_(*attempts), stage))
            # Once a stage has failed, the next is likely to, and one question shows that for all the releases.
            if place and len(attempts) > 1 and on_any() is Answer.UNSAT:
                continue
            for number, (attempt, release) in enumerate(attempts.items()):
                if found := candidate(attempt, stage):
                    for variety in _VARIETIES:
                        yield stage, ConcreteRun(self.problem, evolve(found, variety=variety), release, wanted)
                    for operands in (each for each in telling_operands(attempt) if each not in told):
                        if other := candidate(t.and_(attempt, operands), stage):
                            told.add(operands)
                            yield stage, ConcreteRun(self.problem, other, release, wanted)
                elif number == 0 and (len(attempts) == 1 or on_any() is not Answer.SAT):
                    break

    def _refuted(self, goal: Goal, stages: Stages, visibly: bool, among: Term = t.TRUE) -> Found | None:
        """`among` narrows the inputs, and has no say in which stages are tried."""
        formula, claims = goal.violated(visibly), {goal.obligation(member).claim for member in goal.members}
        wanted = min(claims) if len(claims) == 1 else None
        for stage, run in self._staged_runs(t.and_(formula, among), lambda _: stages(formula), wanted):
            if run.violation is not None:
                found = self.keep(run)
                if self.findings[found.identity] is found:
                    self._found_at[found.identity] = stage
                return found
        return None
