"""`verify replay`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from verify.cli import options

_COLOURS = {"reproduced": "green", "not-reproduced": "red", "error": "red"}


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=click.Path(path_type=Path))
@options.compiler
@options.timeout(30, "each run of the compiler")
@options.as_json
def replay(files: tuple[Path, ...], mlir_opt: str | None, timeout: float, as_json: bool) -> None:
    """Run exported counterexamples on the real compiler. A FILE may be a folder."""
    from verify.report import terminal
    from verify.report.export import MAIN_SUFFIX
    from verify.report.json_output import print_json, replay_entry
    from verify.report.status import BROKEN, FAILED, OK, worst
    from verify.reproduce import replay as replaying
    from verify.toolchain.compiler import ToolError, find_compiler

    paths = [path for file in files for path in (sorted(file.glob("*.mlir")) if file.is_dir() else [file])]
    paths = [path for path in paths if path in files or not path.name.endswith(MAIN_SUFFIX)]
    if not paths:
        raise options.Failure("nothing to check: no .mlir file there")
    replays = []
    try:
        compiler = find_compiler(mlir_opt, timeout)
        release = compiler.release
        with terminal.progress("Replaying", len(paths)) as advance:
            for path in paths:
                replays.append(replaying.replay(path, compiler))
                advance()
    except ToolError as error:
        raise options.Failure(str(error)) from None
    if as_json:
        print_json((replay_entry(each, release) for each in replays), compiler)
    else:
        terminal.print_release(compiler)
        for each in replays:
            where = each.location.file if each.reproducer else each.location
            terminal.print_line(each.verdict, _COLOURS.get(each.verdict, "cyan"), f"{where}: {each.reason}", width=16)
    statuses = {replaying.Replayed.ERROR: BROKEN, replaying.Replayed.NOT_REPRODUCED: FAILED}
    sys.exit(worst(statuses.get(each.verdict, OK) for each in replays))
