"""The part of Z3's C API that we call. Importing its own Python layer takes longer than most proofs do."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NewType

Handle = NewType("Handle", int)
"""A pointer to one of Z3's objects."""

_TYPES: dict[str, Any] = {
    "p": ctypes.c_void_p,
    "s": ctypes.c_char_p,
    "u": ctypes.c_uint,
    "i": ctypes.c_int,
    "b": ctypes.c_bool,
    "d": ctypes.c_double,
}
_SIGNATURES = {
    "get_full_version": ">s",
    "mk_context_rc": "p>p",
    "del_context": "p>",
    "set_error_handler": "pp>",
    "get_error_code": "p>i",
    "get_error_msg": "pi>s",
    "mk_string_symbol": "ps>p",
    "get_symbol_string": "pp>s",
    "mk_params": "p>p",
    "params_set_bool": "pppb>",
    "params_set_uint": "pppu>",
    "mk_solver": "p>p",
    "mk_simple_solver": "p>p",
    "mk_solver_for_logic": "pp>p",
    "solver_set_params": "ppp>",
    "solver_from_string": "pps>",
    "solver_assert": "ppp>",
    "solver_push": "pp>",
    "solver_pop": "ppu>",
    "solver_check_assumptions": "ppup>i",
    "solver_get_unsat_core": "pp>p",
    "solver_get_statistics": "pp>p",
    "solver_get_model": "pp>p",
    "stats_size": "pp>u",
    "stats_get_key": "ppu>s",
    "stats_is_uint": "ppu>b",
    "stats_get_uint_value": "ppu>u",
    "stats_get_double_value": "ppu>d",
    "model_get_num_consts": "pp>u",
    "model_get_const_decl": "ppu>p",
    "model_get_const_interp": "ppp>p",
    "get_decl_name": "pp>p",
    "get_sort": "pp>p",
    "get_sort_kind": "pp>i",
    "get_bv_sort_size": "pp>u",
    "get_bool_value": "pp>i",
    "get_numeral_string": "pp>s",
    "is_numeral_ast": "pp>b",
    "mk_bool_sort": "p>p",
    "mk_const": "ppp>p",
    "mk_and": "pup>p",
    "mk_true": "p>p",
    "parse_smtlib2_string": "psuppupp>p",
    "ast_vector_size": "pp>u",
    "ast_vector_get": "ppu>p",
    "mk_goal": "pbbb>p",
    "goal_assert": "ppp>",
    "goal_size": "pp>u",
    "goal_formula": "ppu>p",
    "mk_tactic": "ps>p",
    "tactic_and_then": "ppp>p",
    "tactic_apply": "ppp>p",
    "apply_result_get_num_subgoals": "pp>u",
    "apply_result_get_subgoal": "ppu>p",
}
"""The parameters and then the result, a letter each. The functions that count references are all alike."""


def _load() -> ctypes.CDLL:
    """The library that the package `z3` has, which is found without being imported."""
    spec = find_spec("z3")
    name = "libz3.dylib" if sys.platform == "darwin" else "libz3.so"
    own = Path(spec.origin).parent / "lib" / name if spec and spec.origin else None
    # A distribution keeps it with its other libraries.
    found = (path for path in (own, Path(sys.prefix, "lib", name)) if path and path.is_file())
    return ctypes.CDLL(str(next(found, name)))


_library = _load()


@cache
def _function(name: str) -> Any:
    parameters, result = ("pp>" if name.endswith("_ref") else _SIGNATURES[name]).split(">")
    function = _library[f"Z3_{name}"]
    function.argtypes, function.restype = [_TYPES[each] for each in parameters], _TYPES.get(result)
    return function


def version() -> str:
    return str(_function("get_full_version")().decode())


def array(handles: Sequence[Handle]) -> tuple[int, ctypes.Array[ctypes.c_void_p]]:
    """As the two arguments that a function takes for it."""
    return len(handles), (ctypes.c_void_p * len(handles))(*handles)


class Z3Error(Exception):
    """Z3 has refused a call."""


class Context:
    """It owns all that is made in it. An object lasts until the next call, unless a reference to it is counted."""

    def __init__(self) -> None:
        self._handle = _function("mk_context_rc")(None)
        if not self._handle:
            raise MemoryError
        # The default handler would end the process.
        _function("set_error_handler")(self._handle, None)
        self._delete = _function("del_context")
        self._release_solver = _function("solver_dec_ref")

    def __del__(self) -> None:
        if handle := self._handle:
            self._handle = None
            self._delete(handle)

    def release_solver(self, solver: Handle) -> None:
        """For a finalizer. In a cycle of garbage, the context may have gone first."""
        if self._handle:
            self._release_solver(self._handle, solver)

    def call(self, name: str, *arguments: object) -> Any:
        """`Z3_name`, with this context as its first argument."""
        result = _function(name)(self._handle, *arguments)
        if code := _function("get_error_code")(self._handle):
            raise Z3Error(_function("get_error_msg")(self._handle, code).decode(errors="replace"))
        return result

    def symbol(self, name: str) -> Handle:
        return Handle(self.call("mk_string_symbol", name.encode()))

    @contextmanager
    def holding(self, kind: str, handle: Handle) -> Iterator[Handle]:
        """`kind` is as in `Z3_model_inc_ref`."""
        self.call(f"{kind}_inc_ref", handle)
        try:
            yield handle
        finally:
            self.call(f"{kind}_dec_ref", handle)

    def items(self, vector: Handle) -> list[Handle]:
        return [self.call("ast_vector_get", vector, i) for i in range(self.call("ast_vector_size", vector))]
