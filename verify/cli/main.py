"""The `verify` command."""

from __future__ import annotations

import atexit
import gc
import signal
import sys

import click

from verify.cli.all import all_
from verify.cli.check import check
from verify.cli.conform import conform
from verify.cli.docs import docs
from verify.cli.list import list_
from verify.cli.opt import opt
from verify.cli.replay import replay
from verify.cli.show import show
from verify.cli.tv import tv


def _interrupt(number: int, _: object) -> None:
    if (tools := sys.modules.get("verify.toolchain.compiler")) and hasattr(tools, "stop_tools"):
        tools.stop_tools()
    sys.exit(128 + number)


@click.group(
    commands=[all_, check, conform, docs, list_, opt, replay, show, tv],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mlir-fold-verify")
def main() -> None:
    """Prove MLIR folds and rewrite patterns safe, or break the compiler with a small test.

    \b
    Exit status, the first that applies:
      2  an error, bad usage, a missing tool, or nothing to check
      1  something is refuted, vacuous, stale, not reproduced or differing
      3  something is unknown or unsupported
      0  all is well
    """
    # Starting up makes many objects and little garbage, and at exit there is no need to look for any.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
