"""A refuted function as text: what to show, and the files to export."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence

from attrs import frozen

from verify.asm.lexical import function_spans
from verify.asm.printing import resources_text
from verify.frontends.functions.commands import Stage
from verify.frontends.functions.compiling import Driver
from verify.frontends.functions.results import FunctionResult, Pair, story
from verify.frontends.functions.scratch import StageCompiler
from verify.frontends.functions.units import Source, Unit
from verify.reproduce import harness
from verify.reproduce.escaping import comment, inert_code
from verify.reproduce.fold_barriers import Shield
from verify.reproduce.reproducer import FORMAT_NOTE, quoted_flag
from verify.reproduce.standalone import Copy, declaration_text
from verify.toolchain.batch import GENERIC, run_together
from verify.toolchain.compiler import Compiler

_LIBRARIES = "libmlir_runner_utils.so,libmlir_c_runner_utils.so"
_DIRECTIVE = re.compile(r"([A-Z][A-Z0-9_-]{2,})([:.])")


def _both(pair: Pair, result: FunctionResult, runs: bool) -> str:
    difference = result.witness.difference if result.witness and runs else None
    shield = Shield() if difference else None
    given = difference.globals if difference else ()
    copies = Copy(pair.source, "source", shield, given), Copy(pair.target, "target", shield, given)
    declared = {entry.name: entry for copy in copies for entry in copy.declarations}
    if difference and shield:
        rest = shield.definitions + harness.main_text(
            pair.source.entry.signature, declared, copies[0].globals | copies[1].globals, difference
        )
    else:
        rest = "".join(map(declaration_text, declared.values()))
    blobs = resources_text(blob for copy in copies for blob in copy.resources.items())
    return "".join(copy.text for copy in copies) + rest + blobs


def _as_text(code: str) -> str:
    return re.sub(r"\n\s*\n", "\n\n", re.sub(r"[ \t]+\n", "\n", inert_code(code))).strip("\n") + "\n"


def _as_pattern(text: str) -> str:
    def escaped(word: str) -> str:
        word = re.sub(r"\{(?=\{)|\[(?=\[)|\{$", lambda found: f"{{{{[{found[0]}]}}}}", word)
        return _DIRECTIVE.sub(r"\1{{[\2]}}", word)

    return "{{[[:space:]]+}}".join(" ".join(map(escaped, line.split())) for line in text.split("\n") if line.strip())


@frozen
class Export:
    """The texts of a lit test, and of a program that shows the difference when it is run."""

    test: str
    main: str | None
    """None if the test has it, or if no program can show the difference."""
    has_main: bool


class Exhibitor:
    """Has the compiler print counterexamples, so that they are in its own syntax."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler

    @property
    def release(self) -> str:
        return self._compiler.release

    def _in_custom_syntax(self, texts: Sequence[str]) -> list[str]:
        """Each that can be read again from it. The others stay generic."""
        flags = ["--allow-unregistered-dialect"]
        printed = [piece.ran for piece in run_together(self._compiler, texts, flags)]
        again = run_together(self._compiler, [ran.output for ran in printed], flags)
        return [
            ran.output if ran.succeeded and piece.ran.succeeded else text
            for text, ran, piece in zip(texts, printed, again, strict=True)
        ]

    def rewrites(self, results: Sequence[FunctionResult]) -> list[tuple[str, str] | None]:
        """For each miscompile, the two functions."""
        texts = [_both(result.pair, result, runs=False) for result in results if result.pair and result.witness]
        flags = ["--allow-unregistered-dialect", "--mlir-print-local-scope", "--mlir-elide-elementsattrs-if-larger=64"]
        printed = (piece.ran.output for piece in run_together(self._compiler, texts, flags))

        def functions(code: str) -> tuple[str, str] | None:
            found = {span.name: textwrap.dedent("  " + code[span.start : span.end]) for span in function_spans(code)}
            return (found["source"], found["target"]) if "target" in found else None

        return [functions(next(printed)) if result.witness else None for result in results]

    def _stages(self, result: FunctionResult) -> list[StageCompiler]:
        return [
            StageCompiler(self._compiler, each) for each in (result.command.stages if result.command else [Stage()])
        ]

    def _run_line(self, result: FunctionResult) -> str:
        """What a pass prints would spoil the IR in a pipe, so such a pass writes to a file."""
        line, code, source = "// RUN:", result.code, "%s "
        for number, runner in enumerate(self._stages(result)):
            code, stage = runner.run(code).output, runner.stage
            variables = "".join(f"env {quoted_flag('='.join(each))} " for each in stage.variables)
            line += f" {variables}mlir-opt {source}" + "".join(f"{quoted_flag(flag)} " for flag in stage.shown)
            line += f"-o %t.{number} &&" if runner.has_printed else "|"
            source = f"%t.{number} " * runner.has_printed
        return f"{line} mlir-opt {source}| FileCheck %s"

    def _header(self, result: FunctionResult) -> Iterator[str]:
        yield from (self._run_line(result), "")
        notes = [
            FORMAT_NOTE,
            f"Function: {result.name}",
            f"Fault: {result.kind}: {result.reason}",
            *[f"Releases with the fault: {self._compiler.release}"] * bool(result.command),
        ]
        yield from map(comment, [*notes, *story(result)])

    def _runnable(self, result: FunctionResult, pair: Pair) -> tuple[list[str], str]:
        """How to run it, and the module."""
        [module] = self._in_custom_syntax([_both(pair, result, runs=True)])
        if not (result.witness and result.witness.difference):
            return [], _as_text(module)
        flag, script = harness.lowering(module)
        head, start, rest = module.partition("module {")
        module = head + start + textwrap.indent(script, "  ") + rest if start else script + module
        return [
            "// @main prints what differs, for the source and then for the target. A float is followed by its bits.",
            *["// The compiler at hand could not lower it so."]
            * (not harness.is_lowered(self._compiler.run(module, [flag, *GENERIC]))),
            "// The calls of @identity keep the lowering from folding.",
            f"//   mlir-opt FILE {quoted_flag(flag)} \\",
            f"//   | mlir-runner -entry-point-result=void -shared-libs={_LIBRARIES}",
        ], _as_text(module)

    def _isolated(self, result: FunctionResult, pair: Pair) -> str:
        """The function and what it needs, if the compiler makes the same of that as of the whole chunk."""
        source = Source.of(result.location.file, result.code)
        spans = tuple(span for span in source.spans if span.name == result.name)
        [alone] = Driver(self._compiler, result.command).attempt([Unit(source, spans)])
        entry = alone.after.entries.get(pair.target.entry.key) if alone.after else None
        wrong = pair.target.program.fingerprint([pair.target.entry.op])
        return (
            alone.unit.code if alone.after and entry and alone.after.fingerprint([entry.op]) == wrong else result.code
        )

    def _checks_against(self, result: FunctionResult, code: str) -> Iterator[str]:
        """Rules out the function as this compiler prints it."""
        for compiler in (*self._stages(result), self._compiler):
            code = compiler.run(code).output
        for span in function_spans(code):
            if span.name == result.name:
                yield f"// CHECK-NOT: {_as_pattern(code[code.index('@', span.start) : span.end])}"

    def export(self, result: FunctionResult) -> Export:
        lines, pair = list(self._header(result)), result.pair
        if pair is None:
            check = "func.func" if "func.func" in result.code else "module"
            return Export("\n".join([*lines, "", f"// CHECK: {check}", _as_text(result.code)]), None, False)
        usage, module = self._runnable(result, pair)
        if result.command is None:
            return Export("\n".join([*lines, *usage, "", "// CHECK: func.func @source", module]), None, bool(usage))
        code = _as_text(self._isolated(result, pair))
        test = "\n".join([*lines, "", "// CHECK: func.func", *self._checks_against(result, code), code])
        return Export(test, "\n".join([*lines[2:], *usage, "", module]) if usage else None, bool(usage))
