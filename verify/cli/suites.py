"""Takes the files of `verify opt` through the compiler and the engine, a wave at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from attrs import frozen

from verify.cli.sharding import Shard
from verify.cli.shares import Share
from verify.cli.validating import settle
from verify.frontends.functions.commands import Command
from verify.frontends.functions.results import Report, Skipped
from verify.report.terminal import Bar, bars
from verify.run.functions.batches import lots, waves
from verify.run.functions.changes import rechecked
from verify.run.functions.opt import run_files
from verify.run.functions.validating import Settings
from verify.toolchain.compiler import Compiler


@frozen
class Suite:
    """Lit tests, and how they are to be checked."""

    files: Mapping[str, bool]
    """Each with whether it was named itself."""
    command: Command | None
    compiler: Compiler
    settings: Settings

    def _compiled(self, names: Sequence[str], bar: Bar) -> list[Report]:
        def run(lot: list[str]) -> list[Report]:
            own = {name: self.files[name] for name in lot}
            reports = run_files(own, self.command, self.compiler, self.settings.ignored)
            bar.advance(len(lot))
            return reports

        # The threads are gone before any worker is forked.
        with ThreadPoolExecutor(self.settings.workers) as pool:
            return [report for own in pool.map(run, lots(names, self.settings.workers)) for report in own]

    def _settled(self, reports: Sequence[Report], bar: Bar) -> list[Report]:
        settled = partial(settle, compiler=self.compiler, settings=self.settings, bar=bar)
        final = rechecked(settled(reports), self.compiler, settled)
        return [each if isinstance(each, Skipped) else each.unburdened() for each in final]

    def checked(self, shard: Shard) -> tuple[list[Report], Share]:
        names = list(self.files)
        with bars("Compiling files", "Validating functions") as (compiling, checking):
            # To deal out functions, each shard must compile every file. That pays only if the files do not go round.
            if len(names) < shard.count:
                compiling.extend(len(names))
                reports = self._compiled(names, compiling)
                return self._settled(shard.own(reports), checking), Share.of_functions(shard, reports)
            compiling.extend(len(shard.own(names)))
            by_wave = (self._settled(self._compiled(wave, compiling), checking) for wave in waves(shard.own(names)))
            return [report for own in by_wave for report in own], Share.of_files(shard, names)
