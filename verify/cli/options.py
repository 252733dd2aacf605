"""Options that several commands take. This imports little, so that `--help` is quick."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from verify.base.needs import Need

if TYPE_CHECKING:
    from verify.cli.sharding import Shard
    from verify.toolchain.compiler import Compiler

F = TypeVar("F", bound=Callable[..., Any])

DEFAULT_TIMEOUT = 120.0
_MAX_TIMEOUT = 1e6
_HIGHEST_MAX_RANK = 8


class Failure(click.ClickException):
    """Bad usage, a missing tool, or nothing to check."""

    exit_code = 2


class WithFlags(click.Command):
    """What follows `--` is for the compiler."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        ctx.params["flags"] = args[end + 1 :]
        return rest


def files_in(names: Sequence[str], suffixes: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each with whether it was named itself."""
    for name in names:
        if name != "-" and Path(name).is_dir():
            paths = sorted(path for suffix in suffixes for path in Path(name).rglob(f"*{suffix}"))
            yield from ((str(path), False) for path in paths if not path.is_dir())
        else:
            yield name, True


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def timeout(default: float, per: str) -> Callable[[F], F]:
    seconds = click.FloatRange(0, _MAX_TIMEOUT, min_open=True)
    return click.option(
        "--timeout",
        type=seconds,
        default=default,
        metavar="SECONDS",
        help=f"Time limit for {per}. [default: {default:g}]",
    )


def _shard(_context: click.Context, _option: click.Parameter, text: str) -> Shard:
    from verify.cli.sharding import Shard

    return Shard.parse(text)


def _output(name: str, help_: str, is_folder: bool = False) -> Callable[[F], F]:
    """A path that is tried at once, so that no long run ends with nowhere to write."""

    def tried(context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path is None:
            return None
        from verify.report.files import check_writable

        if (first := context.meta.setdefault(f"output {os.path.realpath(path)}", name)) != name:
            raise click.UsageError(f"{first} and {name} both name {path}")
        try:
            check_writable(path, is_folder)
        except OSError as error:
            raise Failure(f"cannot write {path}: {error.strerror}") from None
        return path

    kind = click.Path(file_okay=not is_folder, readable=False, path_type=Path)
    return click.option(name, type=kind, callback=tried, metavar="DIR" if is_folder else "FILE", help=help_)


shard = click.option(
    "--shard", default="1/1", callback=_shard, metavar="I/N", help="Do only part I of N, counted from 1."
)
as_json = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object on standard output, and nothing else there."
)
keyword = click.option(
    "-k",
    "keyword",
    default="",
    metavar="TEXT",
    help="Take only the rules and C++ entry points whose name contains TEXT.",
)
compiler = click.option(
    "--mlir-opt", metavar="PATH", help="The compiler to run. [default: $MLIR_OPT, or one on the path]"
)
workers = click.option(
    "-j",
    "workers",
    type=click.IntRange(1),
    metavar="N",
    help="The number of worker processes. [default: one for each core]",
)
cross_check = click.option(
    "--cross-check", is_flag=True, help="Have a second solver, cvc5, check the queries of each proof."
)
suggest = click.option("--suggest", is_flag=True, help="For each refutation, search for a guard that makes it a proof.")
max_rank = click.option(
    "--max-rank",
    type=click.IntRange(0, _HIGHEST_MAX_RANK),
    metavar="N",
    help="The highest rank that is checked, where ranks must be bounded. [default: 4, or the rule's own]",
)


def _needs(_context: click.Context, _option: click.Parameter, names: tuple[str, ...]) -> frozenset[Need]:
    return frozenset(map(Need, names))


assume_no = click.option(
    "--assume-no",
    type=click.Choice([str(need) for need in Need]),
    multiple=True,
    callback=_needs,
    metavar="NEED",
    help=f"Leave out the inputs that have this unusual feature: {', '.join(Need)}.",
)
dialects = _together(
    click.option(
        "--ops", multiple=True, metavar="FILE", help="Ops of your own: their ODS (.td), or their meanings (.py)."
    ),
    click.option("-I", "includes", multiple=True, metavar="DIR", help="Also search DIR for included files."),
)
no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")


def _percent(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is not None and not (re.fullmatch(r"[0-9]+(\.[0-9]+)?%?", text) and float(text.rstrip("%")) <= 100):
        raise click.BadParameter(f"{text!r} is not a number from 0 to 100")
    return None if text is None else float(text.rstrip("%"))


min_decided = click.option(
    "--min-decided",
    callback=_percent,
    metavar="PERCENT",
    help="Exit with 3 if a smaller share of the results is decided.",
)
proving = _together(workers, timeout(DEFAULT_TIMEOUT, "each result"), no_cache)

outputs = _together(
    as_json,
    _output("--export", "Write each counterexample to DIR as a lit test, with a draft bug report.", is_folder=True),
    _output("--junit", "Write the results to FILE as JUnit XML."),
    _output("--sarif", "Write the failures to FILE as SARIF."),
)
reporting = _together(
    outputs, click.option("--allow-unsupported", is_flag=True, help="Do not fail on `unsupported` results.")
)
judging = _together(
    click.option(
        "--ignore-attribute",
        "ignored",
        multiple=True,
        metavar="NAME",
        help="Take this attribute to have no effect on what an op does.",
    ),
    assume_no,
    dialects,
    click.option(
        "--expect", metavar="FILE", help="A list of known failures, one on each line. They do not fail the run."
    ),
)
validating = _together(
    compiler,
    workers,
    timeout(60, "each function, and each run of the compiler"),
    no_cache,
    min_decided,
    max_rank,
    shard,
    judging,
)


@contextmanager
def starting(mlir_opt: str | None, timeout: float) -> Iterator[tuple[Compiler, Callable[[], None]]]:
    """The compiler, which is being asked for its release, and a function that imports the engine and waits for that."""
    from verify.run.glibc import keep_one_heap
    from verify.toolchain.background import Background
    from verify.toolchain.compiler import ToolError, find_compiler

    def wait() -> None:
        import_module("verify.run.functions.validating")
        release.result()

    keep_one_heap()
    try:
        found = find_compiler(mlir_opt, timeout)
        release = Background(lambda: found.release)
        yield found, wait
    except ToolError as error:
        raise Failure(str(error)) from None


@contextmanager
def running(mlir_opt: str | None, timeout: float) -> Iterator[Compiler]:
    """The compiler, once it has answered."""
    with starting(mlir_opt, timeout) as (found, wait):
        wait()
        yield found


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise Failure(f"cannot write {error.filename or folder}: {error.strerror}") from None
