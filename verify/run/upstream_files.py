"""Which file of llvm-project has the code that a rule of the catalogue follows."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache

from verify.frontends.rules.results import RuleInfo
from verify.run.discovery import catalogue_folder


@cache
def upstream_files() -> Mapping[str, Mapping[str, Sequence[str]]]:
    """By the dialect of the rules, and then by file, the functions and patterns that it defines."""
    return tomllib.loads((catalogue_folder() / "upstream.toml").read_text(encoding="utf-8"))


def upstream_file(rule: RuleInfo) -> str | None:
    listed = upstream_files().get(rule.name.partition(".")[0], {})
    return next((file for file, names in listed.items() if rule.upstream in names), None)
