"""What a shard of `tv` or `opt` knows of the other shards."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from verify.cli.sharding import Shard
from verify.frontends.functions.results import FunctionResult, Report, file_error
from verify.run.functions.expecting import Expectation


@frozen
class Share:
    """The results that one shard is to settle, among those of the whole run."""

    shard: Shard
    results: Sequence[FunctionResult]
    """Of all the shards, before any is settled."""
    own: Sequence[FunctionResult]
    are_files: bool = False

    @classmethod
    def of_functions(cls, shard: Shard, reports: Sequence[Report]) -> Share:
        results, own = ([r for r in each if isinstance(r, FunctionResult)] for each in (reports, shard.own(reports)))
        return cls(shard, results, own)

    @classmethod
    def of_files(cls, shard: Shard, names: Sequence[str]) -> Share:
        """The other shards' files are never read, so one result stands for any function that each may hold."""
        results = [file_error(name, 1, "") for name in names]
        return cls(shard, results, shard.own(results), are_files=True)

    @property
    def is_whole(self) -> bool:
        return len(self.own) == len(self.results)

    def judges(self, entry: Expectation) -> bool:
        """Whether it falls to this shard to call `entry` stale. The first takes those that name nothing at all."""
        entry = evolve(entry, function="") if self.are_files else entry
        everywhere, here = (sum(map(entry.covers, results)) for results in (self.results, self.own))
        return here == everywhere and (here > 0 or self.shard.number == 1)
