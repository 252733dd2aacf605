"""The C++ that TableGen would generate for ops and interfaces, as far as people wrote it: their inline methods, their
builders and the default methods of their interfaces. Getters and default builders come from an op's schema.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from verify.asm.lexical import BadFile
from verify.base.errors import Location, RuleError, Unsupported
from verify.cpp.source.declarations import Declaration, Kind, SourceFile
from verify.cpp.source.names import Path as NamePath
from verify.cpp.source.names import outside_mlir, path_of
from verify.cpp.source.tree import Tree
from verify.ir.schema import EnumSchema
from verify.ods.attribute_types import enum_schema
from verify.ods.records import Record, Records
from verify.ods.schemas import op_name, traits_in
from verify.toolchain.compiler import ToolError, run_tool

_ENUMS = ("EnumInfo", "EnumAttrInfo")
_CLASSES = ("Op", "OpInterface", "TypeDef", "AttrDef", *_ENUMS)
_MAX_DUMPS = 16
_TIMEOUT = 30.0
_INCLUDE = re.compile(r'^[ \t]*include\s+"([^"]+)"', re.MULTILINE)
_PLACEHOLDERS = {"$_builder": "odsBuilder", "$_state": "odsState", "$_op": "(*this)", "$_self": "(*this)"}


class Generated:
    """The class of one op, interface, type, attribute or enum."""

    def __init__(self, record: Record, file: Path, tree: Tree) -> None:
        self._record, self.file, self._tree = record, file, tree
        self.is_op, self.records = record.is_a("Op"), record.records
        self.is_type, self.is_attribute = record.is_a("TypeDef"), record.is_a("AttrDef")
        own = record.name.partition("_")[2] or record.name if self.is_op else record.get("cppInterfaceName")
        namespace = record.get("cppNamespace") or (record.get("dialect") and record["dialect"]["cppNamespace"])
        self.path: NamePath = outside_mlir(
            (*path_of(namespace or ""), own or record.get("cppClassName") or record["className"])
        )

    @property
    def op_name(self) -> str:
        return op_name(self._record)

    @property
    def enum(self) -> EnumSchema | None:
        return enum_schema(self._record) if self._record.is_a(*_ENUMS) else None

    @property
    def location(self) -> Location:
        return Location(self._tree.shown(Path(self._record.location.file)), self._record.location.line)

    def declares(self, flag: str) -> bool:
        """Such as `hasFolder`."""
        return bool(self._record.get(flag))

    def _parameters(self, record: Record, field: str) -> Iterator[str]:
        for number, (given, name) in enumerate(record[field].arguments):
            type_, default = (given, None) if isinstance(given, str) else (given["type"], given.get("defaultValue"))
            yield f"{type_} {name or f'argument{number}'}" + f" = {default}" * bool(default)

    def _members(self) -> Iterator[str]:
        def function(head: str, parameters: list[str], body: str | None) -> str:
            return f"{head}({', '.join(parameters)})" + (f" {{\n{body}\n}}" if body else ";")

        record = self._record
        for field in ("extraClassDeclaration", "extraSharedClassDeclaration", "extraTraitClassDeclaration"):
            yield record.get(field) or ""
        for builder in record.get("builders") or () if self.is_op else ():
            parameters = ["OpBuilder &odsBuilder", "OperationState &odsState", *self._parameters(builder, "dagParams")]
            yield function("static void build", parameters, builder.get("body"))
        for method in record.get("methods") or ():
            head = f"{'static ' * method.is_a('StaticInterfaceMethod')}{method['returnType']} {method['name']}"
            body = method.get("body") or method.get("defaultBody")
            yield function(head, list(self._parameters(method, "arguments")), body)

    @cached_property
    def source(self) -> SourceFile:
        *namespace, own = self.path
        outside = (self._record.get("extraClassDefinition") or "").replace("$cppClass", own)
        text = f"namespace {'::'.join(('mlir', *namespace))} {{ struct {own} {{\n" + "\n".join(self._members())
        text = re.sub(r"\$_\w+", lambda found: _PLACEHOLDERS.get(found[0], found[0]), f"{text}\n}};\n{outside}\n}}")
        try:
            source = self._tree.preprocessed(text, self.file)
        except BadFile as error:
            raise Unsupported(f"the C++ of {own} at {self.location} cannot be read: {error}") from None
        return SourceFile(self.file, self._tree.shown(self.file), source, is_inlined=True)

    def members(self, name: str) -> list[Declaration]:
        own = (each for each in self.source.named(self.path[-1]) if each.kind is Kind.RECORD)
        return [member for each in own for member in each.members.get(name, ())]

    @cached_property
    def interfaces(self) -> list[Generated]:
        record = self._record
        listed = traits_in(record["traits"]) if self.is_op else record.get("baseInterfaces") or ()
        # `DeclareOpInterfaceMethods` makes a copy that lacks the interface's shared code.
        originals = (each for each in self.records.instances_of("OpInterface") if not each.is_anonymous)
        named = {(each["cppNamespace"], each["cppInterfaceName"]): each for each in originals}
        own = (
            named.get((each["cppNamespace"], each["cppInterfaceName"]), each)
            for each in listed
            if each.is_a("OpInterface")
        )
        return [Generated(each, self._home_of(each), self._tree) for each in own]

    def _home_of(self, interface: Record) -> Path:
        """The `.td` file that defines it, whose folder says where its sources are."""
        mark = re.compile(rf'Interface<\s*"{re.escape(interface["cppInterfaceName"])}"')
        files = included_by(self.file, self._tree)
        return next((path for path in files if mark.search(self._tree.files.text(path))), self.file)


@cache
def included_by(file: Path, tree: Tree) -> list[Path]:
    """The `.td` file, and all that it includes in the end."""
    reached = [file]
    for each in reached:
        found = (tree.found(name, each) for name in _INCLUDE.findall(tree.files.text(each)))
        reached += [path for path in dict.fromkeys(found) if path and path not in reached]
    return reached


class Ods:
    """The `.td` files that the generated headers of a tree come from. TableGen runs on one only if it is needed."""

    def __init__(self, tree: Tree, find_tablegen: Callable[[], str]) -> None:
        self.tree, self._find_tablegen = tree, find_tablegen
        self._classes: dict[Path, list[Generated]] = {}
        self._named: dict[NamePath, Generated | None] = {}
        self._names: dict[Path, list[str]] = {}
        self.problems: dict[str, None] = {}
        """Why some could not be read."""

    def sources_of(self, generated: str, includer: Path) -> list[Path]:
        """The `.td` files that may make a `.inc` file: the one of its name, or else those of its folder."""
        stem = re.sub(r"(\.h|\.cpp)?\.inc$", "", generated)
        if own := self.tree.found(f"{stem}.td", includer):
            return [own]
        folders = (folder / Path(stem).parent for folder in (includer.parent, *self.tree.folders.includes))
        return next(filter(None, (self.tree.files.listed(folder, "*.td") for folder in folders)), [])

    @cached_property
    def files(self) -> list[Path]:
        headers = self.tree.headers_of(self.tree.main)
        generated = ((name, each.path) for each in headers for name in each.source.includes if name.endswith(".inc"))
        return list(dict.fromkeys(path for pair in generated for path in self.sources_of(*pair)))

    def classes_in(self, file: Path) -> list[Generated]:
        """Those that it defines itself, or through the files of its own folder."""
        if file not in self._classes:
            try:
                records, parts = self._records(file), self._parts(file)
                listed = (each for cls in _CLASSES for each in records.instances_of(cls) if not each.is_anonymous)
                own = (each for each in dict.fromkeys(listed) if Path(each.location.file) in parts)
                self._classes[file] = [Generated(each, file, self.tree) for each in own]
            except (ToolError, BadFile, RuleError) as error:
                self.problems[f"{self.tree.shown(file)} was not read: {error}"] = None
                self._classes[file] = []
        return self._classes[file]

    def named(self, path: NamePath) -> Generated | None:
        if path not in self._named:
            name, stem = path[-1], re.sub("(Type|Attr)$", "", path[-1])
            mark = re.compile(
                rf'\bdef\s+(\w*_)?{name}\b|Interface<\s*"{name}"|(Type|Attr|Def|Enum)<[\w\s,]*"({stem}|{name})"'
            )
            likely = (each for each, text in self._texts if stem in text and mark.search(text))
            self._named[path] = next(
                (own for each in likely for own in self.classes_in(each) if own.path == path), None
            )
        return self._named[path]

    def _parts(self, file: Path) -> list[Path]:
        return [each for each in included_by(file, self.tree) if each.parent == file.parent]

    @cached_property
    def _texts(self) -> list[tuple[Path, str]]:
        """Each file with its own text, and then with those of its other parts."""
        parts = [(file, part) for file in self.files for part in self._parts(file)]
        others = [(file, part) for file, part in parts if part not in self.files]
        return [
            (file, self.tree.files.text(part)) for file, part in (*zip(self.files, self.files, strict=True), *others)
        ]

    def _names_in(self, file: Path) -> list[str]:
        """Among them are those of the dialects that it defines."""
        if file not in self._names:
            self._names[file] = re.findall(r'let\s+name\s*=\s*"(\w+)"', self.tree.files.text(file))
        return self._names[file]

    def op_called(self, name: str) -> Generated | None:
        """By its name in MLIR. TableGen may have put that together, so at last any file of its dialect is tried."""
        dialect, _, mnemonic = name.partition(".")
        own = [
            file for file in self.files if any(dialect in self._names_in(each) for each in included_by(file, self.tree))
        ]
        likely = [file for file, text in self._texts if file in own and f'"{mnemonic}"' in text]
        classes = (each for file in (*likely, *own) for each in self.classes_in(file))
        return next((each for each in classes if each.is_op and each.op_name == name), None)

    def interface(self, name: str, member: str) -> Generated | None:
        """In whichever namespace, since a schema does not say. None too if it has no such member."""
        mark = re.compile(rf'Interface<\s*"{name}"'.encode())
        texts = ((each, self.tree.files.contents(each) or b"") for each in self.files)
        likely = (each for each, text in texts if member.encode() in text and mark.search(text))
        return next((own for each in likely for own in self.classes_in(each) if own.path[-1] == name), None)

    def _records(self, file: Path) -> Records:
        tree = self.tree
        texts = tuple((path, tree.files.text(path)) for path in included_by(file, tree))
        return _dumped(self._find_tablegen(), file, texts, tuple(tree.folders.includes))


@lru_cache(maxsize=_MAX_DUMPS)
def _dumped(tool: str, file: Path, texts: tuple[tuple[Path, str], ...], includes: tuple[Path, ...]) -> Records:
    """TableGen gets copies, since the files may be those of another revision. Most are the same in both."""
    with TemporaryDirectory() as scratch:

        def copy_of(path: Path) -> Path:
            return Path(scratch, *path.parts[1:])

        for path, text in texts:
            copy_of(path).parent.mkdir(parents=True, exist_ok=True)
            # What a build makes from YAML has no C++ that a person wrote.
            copy_of(path).write_text(re.sub(r'include\s+"[^"]*\.yamlgen\.td"', "", text), encoding="utf-8")
        folders = map(copy_of, (file.parent, *includes))
        done = run_tool([tool, "--dump-json", *(f"-I={each}" for each in folders), str(copy_of(file))], "", _TIMEOUT)
    if not done.succeeded:
        raise ToolError(done.failure.replace(scratch, ""))
    # TableGen names a file without its folder. Of two namesakes, the one that is included first is taken.
    paths = {path.name: path for path, _ in reversed(texts)}
    return Records(done.output, lambda name, line: Location(str(paths.get(Path(name).name, name)), line))
