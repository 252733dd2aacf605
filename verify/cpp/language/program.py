"""All the code that some C++ can call."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from verify.base.releases import Release
from verify.cpp.api.classes import attribute_class
from verify.cpp.api.conversions import enum_type
from verify.cpp.api.producers import Interface, Unmodelled, op_classes
from verify.cpp.source.declarations import Declaration, Kind, SourceFile
from verify.cpp.source.generated import Ods
from verify.cpp.source.names import Path
from verify.cpp.source.syntax import Node
from verify.cpp.source.tree import Tree, prelude
from verify.cpp.values.cpp_types import Category, Constant, CppType, DialectClass
from verify.cpp.values.enums import enums_of
from verify.definition.op import Op
from verify.ir.schema import EnumSchema
from verify.ir.ssa import Operation


class Program(ABC):
    """It keeps what has been looked up, for all the runs of all its functions."""

    def __init__(
        self, registry: Mapping[str, type[Operation]], release: Release | None, tree: Tree | None, ods: Ods | None
    ) -> None:
        """Without a `tree`, there is only the modelled API."""
        self.registry, self.release, self.tree, self.ods = registry, release, tree, ods
        self.ops = op_classes(registry, release)
        self.kept: dict[tuple[Any, ...], Any] = {}
        """Each answer, by a tuple that starts with the name of its question."""

    @cached_property
    def _enums(self) -> dict[str, EnumSchema]:
        return {
            name: enum
            for cls in self.registry.values()
            if issubclass(cls, Op)
            for name, enum in enums_of(cls.ods).items()
        }

    def declared(self, name: str, file: SourceFile | None) -> list[Declaration]:
        """Outside classes, wherever `file` can see."""
        if (key := ("declared", name, file)) not in self.kept:
            is_of_source = self.tree is not None and file is not None and file not in prelude()
            visible = self.tree.visible_from(file) if self.tree and file and is_of_source else []
            listed = (each for own in (*visible, *prelude()) for each in own.named(name))
            # The class around generated methods only holds them. The real one is an op's or an interface's.
            self.kept[key] = [each for each in listed if each.kind is not Kind.RECORD or each.file.path.suffix != ".td"]
        found: list[Declaration] = self.kept[key]
        return found

    def enum(self, name: str) -> CppType | None:
        """One that ODS generates, or the class of its attribute. With no namespace, that of any dialect."""
        # The enums of linalg's ops are declared in two namespaces, and a schema does not say in which.
        name = name.removeprefix("utils::")
        if name.endswith("Attr") and (held := self._enums.get(name.removesuffix("Attr"))):
            return attribute_class(held)
        return enum_type(self._enums[name]) if name in self._enums else None

    def generated_class(self, path: Path) -> CppType | None:
        """That of an interface, of an op without a meaning, or of a dialect's type, attribute or enum."""
        name = "::".join(path)
        if self.ods is not None and (generated := self.ods.named(path)) is not None:
            if enum := generated.enum:
                return enum_type(enum)
            if generated.is_type or generated.is_attribute:
                return CppType(Category.TYPE if generated.is_type else Category.ATTRIBUTE, name, (), DialectClass())
            definition = Unmodelled(generated.op_name) if generated.is_op else Interface(path[-1])
            return CppType(Category.OP, name, definition=definition)
        return None

    @abstractmethod
    def evaluated(self, node: Node, namespace: Any) -> Any:
        """An expression that stands in no function."""

    @abstractmethod
    def constant(self, node: Node, namespace: Any) -> Constant:
        """A constant expression. It leaves no trace in the run that first asks for it, if there is one."""

    @abstractmethod
    def constructed(self, type_: CppType, arguments: Sequence[Any], is_braced: bool = False) -> Any: ...

    @abstractmethod
    def converts_from(self, type_: CppType, value: Any) -> bool:
        """Whether the class has a constructor that is not `explicit`, and takes just that."""

    @abstractmethod
    def called(self, subject: Any, name: str, arguments: Sequence[Any]) -> Any:
        """A method."""
