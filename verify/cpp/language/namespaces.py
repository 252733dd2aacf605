"""Looks up what a name or a type stands for, where it is written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from attrs import define, evolve, field, frozen

from verify.base.errors import Unsupported
from verify.cpp.api.conversions import converted, enum_type
from verify.cpp.api.overloads import is_declared
from verify.cpp.language.program import Program
from verify.cpp.library import type_names
from verify.cpp.source.declarations import Declaration, Kind, SourceFile
from verify.cpp.source.names import VALUE_NAMES, Name, Part, Path, name_of, outside_mlir, path_of
from verify.cpp.source.syntax import Node
from verify.cpp.values.cpp_types import AUTO, TEXT, Category, Constant, CppType, integer_type
from verify.cpp.values.enums import Case, SourceEnum
from verify.cpp.values.integers import INT, INT64, UINT64, UNSIGNED
from verify.cpp.values.objects import unqualified

_PARTS_OF_THE_IR = ("Operation", "Block", "Region", "OpOperand", "MLIRContext", "fltSemantics")
_NAMES = (
    "type_identifier",
    "primitive_type",
    "sized_type_specifier",
    "template_type",
    "qualified_identifier",
    "dependent_type",
)
_NUMBERS = (Category.BOOL, Category.INTEGER)
_MAX_NESTING = 40

Bindings = Mapping[str, Any]
"""The parameters of templates, and local aliases. Each is a type, a `Constant`, or a tuple of those for a pack."""


@frozen(eq=False)
class Functions:
    """A name that is called. It may also have none of its own declarations, and be in the model."""

    name: str
    declarations: Sequence[tuple[Declaration, Namespace]] = ()
    """Each with the class or namespace that it is a member of."""
    templates: tuple[Any, ...] | None = None
    owner: CppType | None = None


@frozen(eq=False)
class Named:
    """A constant, or a variable outside any function."""

    value: Any = None
    declaration: tuple[Declaration, Namespace] | None = None


Found = CppType | Functions | Named | tuple[Any, ...] | Constant


@define(eq=False, slots=False)
class Namespace:
    """A place in the code, as far as names go."""

    program: Program
    file: SourceFile | None
    path: Path = ()
    bindings: Bindings = field(factory=dict)
    owner: CppType | None = None
    """The class whose members need no qualifier."""
    outer: Namespace | None = None
    """That in which the class is declared."""
    usings: tuple[Path, ...] = ()
    is_fragment: bool = False
    """The code stands in a pattern file. The file that includes it is taken to use the namespaces that it needs."""
    _kept: dict[Any, Any] = field(factory=dict, init=False)

    def with_bindings(self, bindings: Bindings) -> Namespace:
        if (key := ("bound", *bindings.items())) not in self._kept:
            self._kept[key] = evolve(self, bindings={**self.bindings, **bindings}) if bindings else self
        own: Namespace = self._kept[key]
        return own

    def of(self, declaration: Declaration) -> Namespace:
        """That of the code of a member."""
        if (key := ("of", declaration.file)) not in self._kept:
            self._kept[key] = evolve(self, file=declaration.file, usings=(), is_fragment=False)
        own: Namespace = self._kept[key]
        return own

    def at(self, path: Path, file: SourceFile | None) -> Namespace:
        if (key := ("namespace", path, file)) not in self.program.kept:
            self.program.kept[key] = Namespace(self.program, file, path)
        own: Namespace = self.program.kept[key]
        return own

    def after(self, statement: Node) -> Namespace:
        """With what a `using` inside a function adds."""
        if statement not in self._kept:
            if statement.type == "using_declaration" and "namespace" in statement.keywords:
                used = name_of(statement.children[0]).path
                made = evolve(
                    self, usings=(*self.usings, *(outside_mlir(s + used) for level in self._levels for s in level))
                )
            elif statement.type == "using_declaration":
                name = name_of(statement.children[0])
                made = self.with_bindings({name.path[-1]: name})
            else:
                alias = statement["name" if statement.type == "alias_declaration" else "declarator"]
                made = self.with_bindings({name_of(alias).path[0]: self.aliased(statement)})
            self._kept[statement] = made
        own: Namespace = self._kept[statement]
        return own

    def aliased(self, alias: Node) -> CppType:
        """A `&` is no part of a type here, so a variable that is declared by an alias of one would be a copy."""
        if is_reference(alias["type"]):
            raise Unsupported("an alias of a reference has no model")
        return self.type(alias["type"])

    @cached_property
    def _levels(self) -> list[list[Path]]:
        """The namespaces that are searched together, the innermost first."""
        used = [*self.usings, *(self.file.usings if self.file else ())]
        inner = [[self.path[:end]] for end in range(len(self.path), 0, -1)]
        return [*inner, list(dict.fromkeys(((), *used))), [("llvm",)]]

    def arguments(self, nodes: Sequence[Node] | None) -> tuple[Any, ...] | None:
        """Those of a template."""
        return None if nodes is None else tuple(each for node in nodes for each in self._argument(node))

    def _argument(self, node: Node) -> Sequence[Any]:
        if node.type == "parameter_pack_expansion":
            if not isinstance(pack := self.bindings.get(node["pattern"].text), tuple):
                raise Unsupported("this expansion of a pack has no model")
            return pack
        found: Any = None
        if node.type == "type_descriptor":
            is_name = node["type"].type in _NAMES and "declarator" not in node.fields
            found = self.found(node["type"]) if is_name else None
            if not isinstance(found, Named | Constant):
                return [self.type(node)]
        elif node.type in VALUE_NAMES:
            # The parser cannot tell a type from a value here.
            if isinstance(own := self.found(node), CppType | Constant):
                return [own]
            if isinstance(own, Functions) and not own.declarations:
                return [CppType(Category.UNKNOWN, unqualified(node.text))]
        if isinstance(found, Constant):
            return [found]
        return [self.program.constant(node["type"] if found else node, self)]

    def type(self, node: Node, declarator: Node | None = None) -> CppType:
        """With what `declarator` adds to it, but for a `&`."""
        if (key := (node, declarator)) not in self._kept:
            self._kept[key] = self._decorated(self._type(node), declarator)
        own: CppType = self._kept[key]
        return own

    def _type(self, node: Node) -> CppType:
        if node.type == "type_descriptor":
            declarator = node.fields.get("declarator")
            if declarator and "reference" in declarator.type and "const" not in node.keywords:
                return CppType(Category.UNKNOWN, node.text)
            return self.type(node["type"], declarator)
        if node.type == "placeholder_type_specifier" and node.text == "auto":
            return AUTO
        found = self.found(node) if node.type in _NAMES else None
        return (
            found if isinstance(found, CppType) else CppType(Category.UNKNOWN, unqualified(" ".join(node.text.split())))
        )

    def _decorated(self, base: CppType, declarator: Node | None) -> CppType:
        while declarator is not None and declarator.type != "function_declarator":
            if declarator.type == "abstract_function_declarator":
                listed = declarator["parameters"].children
                by_value = (
                    AUTO if "&" in each.text else self.type(each["type"], each.fields.get("declarator"))
                    for each in listed
                )
                return CppType(Category.FUNCTION, "function_ref", (base, *by_value))
            if "pointer" in declarator.type and base is not AUTO and base.name not in _PARTS_OF_THE_IR:
                is_text = base.name == "char"
                base = TEXT if is_text else CppType(Category.POINTER, "*", (base,))
            elif declarator.type == "array_declarator":
                base = CppType(Category.VECTOR, "SmallVector", (base,))
            inner = declarator.fields.get("declarator")
            declarator = (
                inner or next(iter(declarator.children[-1:]), None) if "reference" in declarator.type else inner
            )
        return base

    def found(self, node: Node) -> Found:
        if node not in self._kept:
            self._kept[node] = self.lookup(name_of(node))
        own: Found = self._kept[node]
        return own

    def lookup(self, name: Name) -> Found:
        """A name that nothing declares gives `Functions` without declarations."""
        *qualifier, last = name.parts
        arguments = self.arguments(last.arguments)
        # Without arguments, `vector::` is the dialect and not `std::vector`.
        may_be_class = qualifier and (qualifier[-1].name != "vector" or qualifier[-1].arguments is not None)
        if may_be_class and isinstance(owner := self.lookup(Name(tuple(qualifier), name.is_global)), CppType):
            return self._constant_of_op(owner, last.name) or member(owner, last.name, arguments)
        if not qualifier and not name.is_global and (near := self._near(last.name, arguments)) is not None:
            return near
        if any(part.arguments is not None for part in qualifier):
            raise Unsupported(f"{Name(tuple(qualifier))} has no model")
        top: list[Path] = [()]
        for level in [top, *self._levels[-2:]] if name.is_global else self._levels:
            places = dict.fromkeys(self._without_alias(outside_mlir(start + name.path[:-1])) for start in level)
            if (found := self.among(list(places), last.name, arguments)) is not None:
                return found
        return self._modelled(name, arguments)

    def _without_alias(self, path: Path) -> Path:
        aliases = (
            (
                each
                for each in self.program.declared(path[0], self.file)
                if each.node.type == "namespace_alias_definition"
            )
            if path
            else ()
        )
        return next((outside_mlir(name_of(each.node.children[-1]).path) + path[1:] for each in aliases), path)

    def _near(self, name: str, arguments: tuple[Any, ...] | None) -> Found | None:
        """Among the bindings, and the members of the classes around it."""
        if isinstance(bound := self.bindings.get(name), Name):
            found = evolve(self, bindings={}).lookup(bound)
            return evolve(found, templates=arguments) if isinstance(found, Functions) else found
        if bound is not None:
            if arguments is not None:
                raise Unsupported("a template that is a parameter has no model")
            own: Found = bound
            return own
        if (owner := self.owner) is not None:
            is_own_name = owner.category is Category.RECORD and name == owner.definition.declaration.name
            if is_own_name and arguments is None:
                return owner
            if (
                owner.category is Category.RECORD and not is_own_name and owner.definition.members(name)
            ) or type_names.member_type(owner, name):
                return member(owner, name, arguments)
            if constant := self._constant_of_op(owner, name):
                return constant
        return self.outer._near(name, arguments) if self.outer else None

    def _constant_of_op(self, owner: CppType, name: str) -> Named | None:
        """One that its ODS declares."""
        ods = self.program.ods
        generated = ods.named(path_of(owner.name)) if ods and owner.category is Category.OP else None
        own = (
            next((each for each in generated.members(name) if each.kind is Kind.VARIABLE), None) if generated else None
        )
        return Named(declaration=(own, self.at(path_of(owner.name)[:-1], own.file))) if own else None

    def among(self, places: Sequence[Path], name: str, arguments: tuple[Any, ...] | None) -> Found | None:
        """In those namespaces, and no others."""
        program = self.program
        classes = (
            program.ops.get(whole := "::".join((*place, name))) or (program.enum(whole) if place else None)
            for place in places
        )
        if generated := next(filter(None, classes), None):
            return generated
        listed = (each for each in program.declared(name, self.file) if not _imports_itself(each))
        own = [(each, self.at(place, each.file)) for each in listed for place in places if place in each.owners]
        if own:
            return _declared(list(dict(own).items()), arguments)
        is_class = name[0].isupper() and type_names.modelled_type(name, arguments, False) is None
        return next(filter(None, (program.generated_class((*place, name)) for place in places if is_class)), None)

    def _modelled(self, name: Name, arguments: tuple[Any, ...] | None) -> Found:
        own = unqualified(str(name))
        if (found := type_names.modelled_type(own, arguments, "llvm" in name.path)) is not None:
            return found
        if self.is_fragment and (guessed := self.program.enum(own) or self.program.ops.get(f"arith::{own}")):
            return guessed
        if (
            own.endswith("_v")
            and arguments
            and (holds := type_names.trait(own.removesuffix("_v"), arguments)) is not None
        ):
            return Named(holds)
        if "std" in name.path and is_declared(f"std::{own}"):
            return Functions(f"std::{own}", (), arguments)
        used = ("::".join((*path, own)) for path in self._levels[-2] if path and path != ("std",))
        if not is_declared(own) and (whole := next(filter(is_declared, used), None)):
            return Functions(whole, (), arguments)
        constant = type_names.modelled_constant(own)
        return Functions(own, (), arguments) if constant is None else Named(constant)


def _imports_itself(declaration: Declaration) -> bool:
    """Such as `using mlir::Value;` at the top, since names are kept without their `mlir::`."""
    is_import = declaration.kind is Kind.IMPORT and declaration.node.type == "using_declaration"
    return is_import and outside_mlir(name_of(declaration.node.children[-1]).path[:-1]) in declaration.owners


def is_reference(descriptor: Node) -> bool:
    return "declarator" in descriptor.fields and "reference" in descriptor["declarator"].type


class Class:
    """A class whose source is read, with the arguments of its template."""

    def __init__(
        self, declaration: Declaration, around: Namespace, bindings: Bindings, arguments: tuple[Any, ...]
    ) -> None:
        self.declaration, self._program = declaration, around.program
        self.path = (*around.path, declaration.name)
        self.type = CppType(Category.RECORD, "::".join(self.path), arguments, self)
        self.namespace = Namespace(around.program, declaration.file, around.path, bindings, self.type, around)

    @cached_property
    def bases(self) -> list[CppType]:
        clause = self.declaration.node.child("base_class_clause")
        outside = evolve(self.namespace, owner=None)
        return [outside.type(each) for each in (clause.children if clause else ()) if each.type != "access_specifier"]

    @property
    def source_bases(self) -> list[Class]:
        """Those of its bases whose source is read."""
        return [each.definition for each in self.bases if each.category is Category.RECORD]

    @property
    def is_dialect_type(self) -> bool:
        """It has an identity of its own, so no builtin type is one."""
        clause = self.declaration.node.child("base_class_clause")
        return clause is not None and "TypeBase" in clause.words and "classof" not in self.declaration.members

    def members(self, name: str, depth: int = 0) -> list[tuple[Declaration, Namespace]]:
        if depth > _MAX_NESTING:
            raise Unsupported(f"{self.type} has more than {_MAX_NESTING} levels of base classes")
        own = [
            (each, self.namespace) for each in self.declaration.members.get(name, ()) if each.kind is not Kind.IMPORT
        ]
        inherited = (base.members(name, depth + 1) for base in self.source_bases)
        return own or next(filter(None, inherited), [])

    @cached_property
    def fields(self) -> dict[str, tuple[Declaration, Namespace]]:
        """In the order in which they are initialised."""
        inherited = [pair for base in self.source_bases for pair in base.fields.items()]
        listed = (each for own in self.declaration.members.values() for each in own)
        own = [each for each in listed if each.kind is Kind.VARIABLE and not each.is_internal]
        own.sort(key=lambda each: each.declarator.place if each.declarator else 0)
        if len({*dict(inherited), *(each.name for each in own)}) < len(inherited) + len(own):
            raise Unsupported(f"{self.type} has two fields of one name, which has no model")
        if any(each.node.child("bitfield_clause") for each in own):
            raise Unsupported(f"{self.type} has a bit-field, which has no model")
        return dict(inherited) | {each.name: (each, self.namespace) for each in own}

    def field_type(self, name: str) -> CppType:
        declaration, namespace = self.fields[name]
        return namespace.type(declaration.node["type"], declaration.declarator)

    def constructed(self, arguments: Sequence[Any], is_braced: bool = False) -> Any:
        return self._program.constructed(self.type, arguments, is_braced)

    def converts_from(self, value: Any) -> bool:
        return self._program.converts_from(self.type, value)

    def call(self, subject: Any, name: str, arguments: Sequence[Any]) -> Any:
        return self._program.called(subject, name, arguments)


def template_parameters(template: Node | None) -> Iterator[tuple[str, Node | None, bool]]:
    """The name of each, its default, and whether it is a pack."""
    for each in template.children if template else ():
        named = each.fields.get("name") or each.fields.get("declarator") or next(reversed(each.children), each)
        yield (
            named.text.lstrip(". "),
            each.fields.get("default_type") or each.fields.get("default_value"),
            "variadic" in each.type,
        )


def bound(
    template: Node | None, given: Sequence[Any], around: Namespace, deduced: Bindings | None = None
) -> Bindings | None:
    """None if there are too many arguments, or too few."""
    bindings, rest, deduced = dict[str, Any](), list(given), deduced or {}
    nodes = template.children if template else ()
    for node, (name, default, is_pack) in zip(nodes, template_parameters(template), strict=True):
        if is_pack:
            bindings[name], rest = tuple(rest), []
        elif rest or deduced.get(name, AUTO) is not AUTO or (name in deduced and default is None):
            bindings[name] = rest.pop(0) if rest else deduced[name]
        elif default is None:
            return None
        else:
            inner = around.with_bindings(bindings)
            is_type = default.type in (*_NAMES, "placeholder_type_specifier") and not isinstance(
                default.type in _NAMES and inner.found(default), Named
            )
            bindings[name] = deduced.get(name) or (inner.type(default) if is_type else inner._argument(default)[0])
        # A number has the type of its parameter, whatever it was written as.
        if isinstance(bindings[name], Constant) and "type" in node.fields:
            type_ = around.with_bindings(bindings).type(node["type"])
            bindings[name] = evolve(bindings[name], type=type_) if type_.category in _NUMBERS else bindings[name]
    return None if rest else bindings


def _instance(listed: Sequence[tuple[Declaration, Namespace]], arguments: tuple[Any, ...] | None) -> CppType:
    primary, around = next(((each, own) for each, own in listed if each.specialises is None), listed[0])
    special = [(each, own) for each, own in listed if each.specialises is not None]
    if len(listed) > len(special) + 1 or any(list(template_parameters(each.template)) for each, _ in special):
        raise Unsupported(f"{primary.name} is partly specialised or defined twice, which has no model")
    # Without arguments they are deduced, and so are whatever the constructor is given.
    deduced = {name: AUTO for name, *_ in template_parameters(primary.template)} if arguments is None else None
    bindings = {} if primary.specialises else bound(primary.template, arguments or (), around.of(primary), deduced)
    if bindings is None:
        raise Unsupported(f"{primary.name} needs other arguments for its template")
    whole = tuple(bindings.values()) or arguments or ()
    fitting = (each for each, own in special if own.of(each).arguments(each.specialises) == whole)
    chosen = next(fitting, primary if primary.specialises is None else None)
    if chosen is None or chosen.doubt:
        reason = chosen.doubt if chosen else "its template is not defined"
        raise Unsupported(f"{primary.name} cannot be read: {reason}")
    if (key := ("class", chosen, around.owner, whole)) not in around.program.kept:
        around.program.kept[key] = Class(chosen, around.of(chosen), {**around.bindings, **bindings}, whole).type
    made: CppType = around.program.kept[key]
    return made


def _enum(declaration: Declaration, around: Namespace) -> SourceEnum:
    if (key := ("enum", declaration.node)) not in around.program.kept:
        node, cases, inner = declaration.node, [], around.of(declaration)
        is_scoped = not node.keywords.isdisjoint(("class", "struct"))
        fixed = inner.type(node["base"]) if "base" in node.fields else integer_type(INT) if is_scoped else None
        if fixed is not None and fixed.category is not Category.INTEGER:
            raise Unsupported(f"an enum that is a {fixed} has no model")
        own = Constant(fixed or integer_type(INT), -1)
        for each in node["body"].children:
            given = around.program.constant(each["value"], inner) if "value" in each.fields else None
            own = Constant(fixed or (given or own).type, given.number if given else own.number + 1)
            cases.append((name := each["name"].text, name, own.number))
            inner = inner.with_bindings({name: own})
        kinds = (fixed.definition,) if fixed else (INT, UNSIGNED, INT64, UINT64)
        kind = next((each for each in kinds if all(each.low <= n <= each.high for *_, n in cases)), None)
        if kind is None or any(n > INT64.high for *_, n in cases):
            raise Unsupported("an enum with a case this large has no model")
        name = "::".join((*around.path, node["name"].text))
        around.program.kept[key] = SourceEnum(name, tuple(cases), kind=kind, is_scoped=is_scoped)
    made: SourceEnum = around.program.kept[key]
    return made


def _declared(
    listed: Sequence[tuple[Declaration, Namespace]], arguments: tuple[Any, ...] | None, owner: CppType | None = None
) -> Found:
    first, around = listed[0]
    if records := [each for each in listed if each[0].kind is Kind.RECORD]:
        return _instance(records, arguments)
    if functions := [each for each in listed if each[0].kind is Kind.FUNCTION]:
        return Functions(first.name, functions, arguments, owner)
    if doubt := next(filter(None, (each.doubt for each, _ in listed)), None):
        raise Unsupported(f"{first.name} cannot be read: {doubt}")
    inner = around.of(first)
    if first.kind is Kind.ALIAS and (bindings := bound(first.template, arguments or (), inner)) is not None:
        return inner.with_bindings(bindings).aliased(first.node)
    if first.kind is Kind.IMPORT and first.node.type == "using_declaration":
        *qualifier, last = name_of(first.node.children[-1]).parts
        found = (
            inner.at((), first.file).lookup(Name((*qualifier, Part(last.name)), is_global=True)) if qualifier else None
        )
        if isinstance(found, CppType) and arguments is not None:
            found = type_names.modelled_type(last.name, arguments, True)
        if found is not None:
            return evolve(found, templates=arguments) if isinstance(found, Functions) else found
    if first.kind in (Kind.ENUM, Kind.ENUMERATOR):
        enum = _enum(first, around)
        return enum_type(enum) if first.kind is Kind.ENUM else Named(Case.named(enum, first.name))
    if first.kind is not Kind.VARIABLE or first.template is not None:
        return Functions(first.name, (), arguments)
    return Named(declaration=(first, inner))


def member(owner: CppType, name: str, arguments: tuple[Any, ...] | None) -> Found:
    """`owner::name`."""
    if owner.category is Category.ENUM:
        return Named(Case.named(owner.definition, name))
    if owner.category is Category.RECORD and (listed := owner.definition.members(name)):
        return _declared(listed, arguments, owner)
    if (inner := type_names.member_type(owner, name)) is not None:
        return inner
    if name == "value" and (holds := type_names.trait(owner.name, owner.arguments)) is not None:
        return Named(holds)
    if owner.category is Category.RECORD or owner.is_generated:
        return Functions(name, (), arguments, owner)
    whole = f"{type_names.declaring_class(owner, name)}::{name}"
    if (constant := type_names.modelled_constant(whole)) is not None:
        return Named(constant)
    if owner.category is Category.ATTRIBUTE and owner.definition is not None:
        return Functions(f"EnumAttr::{name}", (), (owner,))
    return Functions(whole, (), owner.arguments if owner.name == "numeric_limits" else arguments)


def value_of(constant: Constant) -> Any:
    return converted((UINT64 if constant.number > 0 else INT64).of(constant.number), constant.type, is_explicit=True)
