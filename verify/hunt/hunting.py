"""Deals a hunt's campaigns out to workers, and gathers what they find."""

from __future__ import annotations

import gc
import time
from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property, partial
from itertools import count, islice, takewhile
from random import Random

from attrs import frozen

from verify.asm.lexical import BadFile
from verify.base.errors import Location
from verify.frontends.functions.commands import Command
from verify.frontends.functions.inputs import Input, read_input, shown_name
from verify.frontends.functions.results import Skipped
from verify.frontends.lit.steps import PassedOver, Run, Unfollowed
from verify.hunt.campaign import Campaign, Progress
from verify.hunt.grounds import FromSchemas, FromSeed, Ground, functions_of
from verify.hunt.judging import Judge
from verify.hunt.ledger import Entry, Find, Ledger
from verify.hunt.screening import FILE
from verify.ir.schema import OpSchema
from verify.run.functions.opt import plan_for
from verify.run.functions.validating import Settings
from verify.run.workers import Ended, run_jobs, send_early
from verify.toolchain.compiler import Compiler, ToolError

GRACE_SECONDS = 10
"""After its time is up, a hunt still reduces what it has in hand."""
_WAVE = 512
_LONGEST = 8192


@frozen
class Halt:
    """The hunt cannot go on, as when the disk is full."""

    reason: str


@frozen(slots=False)
class Hunt:
    """What to hunt. Its campaigns are numbered, and each follows from the seed and its number alone."""

    compiler: Compiler
    settings: Settings
    schemas: Mapping[str, OpSchema]
    command: Command | None
    """None if the seeds' RUN lines give it."""
    seeds: Mapping[str, Input | None]
    """With their contents, for those that have been read."""
    dialects: Sequence[str]
    seed: int
    numbers: range
    """Those of this shard's campaigns."""
    seconds: float
    programs: float

    @cached_property
    def _files(self) -> list[str]:
        return Random(self.seed).sample(list(self.seeds), len(self.seeds))

    def _from_seed(self, name: str, rng: Random) -> Ground | Skipped:
        start = Location(shown_name(name), 1)
        try:
            plan = plan_for(self.seeds[name] or read_input(name), name, self.command, self.compiler)
            # A test that asks for a failure would only give that again.
            runs = [
                each for each in plan.steps if isinstance(each, Run) and not (each.command.tolerated or each.assumed)
            ]
            for run in rng.sample(runs, len(runs)) * (not plan.is_expected_to_fail):
                functions = functions_of(run, self.compiler)
                own = [f for f in functions if not self.dialects or any(f"{each}." in f.text for each in self.dialects)]
                if own:
                    return FromSeed(rng, self.schemas, run.command, own)
        except BadFile as error:
            return Skipped(Location(start.file, error.line), str(error))
        reasons = (each.reason for each in plan.steps if isinstance(each, Unfollowed | PassedOver) and not runs)
        return Skipped(start, next(reasons, "no RUN line runs the compiler on a program that can be mutated"))

    def _ground(self, number: int) -> Ground | Skipped:
        rng = Random(f"{self.seed} {number}")
        if self.seeds:
            return self._from_seed(self._files[number % len(self._files)], rng)
        assert self.command is not None
        # Each dialect gets its turn alone, and then some are mixed.
        turn = number % (len(self.dialects) + (len(self.dialects) > 1))
        dialects = self.dialects[turn : turn + 1] or rng.sample(self.dialects, min(len(self.dialects), 3))
        return FromSchemas(rng, self.schemas, self.command, dialects, self.compiler)

    def _job(self, number: int, quota: int, ledger: Ledger, deadline: float) -> Iterator[Skipped | Halt]:
        try:
            if isinstance(ground := self._ground(number), Skipped):
                yield ground
                return
            gc.enable()  # Workers leave it off, since other jobs are short.
            judge = Judge(self.compiler, ground.command, self.settings, partial(send_early, Progress(Counter())))
            campaign = Campaign(number, ground, judge, ledger, send_early)
            campaign.run(quota, deadline, deadline + GRACE_SECONDS / 2)
        except ToolError as error:
            yield Halt(str(error))

    def _quotas(self) -> Iterator[tuple[int, int]]:
        # A campaign learns as it goes, so it is long, unless many dialects wait for their turn.
        size = FromSeed.size if self.seeds else max(_LONGEST // len(self.dialects) ** 2, FromSeed.size)
        quotas = (int(min(size, self.programs - size * place)) for place in count())
        return takewhile(lambda each: each[1] > 0, zip(self.numbers, quotas, strict=False))

    def _messages(self, ledger: Ledger) -> Generator[tuple[int, Find | Progress | Skipped | Halt | Ended], None, None]:
        """Each with the number of its campaign."""
        deadline, quotas = time.monotonic() + self.seconds, self._quotas()
        # A worker's longest silence is one run of the compiler, or a query that Z3 will not give up.
        patience = 2 * self.settings.timeout + 2
        while time.monotonic() < deadline and (wave := list(islice(quotas, _WAVE))):
            jobs = [partial(self._job, number, quota, ledger, deadline) for number, quota in wave]
            with closing(run_jobs(jobs, self.settings.workers, patience, until=deadline)) as messages:
                yield from ((wave[job][0], message) for job, message in messages)

    def run(self, ledger: Ledger) -> Generator[Entry | Skipped | Halt | None, None, None]:
        """Each entry as it gets a better find, and None as a sign of life."""
        ended = 0
        with closing(self._messages(ledger)) as messages:
            for number, message in messages:
                match message:
                    case Progress(counts, examined):
                        ledger.counts.update(counts)
                        ledger.examined.update(filter(None, [examined]))
                        yield None
                    case Find():
                        yield ledger.add(message)
                    case Ended(failure):
                        if failure:
                            yield Skipped(Location(FILE, 1), f"the rest of campaign {number}: {failure}")
                        # Each ground has had its turn, and none has given a program.
                        ended += 1
                        if (
                            ended >= len(self.seeds or self.dialects) + self.settings.workers
                            and not ledger.counts["valid"]
                        ):
                            return
                    case _:
                        yield message
