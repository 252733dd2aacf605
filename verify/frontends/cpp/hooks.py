"""Calls a fold or a pattern as MLIR's driver does, and holds it to what the driver asks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Inconclusive, Unsupported
from verify.base.faults import require
from verify.cpp.api.attribute_views import as_constant
from verify.cpp.api.conversions import truth
from verify.cpp.api.edits import Edits, Place, edits, remap_operands, require_protocol
from verify.cpp.api.natives import Natives
from verify.cpp.language.construction import constructors
from verify.cpp.language.creation import run_fold, trait_folds
from verify.cpp.language.functions import Candidate, invoke
from verify.cpp.language.interpreter import Interpreter
from verify.cpp.language.namespaces import Class
from verify.cpp.language.scopes import Frame
from verify.cpp.values.cpp_types import CppType
from verify.cpp.values.machine import Cell, on_machine
from verify.cpp.values.merging import UNSET
from verify.cpp.values.objects import FoldResult, Struct
from verify.definition.op import Op
from verify.ir.ssa import Operation, Value, remapped
from verify.model.rewriter import Replacement, Rewriter
from verify.smt.terms.paths import ExplorationError, TooLarge, UnboundedInteger
from verify.smt.terms.values import TRUE


@contextmanager
def _running(function: Candidate, natives: Natives) -> Iterator[None]:
    """C++ that compiles is never a broken rule. Whatever is raised, it is the model that falls short."""
    program = function.namespace.program
    assert isinstance(program, Interpreter)
    try:
        with program.running(natives):
            yield
    except UnboundedInteger:
        raise Inconclusive("it needs the very value of a number that has no small bound") from None
    except (ExplorationError, TooLarge, MemoryError):
        raise
    except Exception as error:
        if natives.own and not isinstance(error, Unsupported):
            raise
        own = (
            error
            if isinstance(error, Unsupported)
            else Unsupported(f"this has no model ({type(error).__name__}: {error})")
        )
        own.site = own.site or ir_context().site
        if own is error:
            raise
        raise own from error


def _stand_at(place: Place | None) -> None:
    if place is not None:
        state = ir_context()
        state.site, state.calls = place


def _returned_at(caller: Frame) -> Place | None:
    return next((place for _, place in caller.made.values()), None)


def _folded(entry: FoldResult) -> Any:
    if entry.is_value:
        return entry.value
    if (constant := as_constant(entry.attribute)) is None:
        raise Unsupported("a fold that gives an attribute which is no constant has no model")
    return constant


def apply_fold(function: Candidate, natives: Natives, op: Operation) -> Any:
    """Gives what a fold in Python would."""
    with _running(function, natives):
        entries, own = run_fold(function, op, caller := Frame()), edits()
        _stand_at(_returned_at(caller))
        if entries is None:
            require(~own.has_changed_root, "a fold that fails must not have changed its op", latent=True)
            return None
        if not entries:
            require(own.has_changed_root, "a fold that says it has changed its op must have, or it runs for ever")
            return own.root_version
        return list(map(_folded, entries))


def _may_set_its_fields(cls: Class) -> bool:
    """The driver calls `initialize`, if there is one."""
    return bool(constructors(cls) or cls.members("initialize")) or any(map(_may_set_its_fields, cls.source_bases))


def _pattern_object(type_: CppType) -> Cell:
    """A field has a value only if it is sure to be the one that it is declared with."""
    cls: Class = type_.definition
    if not cls.fields or _may_set_its_fields(cls):
        return Cell(Struct(type_, dict.fromkeys(cls.fields, UNSET)), type_)
    changing = (name for name, (field, _) in cls.fields.items() if "mutable" in field.node.words)
    return Cell(Struct(type_, {**cls.constructed([]).fields, **dict.fromkeys(changing, UNSET)}), type_)


def _place_root(root: Operation, own: Edits) -> dict[int, Value]:
    """Puts the root among the new ops if it stays. Gives the values that then stand for its results."""
    if own.is_erased(root):
        own.before += own.after
        return {}
    stays = own.root_version or root.updated()
    standing = {id(old): new for old, new in zip(root.results, stays.results, strict=True)}
    for op in own.after:
        remap_operands(op, standing)
    stays.exists = TRUE
    own.before += [stays, *own.after]
    return standing


def _rewritten(root: Operation, own: Edits) -> Any:
    has_replaced = bool(own.replacements or own.erased)
    require(own.has_changed_root | has_replaced, "a pattern that succeeds must have changed the IR", latent=True)
    _stand_at(own.replaced_at or own.changed_at)
    if own.has_taken_region and not own.is_erased(root):
        raise Unsupported("an op that stays after its region was moved has no model")
    user = root.user if root.user and any(id(each) in own.replacements for each in root.user.results) else None
    if user is not None and not own.is_erased(user) and any(id(each) in own.replacements for each in root.results):
        raise Unsupported("replacing both an op and its user has a model only if the user is erased")
    standing = _place_root(root, own)
    values = [remapped(own.replacements.get(id(each), each), standing) for each in (user or root).results]
    return values if user is None else Replacement(user, values)


def apply_pattern(function: Candidate, cls: CppType | None, natives: Natives, op: Operation, builder: Rewriter) -> Any:
    """Gives what a pattern in Python would. Without `cls`, the function is static."""
    with _running(function, natives):
        this = None if cls is None else _pattern_object(cls)
        succeeded, own = bool(truth(invoke(function, this, [op, builder], caller := Frame()))), edits()
        _stand_at(_returned_at(caller))
        require_protocol(not own.has_open_modification, "startOpModification needs a finalizeOpModification")
        if succeeded:
            return _rewritten(op, own)
        has_edited = bool(own.replacements or own.erased or own.has_taken_region)
        require(
            ~own.has_changed_root & (not has_edited), "a pattern that fails must not have changed the IR", latent=True
        )
        own.before += own.after
        return None


def apply_trait_folds(op: Operation) -> Value | Operation | None:
    """What MLIR folds without the op's own code."""
    with on_machine():
        edits().is_fold = True
        folded = trait_folds(op) if isinstance(op, Op) and len(op.results) == 1 else None
        return edits().root_version if folded is None else folded
