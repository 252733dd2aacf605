"""The functions in what the compiler printed, by their names."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from hashlib import sha1

from attrs import frozen

from verify.asm.syntax import STRING, Document, OpSyntax, items, unquoted
from verify.base.errors import Location
from verify.frontends.functions.inputs import Input

Key = tuple[str, ...]
"""The modules around a symbol, from the second outermost, and then its name."""

RESOURCE = re.compile(rf"dense_resource<({STRING}|[^>]*)>")
SYMBOL = re.compile(rf"@({STRING}|[\w$.-]+)|{STRING}")


def attributes_of(op: OpSyntax) -> dict[str, str]:
    return op.attributes | op.properties


def is_private(op: OpSyntax) -> bool:
    return unquoted(attributes_of(op).get("sym_visibility", "public")) != "public"


def _is_function(op: OpSyntax) -> bool:
    return {"sym_name", "function_type"} <= attributes_of(op).keys()


def _holds_functions(op: OpSyntax) -> bool:
    """With several regions or blocks, it would matter in which one an op stands."""
    return any(map(_is_function, op.children())) and [len(region) for region in op.regions] == [1]


def may_have_floats(type_text: str) -> bool:
    """The name of each float type has an `f` before its width."""
    return re.search(r"f\d", type_text) is not None


def _as_builtin(signature: str) -> str:
    """LLVM's function type has its result first, and leaves the dialect's name off the types inside it."""
    if not (found := re.fullmatch(r"!llvm\.func<(.*?) \(([^.]*)\)>", signature)):
        return signature
    results, inputs = (
        ", ".join(re.sub(r"^(?=ptr|struct|array)", "!llvm.", each) for each in items(part) if each != "void")
        for part in found.groups()
    )
    return f"({inputs}) -> ({results})"


def _names_in(op: OpSyntax) -> Iterator[str]:
    texts = (text for each in op.walk() for text in attributes_of(each).values() if "@" in text)
    return (unquoted(name) for text in texts for name in SYMBOL.findall(text) if name)


@frozen(eq=False)
class Entry:
    """An op that has a name and a function type."""

    key: Key
    op: OpSyntax
    modules: tuple[OpSyntax, ...]

    @property
    def name(self) -> str:
        return self.key[-1]

    @property
    def signature(self) -> str:
        return _as_builtin(attributes_of(self.op)["function_type"])

    @property
    def is_declaration(self) -> bool:
        return not any(self.op.regions)

    @property
    def is_private(self) -> bool:
        return is_private(self.op)


class Program:
    """Each op is in exactly one of its entries, its symbols and its loose ops, or is one of its modules."""

    def __init__(self, document: Document, origin: Input | str, line_offset: int = 0, has_lines: bool = True) -> None:
        """`origin` is the input, or a file's name.

        Without `has_lines` it is a pass's output, whose ops have no place in the file.
        """
        self.document = document
        self._origin, self._line_offset, self._has_lines = origin, line_offset, has_lines
        self.entries: dict[Key, Entry] = {}
        self.modules: dict[Key, OpSyntax] = {}
        """The ops that hold functions, by the start of those functions' keys."""
        self.symbols: dict[Key, OpSyntax] = {}
        """The other ops that have a name, such as globals."""
        self.loose_ops: dict[Key, list[OpSyntax]] = {}
        """All the rest, for each module."""
        self.pure_ops: set[OpSyntax] = set()
        """Those without a model that the compiler has shown to have no effects."""
        if len(document.ops) == 1 and not _is_function(root := document.ops[0]):
            self.modules[()] = root
            self._collect(list(root.children()), (), (root,))
        else:
            self._collect(document.ops, (), ())

    def _collect(self, ops: Sequence[OpSyntax], path: Key, outer: tuple[OpSyntax, ...]) -> None:
        unnamed = 0
        for op in ops:
            name = unquoted(attributes_of(op).get("sym_name", ""))
            key, inner = (*path, name), (*path, f"@{name}" if name else str(unnamed + 1))
            if name and (key in self.entries or key in self.symbols or inner in self.modules):
                # Outside a symbol table, a name need not be unique.
                self.loose_ops.setdefault(path, []).append(op)
            elif _is_function(op):
                self.entries[key] = Entry(key, op, outer)
            elif op.name == "builtin.module" or _holds_functions(op):
                unnamed += not name
                self.modules[inner] = op
                self._collect(list(op.children()), inner, (*outer, op))
            elif name and not op.operands and not op.results:
                self.symbols[key] = op
            else:
                self.loose_ops.setdefault(path, []).append(op)

    @property
    def definitions(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if not entry.is_declaration]

    @cached_property
    def proofs_compose(self) -> bool:
        """Otherwise a caller may see what the proof of its callee passes over: a NaN in memory, or a shared buffer."""
        for op in (each for entry in self.entries.values() for each in entry.op.walk()):
            buffers = [type_ for type_ in (*op.operand_types, *op.result_types) if "memref<" in type_]
            if any(map(may_have_floats, buffers)) or (buffers and op.name.startswith("bufferization.")):
                return False
        return True

    def line(self, op: OpSyntax) -> int:
        return max(op.line + self._line_offset, 1)

    def location(self, op: OpSyntax) -> Location:
        origin, line = self._origin, self.line(op)
        return Location(origin, line) if isinstance(origin, str) else origin.locate(line)

    def place(self, op: OpSyntax) -> str:
        return str(self.location(op)) if self._has_lines else "the compiler's output"

    @cached_property
    def _symbols_by_op(self) -> dict[OpSyntax, list[tuple[Key, OpSyntax]]]:
        return {}

    def named_by(self, entry: Entry) -> Iterator[Entry]:
        """The functions of its own module that `entry` refers to."""
        keys = (key for key, _ in self._named_in(entry.op, entry.key[:-1]))
        return (self.entries[key] for key in keys if key in self.entries and len(key) == len(entry.key))

    def symbol(self, key: Key) -> OpSyntax | None:
        """The function, module or other op of that name."""
        if key in self.entries:
            return self.entries[key].op
        return self.symbols.get(key) or self.modules.get((*key[:-1], f"@{key[-1]}"))

    def resolved(self, name: str, path: Key) -> tuple[Key, OpSyntax | None]:
        """We cannot tell which ops are symbol tables, so a name is sought in each module from `path` outwards."""
        keys = ((*path[:depth], name) for depth in range(len(path), -1, -1))
        return next(((key, found) for key in keys if (found := self.symbol(key))), ((*path, name), None))

    def _named_in(self, op: OpSyntax, path: Key) -> list[tuple[Key, OpSyntax]]:
        if op not in self._symbols_by_op:
            found = (self.resolved(name, path) for name in dict.fromkeys(_names_in(op)))
            self._symbols_by_op[op] = [(key, symbol) for key, symbol in found if symbol]
        return self._symbols_by_op[op]

    def named_by_ops(self, ops: Sequence[OpSyntax], path: Key, closed: Collection[Key] = ()) -> dict[Key, OpSyntax]:
        """Every symbol that some ops of one module refer to, however indirectly, but not through the `closed` ones."""
        found, pending = dict[Key, OpSyntax](), [(op, path) for op in ops]
        for user, place in pending:
            for key, op in self._named_in(user, place):
                if key not in found and key not in closed:
                    found[key] = op
                    pending.append((op, key[:-1]))
        return found

    def relied_on_by(self, entry: Entry) -> dict[Key, OpSyntax]:
        """Every other symbol that `entry` refers to."""
        return {key: op for key, op in self.named_by_ops([entry.op], entry.key[:-1]).items() if key != entry.key}

    @cached_property
    def named_outside_functions(self) -> set[Key]:
        users = [(op, key[:-1]) for key, op in self.symbols.items()]
        users += [(op, path) for path, ops in self.loose_ops.items() for op in ops]
        return {key for op, path in users for key, _ in self._named_in(op, path)}

    def needed_by(self, entry: Entry) -> list[Entry]:
        """`entry`, and all that it refers to, however indirectly."""
        found, seen = [entry], {entry}
        for each in found:
            found += [other for other in self.named_by(each) if other not in seen]
            seen.update(found[len(seen) :])
        return found

    @cached_property
    def referenced(self) -> set[Key]:
        """By some other function."""
        return {other.key for entry in self.definitions for other in self.named_by(entry) if other is not entry}

    def description(self, op: OpSyntax, ignored: Collection[str] = ()) -> str:
        """All of `op` but its operands and regions."""
        attributes = sorted(each for each in attributes_of(op).items() if each[0] not in ignored)
        text = repr((op.name, attributes, op.operand_types, op.result_types, op.successors))
        if "dense_resource" in text:
            blobs = (self.document.resources.get(name, name) for name in RESOURCE.findall(text))
            text = RESOURCE.sub("", text) + sha1(" ".join(blobs).encode()).hexdigest()
        return text

    def fingerprint(self, ops: Sequence[OpSyntax], ignored: Collection[str] = ()) -> list[object]:
        """The same for two texts that differ only in their locations, aliases and names of values."""
        walked = [op for root in ops for op in root.walk()]
        numbers: dict[str, int] = {}
        for op in walked:
            for name in (*op.results, *(name for r in op.regions for b in r for name, _ in b.arguments)):
                numbers.setdefault(name, len(numbers))

        def numbered(names: Sequence[str]) -> list[int | str]:
            """A value from elsewhere keeps its name."""
            return [numbers.get(name, name) for name in names]

        def shape(op: OpSyntax) -> object:
            return [
                [
                    (numbered([name for name, _ in b.arguments]), [type_ for _, type_ in b.arguments], len(b.ops))
                    for b in r
                ]
                for r in op.regions
            ]

        return [
            (self.description(op, ignored), numbered(op.operands), numbered(op.results), shape(op)) for op in walked
        ]
