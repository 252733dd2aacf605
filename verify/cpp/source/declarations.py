"""What one file declares outside the bodies of its functions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property
from pathlib import Path as FilePath

from attrs import define, field

from verify.base.errors import Location, Unsupported
from verify.cpp.source.names import Path, name_of, outside_mlir
from verify.cpp.source.preprocessor import Preprocessed
from verify.cpp.source.syntax import Node, innermost_declarator, parsed, repaired

_RECORDS = ("struct_specifier", "class_specifier")


class Kind(Enum):
    """What a name stands for."""

    FUNCTION = "function"
    RECORD = "class"
    ALIAS = "alias"
    ENUM = "enum"
    ENUMERATOR = "enumerator"
    VARIABLE = "variable"
    IMPORT = "using-declaration"
    """Or the alias of a namespace."""


Declarations = dict[str, list["Declaration"]]


@define(eq=False, slots=False)
class Declaration:
    """Of one name."""

    kind: Kind
    name: str
    node: Node
    file: SourceFile
    namespace: Path
    """The namespaces and classes that it is written in."""
    declarator: Node | None = None
    qualifier: Path = ()
    """What stands before its name, as in a method that is defined outside its class."""
    template: Node | None = None
    """Its template's parameters."""
    specialises: tuple[Node, ...] | None = None
    is_internal: bool = False
    """No other file can name it."""
    members: Declarations = field(factory=lambda: defaultdict(list))

    @property
    def location(self) -> Location:
        return Location(self.file.shown, self.node.line)

    @property
    def owner_name(self) -> str:
        """The last part of the name of its class or namespace, as it is written."""
        return (self.qualifier or self.namespace or ("",))[-1]

    @cached_property
    def owners(self) -> frozenset[Path]:
        """The namespace or class that it belongs to is one of these. Its `qualifier` alone does not say which."""
        if not self.qualifier:
            return frozenset([self.namespace])
        outer = (self.namespace[:end] for end in range(len(self.namespace) + 1))
        return frozenset(outside_mlir(start + self.qualifier) for start in (*outer, *self.file.usings))

    @cached_property
    def signature(self) -> Node:
        """The declarator that has the parameters of a function."""
        assert self.declarator is not None
        inner = innermost_declarator(self.declarator)
        return inner["declarator"] if inner.type == "operator_cast" else inner

    @cached_property
    def parameters(self) -> list[Node]:
        return [each for each in self.signature["parameters"].children if each.text != "void"]

    @property
    def is_defined(self) -> bool:
        return "body" in self.node.fields

    @cached_property
    def doubt(self) -> str | None:
        """Why a real build may have other code here."""
        lines = range(self.node.line, self.node.last_line + 1)
        return next((why for line, why in self.file.source.doubts.items() if line in lines), None)

    @cached_property
    def body(self) -> Node:
        values, types = self.file.values_and_types
        for each in self.template.children if self.template else ():
            if "declarator" in each.fields:
                values, types = values | {each["declarator"].text}, types - {each["declarator"].text}
            elif each.type == "type_parameter_declaration" and each.children:
                values, types = values - {each.children[0].text}, types | {each.children[0].text}
        return repaired(self.node["body"], self.signature["parameters"], values, types)


class SourceFile:
    """It is parsed when its declarations are first asked for."""

    def __init__(self, path: FilePath, shown: str, source: Preprocessed, is_inlined: bool = False) -> None:
        """The code of a file that `is_inlined` is generated, or is our model. Its caller answers for its faults."""
        self.path, self.shown, self.source, self.is_inlined = path, shown, source, is_inlined
        self._usings: list[Path] = []

    @cached_property
    def root(self) -> Node:
        return parsed(self.source.text)

    @cached_property
    def declarations(self) -> Declarations:
        found: Declarations = defaultdict(list)
        self._add(found, self.root, (), is_internal=False)
        return dict(found)

    @cached_property
    def usings(self) -> tuple[Path, ...]:
        """The namespaces that its using-directives may name."""
        return tuple(dict.fromkeys(self._usings)) if self.declarations else ()

    @cached_property
    def values_and_types(self) -> tuple[frozenset[str], frozenset[str]]:
        """The names that it declares only as variables, fields or cases, and those that it declares only as types."""
        kinds: dict[str, set[Kind]] = defaultdict(set)
        for each in self.everything():
            kinds[each.name].add(each.kind)
        return (
            frozenset(name for name, own in kinds.items() if own <= {Kind.VARIABLE, Kind.ENUMERATOR}),
            frozenset(name for name, own in kinds.items() if own <= {Kind.ALIAS, Kind.ENUM, Kind.RECORD}),
        )

    def named(self, name: str) -> list[Declaration]:
        is_mentioned = ("operator" if name.startswith("operator") else name) in self.source.text
        return self.declarations.get(name, []) if is_mentioned else []

    def everything(self) -> Iterator[Declaration]:
        """The members of classes too."""
        pending = [each for own in self.declarations.values() for each in own]
        for declaration in pending:
            pending += [each for own in declaration.members.values() for each in own]
            yield declaration

    def _add(self, found: Declarations, parent: Node, namespace: Path, is_internal: bool) -> None:
        template = parent.fields.get("parameters") if parent.type == "template_declaration" else None
        for node in parent.children:
            if node.type == "namespace_definition":
                inner = outside_mlir(namespace + (name_of(node["name"]).path if "name" in node.fields else ()))
                self._add(found, node["body"], inner, is_internal or "name" not in node.fields)
            elif node.type in ("template_declaration", "linkage_specification", "declaration_list", "ERROR"):
                self._add(found, node, namespace, is_internal)
            elif node.type == "using_declaration" and "namespace" in node.keywords:
                used = name_of(node.children[0]).path
                starts = (*(namespace[:end] for end in range(len(namespace) + 1)), *self._usings)
                self._usings += [
                    outside_mlir(start + used) for start in starts if used[0] not in (*start, "mlir") or not start
                ]
            else:
                # What cannot be read stays undeclared, and a call of it says so.
                with suppress(Unsupported):
                    for each in self._declared_by(node, namespace):
                        each.template, each.is_internal = template, is_internal or "static" in node.keywords
                        found[each.name].append(each)

    def _declared_by(self, node: Node, namespace: Path) -> Iterator[Declaration]:
        def declaration(kind: Kind, written: Node, declarator: Node | None = None) -> Declaration:
            *qualifier, last = name_of(written).parts
            outer = tuple(part.name for part in qualifier)
            return Declaration(kind, last.name, node, self, namespace, declarator, outer, specialises=last.arguments)

        if node.type in (*_RECORDS, "enum_specifier"):
            if "body" not in node.fields or "name" not in node.fields:
                return
            yield (own := declaration(Kind.RECORD if node.type in _RECORDS else Kind.ENUM, node["name"]))
            if own.kind is Kind.RECORD:
                self._add(own.members, node["body"], (*namespace, own.name), is_internal=False)
            elif node.keywords.isdisjoint(("class", "struct")):
                yield from (declaration(Kind.ENUMERATOR, each["name"]) for each in node["body"].children)
        elif node.type == "alias_declaration":
            yield declaration(Kind.ALIAS, node["name"])
        elif node.type == "type_definition":
            yield declaration(Kind.ALIAS, node["declarator"])
        elif node.type in ("using_declaration", "namespace_alias_definition"):
            name = node["name"].text if "name" in node.fields else name_of(node.children[-1]).path[-1]
            yield Declaration(Kind.IMPORT, name, node, self, namespace)
        elif node.type in ("function_definition", "declaration", "field_declaration"):
            yield from self._declared_by(node["type"], namespace) if "type" in node.fields else ()
            for declarator in node.each("declarator"):
                inner = innermost_declarator(declarator)
                if inner.type == "function_declarator":
                    yield declaration(Kind.FUNCTION, inner["declarator"], declarator)
                else:
                    yield declaration(
                        Kind.FUNCTION if inner.type == "operator_cast" else Kind.VARIABLE, inner, declarator
                    )
