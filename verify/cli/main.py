"""The `verify` command."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from verify.cli.all import all_
from verify.cli.check import check
from verify.cli.conform import conform
from verify.cli.docs import docs
from verify.cli.hunt import hunt
from verify.cli.list import list_
from verify.cli.opt import opt
from verify.cli.replay import replay
from verify.cli.show import show
from verify.cli.tv import tv


def _interrupt(number: int, _: object) -> None:
    if (tools := sys.modules.get("verify.toolchain.compiler")) and hasattr(tools, "stop_tools"):
        tools.stop_tools()
    sys.exit(128 + number)


@contextmanager
def _escaping_errors() -> Iterator[None]:
    try:
        yield
    except click.ClickException as error:
        from verify.reproduce.escaping import printable

        # That one's message is the page of help.
        if not isinstance(error, click.exceptions.NoArgsIsHelpError):
            error.message = printable(error.message)  # type: ignore[misc]
        raise


class _Commands(click.Group):
    """Errors quote arguments and paths, whether we raise them or click does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _escaping_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _escaping_errors():
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    commands=[all_, check, conform, docs, hunt, list_, opt, replay, show, tv],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mlir-fold-verify")
def main() -> None:
    """Prove MLIR folds and rewrite patterns safe, or break the compiler with a small test.

    \b
    Exit status, the first that applies:
      2  an error, bad usage, a missing tool, or nothing to check
      1  something is refuted, vacuous, stale, not reproduced or differing
      3  something is unknown or unsupported, too little is decided, or a rule
         of yours is not reached
      0  all is well
    """
    # Starting up makes many objects and little garbage.
    gc.set_threshold(400_000)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)


def run() -> None:
    """`main`, as the whole of a process. To take the engine's objects apart at the end would only cost time."""
    status: object = None

    # The first to be registered is the last to be called.
    @atexit.register
    def leave() -> None:
        # Whatever is out of the ordinary is left to Python.
        with suppress(OSError, ValueError, AttributeError):
            sys.stdout.flush()
            sys.stderr.flush()
            if isinstance(status, int):
                os._exit(status)

    try:
        main(prog_name="verify")
    except SystemExit as end:
        status = end.code
        raise
