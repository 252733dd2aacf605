"""The op that uses the matched one, which comes after it and may never run, and the op around it."""

from __future__ import annotations

from verify.base.errors import Unsupported
from verify.base.unknowns import Unknown
from verify.ir.ssa import ROOT, Operation, Part, Value, workspace
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Bool, boolean, given, unconditionally, unknown_bool
from verify.symbolic.source import Fresh, assume_valid, matchable

USER = "user"


def only_user(op: Operation, name: str) -> Operation | None:
    """The op called `name` that has the only use of the matched op's result, if there is one."""
    cls = workspace().op_class(name)
    if op.label != ROOT:
        raise Unsupported("asking for the users of any op but the matched one")
    if op.is_wrapped:
        return None
    if (
        op.user is None
        and not op.unused
        and not op.has_several_uses
        and unknown_bool(Key(Unknown.WIRING, "the only user", name))
    ):
        with unconditionally():
            op.user = _user_of(op.result, cls)
    return op.user if type(op.user) is cls else None


def wrapper_of(op: Operation) -> Operation | None:
    """The op around the matched one, if that is its wrapper. It gives the results, so it stands for the user."""
    assert op.wrapper_name is not None
    if op.is_wrapped is None:
        if op.user is not None or op.unused or op.has_several_uses:
            raise Unsupported("asking for the op around an op after asking for its uses has no model")
        op.is_wrapped = not ~unknown_bool(Key(Unknown.WIRING, "the op around it", op.wrapper_name))
        if op.is_wrapped:
            with unconditionally():
                op.user = matchable(workspace().op_class(op.wrapper_name)).around(op, Fresh(f"{USER}."))
                op.user.label = USER
                assume_valid(op.user)
    return op.user if op.is_wrapped else None


def result_has_one_use(op: Operation) -> Bool:
    """Of the matched op, which has one result."""
    if op.user is None and not op.unused:
        op.has_several_uses = not ~unknown_bool(Key(Unknown.WIRING, "result 0", "has several uses"))
    return boolean(not op.has_several_uses and not op.unused)


def _user_of(value: Value, cls: type[Operation]) -> Operation:
    fresh = Fresh(f"{USER}.", after_root=True)
    user = matchable(cls).arbitrary(fresh)
    operands = {name: user.fields[name] for name, part in cls.signature.items() if part is Part.OPERAND}
    # A list of sizes or indices takes no tensor.
    has_lists = not all(isinstance(held, Value | None) for held in operands.values())
    if has_lists and not (cls.lists_hold_scalars and ~value.type.is_one_element):
        raise Unsupported(f"a use among the variadic operands of {cls.name}")
    slot = fresh.choice("operand", [name for name, held in operands.items() if isinstance(held, Value)])
    given(operands[slot].type == value.type)
    user.fields[slot], user.label = value, USER
    assume_valid(user)
    user.exists = ~unknown_bool(Key("skipped", USER), role=Role.ODDITY)
    return user


def always_runs(user: Operation) -> Bool:
    """Whether `user` is in the block of the matched op, with nothing between them that may not return."""
    if user.label != USER:
        raise Unsupported("asking whether any op runs but the matched op's user")
    return user.exists
