"""The base of the ops that ship with the project. Their schemas are in the snapshot."""

from __future__ import annotations

from collections.abc import Mapping

from verify.base.releases import ALL_RELEASES
from verify.definition.op import Op
from verify.ods.snapshot import core_schemas, has_schema

DEFINED: dict[str, type[Op]] = {}


class CoreOp(Op):
    """A subclass that has a `name` is defined by it. One that sets `releases` has a model in those alone."""

    bounds_lists = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" in vars(cls):
            releases = vars(cls).get("releases", ALL_RELEASES)
            # The registry looks for no op that has no schema.
            assert has_schema(cls.name) and cls.name not in DEFINED, cls.name
            cls.define({release: schema for release, schema in core_schemas(cls.name).items() if release in releases})
            DEFINED[cls.name] = cls


def define_each(base: type[CoreOp], dialect: str, member: str, table: Mapping[str, object]) -> None:
    """An op for each mnemonic in `table`. They differ from `base` in that one member alone."""
    for mnemonic, own in table.items():
        own = staticmethod(own) if callable(own) else own
        type(base.__name__, (base,), {"name": f"{dialect}.{mnemonic}", "__module__": base.__module__, member: own})
