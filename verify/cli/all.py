"""`verify all`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from verify.base.needs import Need
from verify.cli import options

if TYPE_CHECKING:
    from verify.cli.sharding import Shard


@click.command("all")
@options.keyword
@options.proving
@options.cross_check
@options.max_rank
@options.assume_no
@options.suggest
@options.shard
@options.reporting
def all_(
    keyword: str,
    workers: int | None,
    timeout: float,
    no_cache: bool,
    cross_check: bool,
    max_rank: int | None,
    assume_no: frozenset[Need],
    suggest: bool,
    shard: Shard,
    **reporting: Any,
) -> None:
    """Prove the rules of the catalogue, and show what goes wrong without each guard."""
    from verify.cli import proving
    from verify.run.discovery import catalogue

    how = proving.settings(workers, timeout, no_cache, cross_check=cross_check, max_rank=max_rank, assume_no=assume_no)
    rules, errors = proving.select(catalogue(), keyword, how)
    proving.finish(shard.own(errors) + proving.prove(shard.own(rules), how, suggest), **reporting)
