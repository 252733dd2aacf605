"""Tests rules against the real compiler, each in a worker."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache, partial

from attrs import evolve, field, frozen

from verify.dialects import registry
from verify.prove.results import Result, RuleInfo
from verify.prove.sampling import Sampler
from verify.prove.trial import Subject, breakage
from verify.rewrite.rule import Location, Rule
from verify.run.checking import Settings
from verify.run.comparing import Compared, Comparer, Match
from verify.run.discovery import Found
from verify.run.loader import Loaded, load, loaded_once
from verify.run.observing import Observer, text_of
from verify.run.watchdog import watching
from verify.run.workers import Ended, run_jobs
from verify.smt.paths import ExplorationError, TooManyPaths
from verify.toolchain.compiler import Compiler


class Conforms(StrEnum):
    AGREEING = "agreeing"
    DIFFERING = "differing"
    NOT_REACHED = "not-reached"
    NOT_APPLICABLE = "not-applicable"
    UNKNOWN = "unknown"
    ERROR = "error"


@frozen
class Difference:
    """MLIR text."""

    input: str
    predicted: str | None
    """None if the rule makes no rewrite."""
    actual: str | None
    """None if the compiler printed nothing."""


@frozen
class Conformance:
    rule: RuleInfo
    verdict: Conforms
    reason: str | None = None
    paths: int = 0
    paths_reached: int = 0
    inputs: Mapping[Match, int] = field(factory=dict)
    difference: Difference | None = None
    error_location: Location | None = None

    @property
    def location(self) -> Location:
        return self.error_location or self.rule.location


def unloaded(error: Result) -> Conformance:
    return Conformance(error.rule, Conforms.ERROR, error.reason, error_location=error.location)


def _subject(rule: Rule, loaded: Loaded) -> Subject:
    return Subject(rule, loaded.registry, rule.max_rank)


def _rivals(rule: Rule, known: Sequence[Found]) -> list[Subject]:
    files = map(load, dict.fromkeys(found.file for found in known if found.root == rule.root))
    rules = ((other, loaded) for loaded in files for other in loaded.rules)
    return [_subject(other, loaded) for other, loaded in rules if other.root == rule.root and other.name != rule.name]


def _difference(compared: Compared, observer: Observer) -> Difference:
    prediction = compared.sample.prediction
    actual = observer.readable(observer[prediction.source])
    predicted = text_of(prediction.target) if prediction.target else None
    return Difference(text_of(prediction.source), predicted, actual or None)


def _conformance(found: Found, known: Sequence[Found], compiler: Compiler) -> Conformance:
    loaded, info = loaded_once(found.file), found.info
    rule = loaded.rules[found.number]
    release, root = compiler.modelled_as, loaded.registry.get(rule.root)
    if release not in rule.releases or (root is not None and release not in root.releases):
        return Conformance(info, Conforms.NOT_APPLICABLE, f"release {release} lacks the rule")
    if root is not None and (dialect := rule.root.partition(".")[0]) not in compiler.dialects:
        return Conformance(info, Conforms.NOT_APPLICABLE, f"this build lacks the {dialect} dialect")
    subject = _subject(rule, loaded)
    sampler = Sampler(subject, release)
    with watching(rule.location.file):
        samples = sampler.samples()
    if broken := sampler.breakage:
        verdict = Conforms.UNKNOWN if broken.unsupported else Conforms.ERROR
        return Conformance(info, verdict, broken.message, error_location=broken.location)
    observer = Observer(compiler, rule.flags)
    compared = Comparer(subject, release, observer, cache(partial(_rivals, rule, known))).compare(samples)
    counts = Counter(each.match for each in compared)
    result = Conformance(info, Conforms.AGREEING, None, sampler.paths, sampler.paths_reached, dict(counts))
    if first := next((each for each in compared if each.match is Match.DIFFERING), None):
        return evolve(result, verdict=Conforms.DIFFERING, reason=first.reason, difference=_difference(first, observer))
    if counts[Match.FIRED]:
        return result
    if not any(sample.prediction.fired for sample in samples):
        reason = "no input was found on which the rule fires"
    elif counts[Match.REJECTED] == len(compared):
        reason = "the compiler rejects every input"
    else:
        reason = "its own rewrite was not seen"
    return evolve(result, verdict=Conforms.NOT_REACHED, reason=reason)


def _job(found: Found, known: Sequence[Found], compiler: Compiler) -> Iterator[Conformance]:
    try:
        yield _conformance(found, known, compiler)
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
    on_rule_done: Callable[[], None] = lambda: None,
) -> list[Conformance]:
    """In the order of `rules`. Any rule in `known` may account for what the compiler does in the place of one."""
    registry()  # Once, not in every worker.
    results: dict[int, Conformance] = {}
    order = sorted(range(len(rules)), key=lambda number: rules[number].is_quick)
    jobs = [partial(_job, rules[number], known, compiler) for number in order]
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
