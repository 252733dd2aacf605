"""The tables of the manual that are made from the code. `make tables` writes them into the pages.

A page asks for one with the lines `<!-- generated: NAME -->` and `<!-- end generated -->`.
"""

from __future__ import annotations

import ast
import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import pairwise
from pathlib import Path

import click

from verify.base.faults import Fault
from verify.base.needs import Need
from verify.cli.main import main
from verify.report.files import write_file
from verify.report.markdown import prose, table
from verify.report.sarif import DESCRIPTIONS
from verify.report.supported import supported_ops
from verify.reproduce.comparing import Match
from verify.reproduce.replay import Replayed
from verify.run.conformance import Conforms

GENERATED = re.compile(r"^(<!-- generated: (\S+) -->\n).*?^(<!-- end generated -->)$", re.MULTILINE | re.DOTALL)


def _cell(text: str) -> str:
    return prose(" ".join(text.split()))


def _commands() -> str:
    def row(name: str, command: click.Command) -> tuple[str, str]:
        _, *arguments = command.collect_usage_pieces(click.Context(command))
        return f"`{' '.join(['verify', name, *arguments])}`", _cell(command.help or "")

    return table(("Command", "What it does"), (row(*each) for each in main.commands.items()))


def _options() -> str:
    takers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, command in main.commands.items():
        for option in command.params:
            if isinstance(option, click.Option):
                usage = " ".join(filter(None, (*option.opts, option.metavar)))
                meaning = re.sub(r"\[default: (.*)\]", r"Default: \1.", option.help or "")
                takers[usage, meaning + " May be repeated." * option.multiple].append(f"`{name}`")
    ordered = sorted(takers.items(), key=lambda each: each[0][0].lstrip("-").lower())
    rows = ((f"`{usage}`", ", ".join(names), _cell(meaning)) for (usage, meaning), names in ordered)
    return table(("Option", "Commands", "Meaning"), rows)


def _exit_statuses() -> str:
    listed = re.findall(r"(?ms)^ +(\d)  (.*?)(?=^ +\d  |\Z)", main.help or "")
    return table(("Exit status", "Meaning"), ((status, _cell(meaning)) for status, meaning in listed))


def _members(enum: type[StrEnum], *header: str) -> str:
    """Each member with its docstring, which only the source keeps."""
    [definition] = ast.parse(inspect.getsource(enum)).body
    meanings = {}
    for statements in pairwise(ast.iter_child_nodes(definition)):
        match statements:
            case ast.Assign([ast.Name(name)]), ast.Expr(ast.Constant(str(meaning))):
                meanings[name] = meaning
    if missing := [member.name for member in enum if member.name not in meanings]:
        raise click.ClickException(f"{enum.__name__}.{missing[0]} needs a docstring, which is its row in the manual")
    return table(header, ((f"`{member}`", _cell(meanings[member.name])) for member in enum))


def _fault_kinds() -> str:
    return table(("Kind", "Meaning"), ((f"`{kind}`", _cell(". ".join(DESCRIPTIONS[kind][:2]))) for kind in Fault))


TABLES: dict[str, Callable[[], str]] = {
    "commands": _commands,
    "options": _options,
    "exit-statuses": _exit_statuses,
    "fault-kinds": _fault_kinds,
    "needs": lambda: _members(Need, "Need", "The input has"),
    "replay-verdicts": lambda: _members(Replayed, "`replay` says", "Meaning"),
    "conform-inputs": lambda: _members(Match, "An input is", "When"),
    "conform-verdicts": lambda: _members(Conforms, "A rule is", "When"),
    "ops": supported_ops,
}


def stale_pages(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each page that has a stale table, with the text that it should have."""

    def filled(found: re.Match[str]) -> str:
        if found[2] not in TABLES:
            raise click.ClickException(f"there is no table `{found[2]}`; there are {', '.join(TABLES)}")
        return f"{found[1]}\n{TABLES[found[2]]()}\n\n{found[3]}"

    for path in sorted(folder.rglob("*.md")):
        text = path.read_text(encoding="utf-8")
        if (wanted := GENERATED.sub(filled, text)) != text:
            yield path, wanted


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def refresh(folder: Path) -> None:
    """Bring the generated tables of the pages in FOLDER up to date."""
    for path, text in stale_pages(folder):
        write_file(path, text)
        click.echo(f"Wrote {path}")


if __name__ == "__main__":
    refresh()
