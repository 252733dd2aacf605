"""The attributes that have no bearing on what an op or a function does."""

from __future__ import annotations

import re
from collections.abc import Collection

from verify.frontends.functions.program import Entry, attributes_of

ANNOTATIONS = (
    *("__inplace_operands_attr__", "__equivalent_func_args__", "__opresult_alias_set_attr__"),
    *("__bbarg_alias_set_attr__", "linalg.memoized_indexing_maps"),
)
"""What MLIR's own analyses note on ops. None has a meaning."""
_INTERFACE = (
    "sym_name",
    "function_type",
    "sym_visibility",
    "no_inline",
    "llvm.emit_c_interface",
    "inlining_policy",
    "tied_operands",
    *ANNOTATIONS,
)
_ACCESS = re.compile(r'(, )?bufferization\.access = "[\w-]+"(?(1)|(, )?)')


def extras(entry: Entry, ignored: Collection[str]) -> dict[str, str]:
    """The attributes that say more of a function than its name and type."""
    found = {name: text for name, text in attributes_of(entry.op).items() if name not in (*_INTERFACE, *ignored)}
    if "arg_attrs" in found:
        # An analysis notes there what the function does with each argument.
        found["arg_attrs"] = _ACCESS.sub("", found["arg_attrs"])
    return {name: text for name, text in found.items() if not re.fullmatch(r"\[(\{\}(, )?)+\]", text)}
