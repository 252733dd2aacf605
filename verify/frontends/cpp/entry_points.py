"""Finds the folds and patterns of a file: by their definitions, by what it registers, and by what its ODS promises."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from attrs import evolve, field, frozen

from verify.asm.lexical import BadFile
from verify.base.errors import Location, RuleError, Unsupported
from verify.cpp.language.functions import Candidate, candidate
from verify.cpp.language.interpreter import Interpreter
from verify.cpp.language.namespaces import Functions, Namespace
from verify.cpp.language.op_members import defined_outside
from verify.cpp.source.declarations import Declaration, Kind
from verify.cpp.source.generated import Generated
from verify.cpp.source.macros import LITERAL, NUMBER
from verify.cpp.source.names import VALUE_NAMES, Name, Part, name_of
from verify.cpp.source.syntax import Node, SyntaxFault
from verify.cpp.values.cpp_types import Category, CppType

FOLD, CANONICALIZE, MATCH_AND_REWRITE = "fold", "canonicalize", "matchAndRewrite"
_PROMISES = {FOLD: "hasFolder", CANONICALIZE: "hasCanonicalizeMethod"}
_TAKEN_BY_HOOKS = ("FoldAdaptor", "OpFoldResult", "PatternRewriter", "Attribute")
_REGISTERS = ("add", "insert", "addWithLabel", "make_unique")
_DEFINITION = re.compile(
    rf"(?:::\s*(?:{FOLD}|{CANONICALIZE})|(?<![.>])\b{MATCH_AND_REWRITE})\s*\([^;{{}}]*\)[\s\w]*\{{"
)
_BRACKETS = re.compile(rf"{LITERAL}|(?<!\w){NUMBER}|[(){{}}]")
_CLOSES = {")": "(", "}": "{"}


@frozen(eq=False)
class EntryPoint:
    """A function that MLIR's drivers call."""

    name: str
    location: Location
    declaration: Declaration | None = None
    function: Candidate | None = None
    """None if there is a `problem`."""
    problem: Unsupported | RuleError | None = None
    pattern: CppType | None = None
    """The class whose object it is called on, unless that is an op."""
    words: frozenset[str] = frozenset()
    """The names in its definition, and in the arguments of its template."""
    is_canonicalization: bool = True

    @property
    def is_fold(self) -> bool:
        return self.name.endswith(f"::{FOLD}")

    def require_syntax(self) -> None:
        """Listing does not parse a body, since `--since` checks few of them."""
        if (own := self.declaration) and own.doubt is None:
            try:
                assert own.body is not None
            except SyntaxFault as fault:
                raise RuleError(f"syntax error: {fault}", (own.file.shown, fault.line)) from None


@frozen
class Listing:
    """The entry points of a file, in its order."""

    entries: list[EntryPoint] = field(factory=list)
    notes: list[str] = field(factory=list)


def _plain(type_: object) -> str:
    """Without namespaces. That of an enum's case stays, since it is the enum."""
    return re.sub(r"\b[a-z_]\w*::", "", str(type_))


def _require_balance(text: str) -> None:
    """After a stray bracket, nothing that the parser makes of the file can be trusted."""
    opened: list[re.Match[str]] = []
    for found in _BRACKETS.finditer(text):
        if found[0] in _CLOSES.values():
            opened.append(found)
        elif found[0] in _CLOSES:
            if not opened or opened[-1][0] != _CLOSES[found[0]]:
                culprit = opened[-1] if opened and opened[-1][0] == "(" else found
                raise BadFile(
                    text.count("\n", 0, culprit.start()) + 1, f"syntax error: this `{culprit[0]}` has no partner"
                )
            opened.pop()
    if opened:
        raise BadFile(
            text.count("\n", 0, opened[-1].start()) + 1, f"syntax error: this `{opened[-1][0]}` has no partner"
        )


def _registered_by(call: Node) -> Sequence[Node]:
    """The classes or the function that a call may make patterns of."""
    if call.type == "binary_expression":
        # The grammar reads `set.add<P<A, B<C>>>(context)` as two comparisons.
        callee = call["left"] if call.operator == "<" else None
        is_added = callee and callee.type == "field_expression" and callee["field"].text in _REGISTERS
        return [call["right"]] if is_added else ()
    callee, given = call["function"], call["arguments"].children[:1]
    name = name_of(callee.fields.get("field", callee)).parts[-1]
    if name.name not in _REGISTERS or any(each.text.startswith(("std::make_unique", "std::move")) for each in given):
        return ()
    # If a function does the rewriting, the template's argument is its op.
    return [*(name.arguments or ()), *given * (len(name.arguments or ()) < 2)]


class _Finder:
    def __init__(self, program: Interpreter) -> None:
        assert program.tree is not None and program.ods is not None
        self._program, self._tree, self._ods, self._main = program, program.tree, program.ods, program.tree.main
        self._declarations = list(self._main.everything())
        self._entries: dict[object, EntryPoint] = {}
        self._unread: dict[str, str] = {}
        """Why each class could not be read."""
        self._generated: dict[str, list[str]] = {}
        """The registered patterns that each `.td` file defines."""

    def _around(self, declaration: Declaration) -> Namespace:
        return Namespace(self._program, self._main).at(declaration.namespace, self._main)

    def _refuse(self, name: str, location: Location, reason: str, words: frozenset[str] = frozenset()) -> None:
        entry = EntryPoint(name, location, problem=Unsupported(reason), words=words)
        self._entries.setdefault((name, location), entry)

    def _add(
        self, name: str, declaration: Declaration, make: Callable[[], Candidate], pattern: CppType | None = None
    ) -> EntryPoint:
        words = declaration.node.words | frozenset(re.findall(r"\w+", name))
        entry = EntryPoint(
            name, declaration.location, declaration, pattern=pattern, words=words, is_canonicalization=pattern is None
        )
        try:
            entry = evolve(entry, function=make())
        except Unsupported as problem:
            entry = evolve(entry, problem=problem)
        return self._entries.setdefault((pattern, declaration), entry)

    def _owner(self, declaration: Declaration) -> CppType | None:
        """The class that a method belongs to."""
        path = declaration.qualifier or declaration.namespace
        with suppress(Unsupported):
            found = self._around(declaration).lookup(Name(tuple(map(Part, path)))) if path else None
            return found if isinstance(found, CppType) else None
        return None

    def _add_hook(self, declaration: Declaration) -> None:
        """An op's `fold` or `canonicalize`."""
        owner, own = self._owner(declaration), declaration.owner_name
        is_method = bool(declaration.qualifier) or owner is not None
        if not is_method or declaration.signature.words.isdisjoint(_TAKEN_BY_HOOKS):
            return

        def make() -> Candidate:
            if owner is None or owner.category is not Category.OP:
                raise Unsupported(
                    f"{own} is no op that has a meaning, and its ODS was not found (see docs/tasks/check-a-dialect.md)"
                )
            listed = defined_outside(self._program, owner, declaration.name)
            if (namespace := dict(listed).get(declaration)) is None:
                raise Unsupported(f"which namespace {own} is in cannot be told")
            return candidate(declaration, namespace)

        self._add(f"{own}::{declaration.name}", declaration, make)

    def _add_pattern(self, cls: CppType) -> list[EntryPoint]:
        name, added = f"{_plain(cls)}::{MATCH_AND_REWRITE}", []
        for declared, namespace in cls.definition.members(MATCH_AND_REWRITE):
            home = tuple(namespace.owner.name.split("::"))
            outside = () if declared.is_defined else self._tree.definitions(home, declared.name, declared.file.path)
            for each in [declared] * declared.is_defined or outside:
                added.append(self._add(name, each, lambda: candidate(each, namespace.of(each)), cls))
        return added

    def _add_class(self, declaration: Declaration) -> None:
        """One that is no template."""
        try:
            cls = self._around(declaration).lookup(Name((Part(declaration.name, declaration.specialises),)))
            if isinstance(cls, CppType) and cls.category is Category.RECORD:
                self._add_pattern(cls)
        except Unsupported as problem:
            self._unread[declaration.name] = str(problem)

    @cached_property
    def _records(self) -> dict[str, str]:
        """The `.td` file of each def from which the file may include generated code."""
        generated = (each for each in self._main.source.includes if each.endswith(".inc"))
        files = dict.fromkeys(path for each in generated for path in self._ods.sources_of(each, self._main.path))
        texts = ((self._tree.shown(file), self._tree.files.text(file)) for file in files)
        return {name: file for file, text in texts for name in re.findall(r"\bdef\s+(\w+)", text)}

    def _add_named(self, argument: Node, namespace: Namespace) -> list[EntryPoint]:
        """The pattern class or the function that it names."""
        is_name = argument.type in VALUE_NAMES
        found = (
            namespace.type(argument) if argument.type == "type_descriptor" else is_name and namespace.found(argument)
        )
        if isinstance(found, CppType) and found.category is Category.RECORD:
            return self._add_pattern(found)
        listed = found.declarations if isinstance(found, Functions) and found.templates is None else ()
        return [
            self._add(each.name, each, lambda: candidate(each, around.of(each)))
            for each, around in listed
            if each.is_defined and each.template is None and "PatternRewriter" in each.signature.words
        ]

    @staticmethod
    def _is_op(argument: Node, namespace: Namespace) -> bool:
        with suppress(Unsupported):
            return argument.type == "type_descriptor" and namespace.type(argument).category is Category.OP
        return False

    def _add_registered(self, argument: Node, namespace: Namespace, function: Declaration, is_sure: bool) -> None:
        """Unless it `is_sure` to be given to a set of patterns, what is no pattern is passed over."""
        text, reason = " ".join(argument.text.split()), "the file registers it, and its source was not found"
        try:
            added = self._add_named(argument, namespace)
        except Unsupported as problem:
            added, reason = [], str(problem)
        if "Canonicaliz" in function.name:
            self._entries |= {
                key: evolve(each, is_canonicalization=True) for key, each in self._entries.items() if each in added
            }
        if added or not is_sure or self._is_op(argument, namespace):
            return
        if file := self._records.get(text):
            self._generated.setdefault(file, []).append(text)
        else:
            is_class = argument.type == "type_descriptor"
            name = f"{_plain(text)}::{MATCH_AND_REWRITE}" if is_class else f"the pattern at line {argument.line}"
            self._refuse(name, Location(self._main.shown, argument.line), reason, argument.words)

    def _add_registrations(self, function: Declaration) -> None:
        owner, namespace = self._owner(function) if function.qualifier else None, self._around(function)
        if owner is not None and owner.category is Category.OP:
            namespace = namespace.at(tuple(owner.name.split("::")[:-1]), self._main)
        sets = re.findall(r"RewritePatternSet[\s&*]*(\w+)", function.node.text)
        for node in function.node["body"].descendants():
            with suppress(Unsupported):
                if node.type in ("using_declaration", "alias_declaration"):
                    namespace = namespace.after(node)
                elif node.type in ("call_expression", "binary_expression"):
                    is_sure = re.split(r"\W", node.text, maxsplit=1)[0] in sets
                    for number, argument in enumerate(_registered_by(node)):
                        is_given = node.type == "call_expression" and argument in node["arguments"].children
                        self._add_registered(argument, namespace, function, is_sure and not (number and is_given))

    def _add_the_rest(self) -> None:
        """Whatever looks like the definition of an entry point, and is none of those found."""
        text, covered = self._main.source.text, {key[1] for key in self._entries if isinstance(key, tuple)}
        for each in self._declarations:
            is_hook = each.name == MATCH_AND_REWRITE or (
                each.name == "rewrite" and "PatternRewriter" in each.node.words
            )
            if each.kind is Kind.FUNCTION and each.is_defined and is_hook and each not in covered:
                own = each.owner_name
                reason = self._unread.get(own, "it is in a template that the file does not register")
                reason = reason if each.name == MATCH_AND_REWRITE else "a separate `match` and `rewrite` have no model"
                self._refuse(f"{own}::{each.name}", each.location, reason, each.node.words)
        known = [
            each.node
            for each in self._declarations
            if each.kind is Kind.FUNCTION and each.name in (*_PROMISES, MATCH_AND_REWRITE)
        ]
        bodies = [each.node for each in self._declarations if each.kind is Kind.FUNCTION and each.is_defined]
        starts = [found.start() for found in _DEFINITION.finditer(text)]
        breaks = (text.count("\n", a, b) for a, b in zip([0, *starts], starts, strict=False))
        for line in list(accumulate(breaks, initial=1))[1:]:
            if not any(node.line <= line <= node.last_line for node in known):
                is_local = any(each.line < line < each.last_line and each.error_line is None for each in bodies)
                problem: Unsupported | RuleError = (
                    Unsupported("a class inside a function has no model")
                    if is_local
                    else RuleError("syntax error: this function, or the code before it, does not parse as C++")
                )
                self._entries[line] = EntryPoint(
                    f"the function at line {line}", Location(self._main.shown, line), problem=problem
                )

    def _promising(self) -> Iterator[Generated]:
        """The ops of each `.td` file whose classes the file compiles, or has a hook of."""
        files = [
            path
            for name in self._main.source.includes
            if name.endswith("Ops.cpp.inc")
            for path in self._ods.sources_of(name, self._main.path)[:1]
        ]
        for entry in self._entries.values():
            owner = entry.function.namespace.owner if entry.function and entry.pattern is None else None
            generated = self._ods.named(tuple(owner.name.split("::"))) if owner else None
            files += [generated.file] if generated else []
        own = (file for file in dict.fromkeys(files) if set(file.parents).isdisjoint(self._tree.folders.installed))
        return (each for file in own for each in self._ods.classes_in(file) if each.is_op)

    def _add_promised(self) -> None:
        names = {entry.name for entry in self._entries.values()}
        for op in list(self._promising()):
            for hook, flag in _PROMISES.items():
                name = f"{op.path[-1]}::{hook}"
                if op.declares(flag) and name not in names and not self._is_defined_elsewhere(op, hook):
                    self._refuse(name, op.location, f"its ODS has `{flag}`, and its definition was not found")

    def _is_defined_elsewhere(self, op: Generated, hook: str) -> bool:
        with suppress(Unsupported):
            return bool(self._tree.definitions(op.path, hook, op.file))
        return False

    def listing(self) -> Listing:
        if not any(why.startswith("it depends") for why in self._main.source.doubts.values()):
            _require_balance(self._main.source.text)
        functions = [each for each in self._declarations if each.kind is Kind.FUNCTION and each.is_defined]
        for each in functions:
            if each.name in _PROMISES:
                self._add_hook(each)
            elif each.name == MATCH_AND_REWRITE and each.qualifier and (owner := self._owner(each)):
                self._add_pattern(owner) if owner.category is Category.RECORD else None
        for each in self._declarations:
            if (
                each.kind is Kind.RECORD
                and (each.template is None or each.specialises)
                and each.node.child("base_class_clause")
            ):
                self._add_class(each)
        for each in functions:
            if not each.node.words.isdisjoint(_REGISTERS):
                self._add_registrations(each)
        self._add_the_rest()
        self._add_promised()
        notes = [*self._tree.problems(), *self._ods.problems]
        notes += [
            f"{self._main.shown} also registers {len(own)} patterns of {file}; name that file to check them"
            for file, own in self._generated.items()
        ]
        entries = sorted(
            self._entries.values(),
            key=lambda each: (
                each.location.file != self._main.shown,
                each.location.file,
                each.location.line,
                each.name,
            ),
        )
        return Listing(entries, notes)


def entry_points(program: Interpreter) -> Listing:
    """Raises `BadFile` if the file does not parse as a whole."""
    return _Finder(program).listing()
