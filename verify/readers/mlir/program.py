"""The functions in what the compiler printed, by their names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import sha1

from attrs import frozen

from verify.readers.mlir.syntax import STRING, Document, OpSyntax, unquoted

Key = tuple[str, ...]
"""The modules around a symbol, from the second outermost, and then its name."""

RESOURCE = re.compile(rf"dense_resource<({STRING}|[^>]*)>")
SYMBOL = re.compile(rf"@({STRING}|[\w$.-]+)|{STRING}")


def attributes_of(op: OpSyntax) -> dict[str, str]:
    return op.attributes | op.properties


@frozen(eq=False)
class Entry:
    """An op that has a name and a function type. Only a `func.func` has a model."""

    key: Key
    op: OpSyntax
    modules: tuple[OpSyntax, ...]

    @property
    def name(self) -> str:
        return self.key[-1]

    @property
    def signature(self) -> str:
        return attributes_of(self.op)["function_type"]

    @property
    def is_declaration(self) -> bool:
        return not any(self.op.regions)

    @property
    def is_private(self) -> bool:
        return unquoted(attributes_of(self.op).get("sym_visibility", "public")) != "public"


class Program:
    def __init__(self, document: Document, file: str, line_offset: int = 0, has_lines: bool = True) -> None:
        """Without `has_lines` it is a pass's output, whose ops have no place in the file."""
        self.document, self.file = document, file
        self._line_offset, self._has_lines = line_offset, has_lines
        self.entries: dict[Key, Entry] = {}
        self.loose_ops: list[OpSyntax] = []
        """Those that are in no function."""
        for root in document.ops:
            self._collect(root, (), ())

    def _collect(self, module: OpSyntax, path: Key, outer: tuple[OpSyntax, ...]) -> None:
        unnamed = 0
        for op in module.children():
            attributes = attributes_of(op)
            name = unquoted(attributes.get("sym_name", ""))
            if name and "function_type" in attributes:
                self.entries[*path, name] = Entry((*path, name), op, (*outer, module))
            elif op.name == "builtin.module" or any("function_type" in attributes_of(each) for each in op.children()):
                unnamed += not name
                self._collect(op, (*path, f"@{name}" if name else str(unnamed)), (*outer, module))
            else:
                self.loose_ops.append(op)

    @property
    def definitions(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if not entry.is_declaration]

    def line(self, op: OpSyntax) -> int:
        return max(op.line + self._line_offset, 1)

    def place(self, op: OpSyntax) -> str:
        return f"{self.file}:{self.line(op)}" if self._has_lines else "the compiler's output"

    def named_by(self, entry: Entry) -> Iterator[Entry]:
        """The functions of its own module that `entry` refers to."""
        texts = (text for op in entry.op.walk() for text in attributes_of(op).values() if "@" in text)
        keys = ((*entry.key[:-1], unquoted(name)) for text in texts for name in SYMBOL.findall(text) if name)
        return (self.entries[key] for key in keys if key in self.entries)

    def needed_by(self, entry: Entry) -> list[Entry]:
        """`entry`, and all that it refers to, however indirectly."""
        found = [entry]
        for each in found:
            found += [other for other in dict.fromkeys(self.named_by(each)) if other not in found]
        return found

    @cached_property
    def referenced(self) -> set[Key]:
        """By some other function."""
        return {other.key for entry in self.definitions for other in self.named_by(entry) if other is not entry}

    def description(self, op: OpSyntax) -> str:
        """All of `op` but its operands and regions."""
        text = repr((op.name, sorted(attributes_of(op).items()), op.operand_types, op.result_types, op.successors))
        if "dense_resource" in text:
            blobs = (self.document.resources.get(name, name) for name in RESOURCE.findall(text))
            text = RESOURCE.sub("", text) + sha1(" ".join(blobs).encode()).hexdigest()
        return text

    def fingerprint(self, ops: Sequence[OpSyntax]) -> list[object]:
        """The same for two texts that differ only in their locations, aliases and names of values."""
        numbers: dict[str, int] = {}

        def numbered(names: Sequence[str]) -> list[int]:
            return [numbers.setdefault(name, len(numbers)) for name in names]

        def shape(op: OpSyntax) -> object:
            return [
                [
                    (numbered([name for name, _ in b.arguments]), [type_ for _, type_ in b.arguments], len(b.ops))
                    for b in r
                ]
                for r in op.regions
            ]

        return [
            (self.description(op), numbered(op.operands), numbered(op.results), shape(op))
            for root in ops
            for op in root.walk()
        ]
