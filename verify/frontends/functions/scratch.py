"""Runs the compiler for one stage of a test, and takes its IR from a file."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import evolve

from verify.frontends.functions.commands import Stage
from verify.toolchain.compiler import Compiler, Completed, ToolError

_DISK_IS_FULL = re.compile(r"No space left on device|Disk quota exceeded|File too large")


class StageCompiler(Compiler):
    """Its `output` is the IR alone, whatever a pass may print."""

    def __init__(self, compiler: Compiler, stage: Stage) -> None:
        super().__init__(compiler.path, compiler.timeout, compiler.max_memory)
        self.stage = stage
        self.has_printed = False
        """Whether any run wrote to standard output."""

    def run(
        self,
        text: str | bytes,
        flags: Sequence[str] = (),
        folder: Path | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> Completed:
        """A compiler that dies of a full disk has no fault of its own."""
        try:
            ran = self._run_in_scratch(text, flags, folder, variables)
        except OSError as error:
            raise ToolError(f"cannot write a temporary file: {error.strerror}") from None
        if ran.signal == "SIGXFSZ" or (not ran.succeeded and _DISK_IS_FULL.search(ran.errors)):
            raise ToolError("the compiler cannot write its output: the disk is full")
        return ran

    def _run_in_scratch(
        self, text: str | bytes, flags: Sequence[str], folder: Path | None, variables: Mapping[str, str] | None
    ) -> Completed:
        stage = self.stage
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            for path, data in stage.files or ():
                (scratch / path).parent.mkdir(exist_ok=True)
                (scratch / path).write_bytes(data)
            # The compiler deletes its output if any chunk fails. While it is open here, the other chunks' is kept.
            with (scratch / "output.mlir").open("w+", encoding="utf-8", errors="replace") as output:
                ran = super().run(
                    text,
                    [*stage.flags, *flags, "-o", output.name],
                    folder if stage.files is None else scratch,
                    {**dict(stage.variables), **(variables or {})},
                )
                self.has_printed |= bool(ran.output)
                return evolve(ran, output=output.read())
