"""The tables that list each op with its fields, made from the schemas."""

from __future__ import annotations

import inspect
from collections import defaultdict
from itertools import groupby

from verify.base.releases import ALL_RELEASES
from verify.definition.fields import AttributeField, Field, Operand, Unmodelled
from verify.definition.op import Op
from verify.dialects import registry
from verify.ir.flags import FLAG_CLASSES
from verify.ir.schema import AttributeType, Sort
from verify.report.markdown import table

_SORTS = {
    Sort.UNIT: "Bool",
    Sort.BOOL: "Bool",
    Sort.INTEGER: "Int64",
    Sort.CONSTANT: "Attribute",
    Sort.MAP: "AffineMap",
    Sort.TEXT: "text",
}


def _sort_text(type_: AttributeType) -> str:
    if type_.enum:
        return FLAG_CLASSES[type_.enum.name].__name__ if type_.enum.name in FLAG_CLASSES else f"enum {type_.enum.name}"
    return f"list of {_sort_text(type_.item)}" if type_.item else _SORTS[type_.sort]


def _field_text(own: Field) -> str:
    """One value needs no word."""
    kind = _sort_text(own.schema.type) if isinstance(own, AttributeField) else own.holds
    return f"`{own.name}`" + f" ({kind})" * (kind != Operand.holds)


def _row(cls: type[Op]) -> tuple[str, str, str]:
    fields = ", ".join(_field_text(own) for own in cls.ods.fields.values() if not isinstance(own, Unmodelled))
    parameters = inspect.signature(cls.build).parameters
    listed = (cls.builder_parameters().parameters if "args" in parameters else parameters).values()
    shown = (each for each in listed if not isinstance(cls.ods.fields.get(each.name), Unmodelled))
    builder = ", ".join(each.name + "?" * (each.default is not each.empty) for each in shown)
    return fields, f"`{builder}`", "" if cls.releases == ALL_RELEASES else ", ".join(cls.releases)


def supported_ops() -> str:
    blocks = []
    for dialect, ops in groupby(registry().values(), lambda cls: cls.name.partition(".")[0]):
        alike: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for cls in ops:
            alike[_row(cls)].append(f"`{cls.name.partition('.')[2]}`")
        rows = ((", ".join(names), *row) for row, names in alike.items())
        blocks += [f"## {dialect}", table(("Ops", "Fields", "Builder", "Releases"), rows)]
    return "\n\n".join(blocks)
