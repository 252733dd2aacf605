"""The pieces of a file that the compiler is given: its chunks, or some functions of one."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from attrs import evolve, frozen

from verify.asm.lexical import BadFile, Span, blank, function_spans, line_at, plain_code, symbols_in
from verify.base.errors import Location
from verify.frontends.functions.chunks import Chunk
from verify.frontends.functions.commands import Command
from verify.frontends.functions.inputs import Input
from verify.frontends.functions.program import Entry, Program
from verify.frontends.functions.results import Function, FunctionResult
from verify.prove.results import Verdict
from verify.toolchain.batch import parts_of

_WAYS = 16
_ARGUMENT = re.compile(r"(%[\w$.-]+)\s*:")


class Source:
    """A chunk, as plain code."""

    def __init__(self, whole: Input, chunk: Chunk) -> None:
        self.whole, self.chunk = whole, chunk
        try:
            self.code = plain_code(chunk.text)
        except BadFile as error:
            raise BadFile(error.line + chunk.first_line - 1, str(error)) from None

    @classmethod
    def of(cls, file: str, text: str) -> Source:
        return cls(Input.of(file, text), Chunk(text, 1))

    @cached_property
    def spans(self) -> list[Span]:
        return function_spans(self.code)

    def line(self, position: int) -> int:
        return line_at(self.code, position) + self.chunk.first_line - 1

    @cached_property
    def _by_name(self) -> dict[str, list[Span]]:
        found: dict[str, list[Span]] = {}
        for span in self.spans:
            found.setdefault(span.name, []).append(span)
        return found

    def _named_in(self, text: str) -> list[Span]:
        return [span for name in sorted(symbols_in(text)) for span in self._by_name.get(name, ())]

    def needed_by(self, spans: Iterable[Span]) -> list[Span]:
        """`spans`, and the functions that they or the text between the functions may refer to."""
        found = dict.fromkeys([*spans, *self._named_between])
        pending = list(found)
        for span in pending:
            pending += [each for each in self._named_in(self.code[span.start : span.end]) if each not in found]
            found.update(dict.fromkeys(pending[len(found) :]))
        return list(found)

    @cached_property
    def _named_between(self) -> list[Span]:
        return self._named_in(self.with_only(()))

    def with_only(self, kept: Collection[Span], declared: Collection[Span] = ()) -> str:
        """Each line stays where it was. The `declared` functions lose their bodies."""
        parts, at = [], 0
        for span in self.spans:
            text = self.code[span.start : span.end]
            if span in declared:
                header = re.sub(r"^(\w+\.func)\s+\w*", r"\1 private ", self.code[span.start : span.body])
                text = header + blank(self.code[span.body : span.end])
            parts += [self.code[at : span.start], text if span in kept else blank(text)]
            at = span.end
        return "".join([*parts, self.code[at:]])

    def span_of(self, name: str, line: int) -> Span | None:
        alike = self._by_name.get(name, [])
        return alike[0] if len(alike) == 1 else next((each for each in alike if self.line(each.start) == line), None)

    def argument_names(self, span: Span | None) -> tuple[str, ...]:
        return tuple(_ARGUMENT.findall(self.code, span.start, span.body)) if span and span.body < span.end else ()


@frozen(eq=False)
class Unit:
    """Text that the compiler can read by itself."""

    source: Source
    own: tuple[Span, ...] | None = None
    """The functions that it is about. None for the whole chunk."""
    declares_callees: bool = False

    @cached_property
    def spans(self) -> list[Span]:
        return self.source.spans if self.own is None else list(self.own)

    @cached_property
    def callees(self) -> list[Span]:
        """The other functions that it must hold."""
        return [] if self.own is None else self.source.needed_by(self.own)[len(self.own) :]

    @cached_property
    def code(self) -> str:
        if self.own is None:
            return self.source.code
        declared = {span for span in self.callees if self.declares_callees and span.body < span.end}
        return self.source.with_only({*self.own, *self.callees}, declared)

    @cached_property
    def definitions(self) -> list[Span]:
        return [span for span in self.spans if span.has_body]

    @property
    def name(self) -> str:
        return self.definitions[0].name if len(self.definitions) == 1 else self.location.file

    @property
    def location(self) -> Location:
        start = self.definitions[0].start if self.definitions else len(self.code) - len(self.code.lstrip())
        return self.source.whole.locate(self.source.line(start))

    def split(self) -> Iterator[Unit]:
        for part in parts_of(len(self.definitions), _WAYS):
            yield evolve(self, own=tuple(self.definitions[number] for number in part))

    def covers(self, program: Program, entry: Entry) -> bool:
        """A function that has no span is in every unit of its chunk, and counts in the first."""
        if self.own is None:
            return True
        span = self.source.span_of(entry.name, program.line(entry.op))
        return (span or next(each for each in self.source.spans if each.has_body)) in self.own


def result_for(unit: Unit, function: Function, command: Command | None) -> FunctionResult:
    """Without a verdict yet."""
    name, line = function.entry.name, function.program.line(function.entry.op)
    location, names = unit.source.whole.locate(line), unit.source.argument_names(unit.source.span_of(name, line))
    return FunctionResult(name, location, Verdict.UNKNOWN, command=command, code=unit.code, argument_names=names)
