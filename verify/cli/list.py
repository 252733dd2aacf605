"""`verify list`."""

from __future__ import annotations

import sys

import click

from verify.cli import options


@click.command("list")
@options.keyword
@options.no_cache
@options.as_json
def list_(keyword: str, no_cache: bool, as_json: bool) -> None:
    """List the rules of the catalogue."""
    from verify.cli import proving
    from verify.report import terminal, text
    from verify.report.json_output import print_json, result_entry, rule_entry
    from verify.report.status import BROKEN, OK
    from verify.run.discovery import catalogue

    rules, errors = proving.select(catalogue(), keyword, proving.settings(None, options.DEFAULT_TIMEOUT, no_cache))
    if as_json:
        print_json([*(result_entry(error, ()) for error in errors), *(rule_entry(found.info) for found in rules)])
    else:
        width = max((len(found.info.name) for found in rules), default=0) + 2
        for found in rules:
            terminal.print_line(found.info.name, "cyan", found.info.summary, width=width)
        for error in errors:
            terminal.print_diagnostic(text.diagnostic(error))
    sys.exit(BROKEN if errors else OK)
