"""Finds what a call runs: a native, a function whose source is read, or a part of the model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from verify.base.errors import Unsupported
from verify.cpp.api import overloads
from verify.cpp.api.calling import call_native
from verify.cpp.api.classes import present
from verify.cpp.api.conversions import callable_of, type_of
from verify.cpp.api.edits import edits
from verify.cpp.api.getters import call_adaptor, generated_methods
from verify.cpp.api.ir_handles import Adaptor, ImplicitLocBuilder
from verify.cpp.api.natives import Native
from verify.cpp.api.producers import class_of, known_op
from verify.cpp.language.functions import Candidate, best, definition_of, evaluated_once, invoke
from verify.cpp.language.namespaces import Functions, Namespace
from verify.cpp.language.op_members import op_members
from verify.cpp.language.program import Program
from verify.cpp.language.scopes import Frame
from verify.cpp.values.cpp_types import Category, CppType
from verify.cpp.values.enums import Case
from verify.cpp.values.integers import Integer
from verify.cpp.values.machine import Computed, as_reference, loaded, machine
from verify.cpp.values.merging import not_null, presence
from verify.cpp.values.objects import APSInt, Double, Maybe, Opaque, Producer, Struct, member_of
from verify.cpp.values.vectors import Vector
from verify.definition.op import Op
from verify.ir.schema import getter_name
from verify.ir.types import Type
from verify.model.apfloat import APFloat
from verify.model.apint import APInt
from verify.smt.terms.values import Bool

_WITHOUT_IR = (Integer, Bool, Case, APInt, APSInt, APFloat, Type, Maybe, Vector, tuple, float, Double)


class Session:
    """What a run can call."""

    program: Program
    natives: Mapping[str, Native]
    """A user's. They take the place of any source."""
    shipped: Mapping[str, Native]
    """Ours. They stand in where the source is not there."""


def session() -> Session:
    own: Session = machine().extension(Session)
    return own


def call_model(name: str, templates: tuple[Any, ...] | None, arguments: Sequence[Any]) -> Any:
    if machine().only_types and not all(isinstance(presence(loaded(each))[1], _WITHOUT_IR) for each in arguments):
        raise Unsupported("its type is not known")
    return (
        overloads.call(name, arguments) if templates is None else overloads.call(f"{name}<>", [templates, *arguments])
    )


def _associated(functions: Functions, arguments: Sequence[Any], around: Namespace) -> Functions:
    """With those that C++ finds in the namespaces of the arguments' classes."""
    if all(each in dict(functions.declarations) for each in around.program.declared(functions.name, around.file)):
        return functions
    classes = (type_of(each) for each in arguments)
    named = (each.name for each in classes if each.category in (Category.OP, Category.RECORD, Category.ENUM))
    places = [(), *dict.fromkeys(tuple(name.split("::")[:-1]) for name in named)]
    found = around.among(places, functions.name, functions.templates)
    more = found.declarations if isinstance(found, Functions) else ()
    return evolve(functions, declarations=list({**dict(more), **dict(functions.declarations)}.items()))


def call_function(
    functions: Functions, arguments: Sequence[Any], around: Namespace | None = None, caller: Frame | None = None
) -> Any:
    """With `around`, the name was written there without a qualifier."""
    name, templates, own, arguments = functions.name, functions.templates, session(), evaluated_once(arguments)
    if (owner := functions.owner) is not None and owner.is_generated:
        return call_static(owner, name, templates, arguments, caller)
    if name in own.natives and templates is None and not machine().only_types:
        return call_native(own.natives[name], arguments)
    if around is not None and owner is None:
        functions = _associated(functions, arguments, around)
    function = best(functions.declarations, templates, arguments)
    is_modelled = overloads.is_declared(name if templates is None else f"{name}<>")
    if function is not None and (not (is_modelled or name in own.shipped) or definition_of(function) is not None):
        is_method = owner is not None and not function.declaration.is_internal
        return invoke(function, caller.this if is_method and caller else None, arguments, caller)
    if name in own.shipped and templates is None and not machine().only_types:
        return call_native(own.shipped[name], arguments)
    if is_modelled and owner is None:
        return call_model(name, templates, arguments)
    if functions.declarations:
        raise Unsupported(f"no overload of {name} is seen to take these arguments")
    advice = (
        "its source was not found, and it has no model"
        if own.program.tree
        else "has no model; a helper function needs a @native"
    )
    raise Unsupported(f"{name}: {advice}" if own.program.tree else f"{name} {advice}")


def _attribute_named_by(owner: CppType, method: str) -> str | None:
    """Such as `getPermutationAttrName`."""
    cls = owner.definition
    names = cls.ods.newest.attributes if isinstance(cls, type) and issubclass(cls, Op) else ()
    return next((name for name in names if method == f"{getter_name(name)}AttrName"), None)


def call_static(
    owner: CppType, name: str, templates: tuple[Any, ...] | None, arguments: Sequence[Any], caller: Frame | None
) -> Any:
    """A function of a class that ODS generates."""
    if attribute := _attribute_named_by(owner, name):
        return f'"{attribute}"'
    if owner.category is not Category.OP or not overloads.is_declared(f"Op::{name}<>"):
        if (function := best(op_members(session().program, owner, name), templates, arguments)) is None:
            if overloads.is_declared(f"{owner}::{name}"):
                return call_model(f"{owner}::{name}", templates, arguments)
            raise Unsupported(f"{owner}::{name} has no model, and its source was not found")
        this = caller.this if caller and isinstance(caller.this, Op) and not function.declaration.is_internal else None
        return invoke(function, this, arguments, caller)
    return call_model(f"Op::{name}", (owner,), arguments)


def has_method(owner: CppType, this: Any, name: str) -> bool:
    """Whether a name that is called inside the class of an op is one of its members."""
    if isinstance(op := loaded(this), Op) and (name in generated_methods(op) or overloads.is_method_of_ops(f".{name}")):
        return True
    return overloads.is_declared(f"Op::{name}<>") or bool(
        _attribute_named_by(owner, name) or op_members(session().program, owner, name)
    )


def _call_on_op(
    op: Op, name: str, templates: tuple[Any, ...] | None, arguments: Sequence[Any], caller: Frame | None
) -> Any:
    edits().current(op)
    if (
        templates is None
        and (method := generated_methods(op).get(name))
        and len(arguments) <= (name[:3] == "set" or name.endswith("Name"))
    ):
        return overloads.from_model(method(op, *arguments))
    owner, is_modelled = class_of(type(op)), overloads.is_declared(f".{name}" + "<>" * (templates is not None))
    function = best(op_members(session().program, owner, name), templates, arguments)
    if function is not None and (not is_modelled or definition_of(function) is not None):
        return invoke(function, op, arguments, caller)
    if overloads.is_declared(f"Op::{name}<>"):
        return call_static(owner, name, templates, arguments, caller)
    if not is_modelled:
        raise Unsupported(f"{name} of {op.name} has no model")
    return call_model(f".{name}", templates, [op, *arguments])


def _method_in_prelude(name: str, templates: tuple[Any, ...] | None, arguments: Sequence[Any]) -> Candidate | None:
    """The model's headers have the methods of modelled classes in the namespace `methods`, with the object first."""
    program = session().program
    if (key := ("method", name)) not in program.kept:
        listed = (each for each in program.declared(name, None) if ("methods",) in each.owners)
        program.kept[key] = [(each, Namespace(program, each.file, ("methods",))) for each in listed]
    return best(program.kept[key], templates, arguments) if program.kept[key] else None


def _call_with_location(
    own: ImplicitLocBuilder, name: str, templates: tuple[Any, ...] | None, arguments: Sequence[Any]
) -> Any:
    if edits().point.get() is not own.point or not name.startswith(("create", "get")):
        raise Unsupported(
            "an ImplicitLocOpBuilder has a model only at the insertion point of the builder that it copies"
        )
    location = [Opaque.LOCATION] * (name in ("create", "createOrFold"))
    return call_model(f".{name}", templates, [own.builder, *location, *arguments])


def call_method(
    subject: Any, name: str, templates: tuple[Any, ...] | None, arguments: Sequence[Any], caller: Frame | None = None
) -> Any:
    subject, *arguments = evaluated_once([subject, *arguments])
    value = loaded(subject)
    if name != "dyn_cast_or_null":
        value = not_null(value)
    if isinstance(value, Producer):
        subject = value = known_op(value) or present(value, "following a pointer")
    if isinstance(value, Op | Adaptor) and machine().only_types:
        raise Unsupported("its type is not known")
    if isinstance(value, Op):
        return _call_on_op(value, name, templates, arguments, caller)
    if isinstance(value, ImplicitLocBuilder):
        return _call_with_location(value, name, templates, arguments)
    if isinstance(value, Adaptor) and not arguments:
        return overloads.from_model(call_adaptor(value, name))
    if not isinstance(value, Struct) or value.type.category is not Category.RECORD:
        if function := _method_in_prelude(name, templates, [subject, *arguments]):
            return invoke(function, None, [subject, *arguments], caller)
        return call_model(name if name == "[]" else f".{name}", templates, [subject, *arguments])
    cls, name = value.type.definition, "operator[]" if name == "[]" else name
    if name in cls.fields:
        return call_value(member_of(subject, name), arguments)
    if (function := best(cls.members(name), templates, arguments)) is None:
        raise Unsupported(f"{name} of {value.type} has no model for these arguments")
    return invoke(function, as_reference(subject), arguments, caller)


def call_value(callee: Any, arguments: Sequence[Any]) -> Any:
    """A lambda, or an object that has an `operator()`."""
    if isinstance(value := not_null(loaded(callee)), Struct) and not isinstance(callee, Computed):
        return call_method(callee, "operator()", None, arguments)
    if (function := callable_of(value)) is None or machine().only_types:
        raise Unsupported("it is no function")
    return function.call(*arguments)
