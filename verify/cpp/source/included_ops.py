"""The schemas of the ops whose generated headers some C++ files include."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from verify.cpp.source.generated import Ods, included_by
from verify.ir.schema import OpSchema
from verify.ods.schemas import schemas_in


class IncludedOps(Mapping[str, OpSchema | str]):
    """TableGen runs on a file only once an op is sought in it."""

    def __init__(self, sources: Sequence[Ods]) -> None:
        self._sources = sources

    @property
    def texts(self) -> dict[str, str]:
        """All that the schemas may be read from."""
        trees = {path: ods.tree for ods in self._sources for file in ods.files for path in included_by(file, ods.tree)}
        return {str(path): tree.files.text(path) for path, tree in trees.items()}

    def home_of(self, name: str) -> Ods | None:
        """The tree that has the helpers which the op's ODS calls."""
        return next((ods for ods in self._sources if ods.op_called(name)), None)

    def __getitem__(self, name: str) -> OpSchema | str:
        if (generated := next(filter(None, (ods.op_called(name) for ods in self._sources)), None)) is None:
            raise KeyError(name)
        return schemas_in(generated.records, name.__eq__)[name]

    def __iter__(self) -> Iterator[str]:
        classes = (each for ods in self._sources for file in ods.files for each in ods.classes_in(file))
        return iter({each.op_name: None for each in classes if each.is_op})

    def __len__(self) -> int:
        return sum(1 for _ in self)
