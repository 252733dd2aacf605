"""Tests rules against the real compiler, each in a worker."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache, partial

from attrs import evolve, field, frozen

from verify.base.errors import Location
from verify.dialects import import_ops
from verify.frontends.python.watchdog import watching
from verify.frontends.rules.results import Result, RuleInfo
from verify.frontends.rules.rule import Rule, Style
from verify.frontends.rules.variant import Subject
from verify.prove.breakage import breakage
from verify.reproduce.comparing import LEFT_ALONE, Compared, Comparer, Match
from verify.reproduce.observing import Observer, text_of
from verify.reproduce.sampling import Sampler
from verify.run.checking import Settings
from verify.run.discovery import Found
from verify.run.loader import Loaded, load, loaded_once
from verify.run.workers import Ended, run_jobs
from verify.smt.terms.paths import ExplorationError, TooManyPaths
from verify.toolchain.compiler import Compiler


class Conforms(StrEnum):
    """Whether a rule does what the compiler does."""

    AGREEING = "agreeing"
    """Some input is `fired`, and none is `differing`."""
    DIFFERING = "differing"
    """Some input is `differing`. Each one on which the compiler fails is printed, and the first of the others, with
    both results."""
    NOT_REACHED = "not-reached"
    """No input differs, but the compiler was never seen to make the rule's rewrite, so nothing was checked. That
    includes a C++ pattern that its file registers for no pass, and that `--canonicalize` does not apply."""
    NOT_APPLICABLE = "not-applicable"
    """The release lacks the rule, or the build lacks the dialect of a catalogue rule."""
    UNKNOWN = "unknown"
    """Time ran out, or the rule needs something that has no model."""
    ERROR = "error"
    """The rule is broken."""


@frozen
class Difference:
    """MLIR text."""

    reason: str
    input: str
    predicted: str | None
    """None if the rule makes no rewrite."""
    actual: str | None
    """None if the compiler printed nothing."""


@frozen
class Conformance:
    """The result of `verify conform` for one rule."""

    rule: RuleInfo
    verdict: Conforms
    reason: str | None = None
    paths: int = 0
    paths_reached: int = 0
    inputs: Mapping[Match, int] = field(factory=dict)
    differences: Sequence[Difference] = ()
    """Each failure of the compiler that no rule predicts, and then the first difference of another kind."""
    must_fire: bool = False
    """A user's rule that never fired has not been checked at all. Of the catalogue, a few are known not to."""
    error_location: Location | None = None

    @property
    def location(self) -> Location:
        return self.error_location or self.rule.location


def unloaded(error: Result) -> Conformance:
    return Conformance(error.rule, Conforms.ERROR, error.reason, error_location=error.location)


def _subject(rule: Rule, loaded: Loaded) -> Subject:
    return Subject(rule, loaded.registry, rule.max_rank)


_loaded = cache(load)


def _rules_for(known: Sequence[Found], root: str) -> list[Subject]:
    files = map(_loaded, dict.fromkeys(found.file for found in known if found.root == root))
    own = [_subject(rule, loaded) for loaded in files for rule in loaded.rules if rule.root == root]
    if cpp := next((each for each in own if each.rule.declaration), None):
        from verify.frontends.cpp.hooks import apply_trait_folds

        traits = evolve(cpp.rule, name="the folds of its traits", style=Style.FOLD, function=apply_trait_folds)
        own.append(Subject(traits, cpp.registry, cpp.max_rank))
    return own


def _difference(compared: Compared, observer: Observer) -> Difference:
    prediction = compared.sample.prediction
    source = compared.breaks_on or prediction.source
    predicted = text_of(prediction.target) if prediction.target and source is prediction.source else None
    return Difference(compared.reason, text_of(source), predicted, observer.readable(observer[source]) or None)


def _conformance(found: Found, known: Sequence[Found], compiler: Compiler, is_own: bool) -> Conformance:
    loaded, info = loaded_once(found.file), found.info
    rule = found.rule_in(loaded)
    release, root = compiler.modelled_as, loaded.registry.get(rule.root)
    if release not in rule.releases or (root is not None and release not in root.releases):
        return Conformance(info, Conforms.NOT_APPLICABLE, f"release {release} lacks the rule")
    if root is not None and (dialect := rule.root.partition(".")[0]) not in compiler.dialects:
        verdict = Conforms.NOT_REACHED if is_own else Conforms.NOT_APPLICABLE
        return Conformance(info, verdict, f"this build lacks the {dialect} dialect", must_fire=is_own)
    subject = _subject(rule, loaded)
    sampler = Sampler(subject, release)
    with watching(rule.location.file):
        samples = sampler.samples()
    if broken := sampler.breakage:
        verdict = Conforms.UNKNOWN if broken.unsupported else Conforms.ERROR
        return Conformance(info, verdict, broken.message, error_location=broken.location)
    observer = Observer(compiler, rule.flags)
    compared = Comparer(subject, release, observer, cache(partial(_rules_for, known))).compare(samples)
    counts = Counter(each.match for each in compared)
    result = Conformance(info, Conforms.AGREEING, None, sampler.paths, sampler.paths_reached, dict(counts))
    others = [each for each in compared if each.match is Match.DIFFERING and not each.breaks_on]
    if rule.guesses_flags and {each.reason for each in compared if each.match is Match.DIFFERING} == {LEFT_ALONE}:
        reason = "its file registers it for no pass, and --canonicalize does not make its rewrite"
        return evolve(result, verdict=Conforms.NOT_REACHED, reason=reason, must_fire=is_own)
    if shown := [*(each for each in compared if each.breaks_on), *others[:1]]:
        differences = list(dict.fromkeys(_difference(each, observer) for each in shown))
        return evolve(result, verdict=Conforms.DIFFERING, reason=shown[0].reason, differences=differences)
    # The fold of a constant gives that constant, which leaves nothing to see.
    if counts[Match.FIRED] or (root is not None and root.is_constant_like and counts[Match.CONSISTENT]):
        return result
    if not any(sample.prediction.fired for sample in samples):
        reason = "no input was found on which the rule fires"
    elif counts[Match.REJECTED] == len(compared):
        reason = "the compiler rejects every input"
    else:
        reason = "its own rewrite was not seen"
    return evolve(result, verdict=Conforms.NOT_REACHED, reason=reason, must_fire=is_own)


def _job(found: Found, known: Sequence[Found], compiler: Compiler, is_own: bool) -> Iterator[Conformance]:
    try:
        yield _conformance(found, known, compiler, is_own)
    except ExplorationError as error:
        broken = breakage(error, found.info.location)
        yield Conformance(found.info, Conforms.ERROR, broken.message, error_location=broken.location)
    except TooManyPaths as error:
        yield Conformance(found.info, Conforms.UNKNOWN, str(error))


def conform(
    rules: Sequence[Found],
    known: Sequence[Found],
    compiler: Compiler,
    settings: Settings,
    are_own: bool,
    on_rule_done: Callable[[], None] = lambda: None,
) -> list[Conformance]:
    """In the order of `rules`. Any rule in `known` may account for what the compiler does in the place of one.

    `are_own` says that they are a user's, and not the catalogue's.
    """
    import_ops()  # Once, not in every worker.
    results: dict[int, Conformance] = {}
    order = sorted(range(len(rules)), key=lambda number: rules[number].is_quick)
    jobs = [partial(_job, rules[number], known, compiler, are_own) for number in order]
    for place, message in run_jobs(jobs, settings.workers, settings.timeout, [rules[n].file for n in order]):
        number = order[place]
        if not isinstance(message, Ended):
            results[number] = message
            continue
        if message.failure:
            verdict = Conforms.UNKNOWN if message.timed_out else Conforms.ERROR
            results[number] = Conformance(rules[number].info, verdict, message.failure)
        on_rule_done()
    return [results[number] for number in range(len(rules))]
