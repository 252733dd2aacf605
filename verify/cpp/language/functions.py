"""Picks among the overloads whose source is read, and runs one."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from attrs import frozen

from verify.base.context import Call, ir_context
from verify.base.errors import Inconclusive, Location, Unsupported
from verify.base.faults import require
from verify.cpp.api.conversions import Rank, conversion, default_value, type_of
from verify.cpp.api.edits import Place
from verify.cpp.language.namespaces import Namespace, bound, is_reference, template_parameters
from verify.cpp.language.scopes import Frame, Pack, Scope
from verify.cpp.language.variables import Passing, binds_directly, declare, passing_of
from verify.cpp.source.declarations import Declaration
from verify.cpp.source.syntax import Node, SyntaxFault, innermost_declarator
from verify.cpp.values.conditions import Dead
from verify.cpp.values.cpp_types import AUTO, VOID, Category, CppType
from verify.cpp.values.flow import Exit, Jump, joined, leave, under
from verify.cpp.values.machine import Cell, Computed, Reference, loaded, machine, merging
from verify.cpp.values.merging import chosen, presence
from verify.cpp.values.objects import Braces, FoldResult, Maybe
from verify.ir.attributes import Attribute
from verify.ir.ssa import Value
from verify.smt.terms.values import TRUE, any_of

MAX_DEPTH = 64
_MAX_SAMPLED_DEPTH = 3
"""Of the calls that are run to learn what their `auto` is."""
_SCALARS = (Category.BOOL, Category.INTEGER, Category.ENUM)
_PLAIN_DATA = (Category.BOOL, Category.INTEGER, Category.FLOATING, Category.ENUM, Category.MODELLED, Category.RECORD)


@frozen(eq=False)
class Parameter:
    """Of a function or a lambda."""

    type: CppType
    passing: Passing
    declarator: Node | None
    default: Node | None
    is_pack: bool = False


def parameters_in(nodes: Sequence[Node], namespace: Namespace) -> list[Parameter]:
    listed = []
    for node in nodes:
        if node.type == "variadic_parameter_declaration" and node is nodes[-1]:
            listed.append(Parameter(AUTO, passing_of(node, node["declarator"]), node["declarator"], None, is_pack=True))
            continue
        if node.type not in ("parameter_declaration", "optional_parameter_declaration"):
            raise Unsupported(f"a {node.described} has no model")
        declarator = node.fields.get("declarator")
        type_ = namespace.type(node["type"], declarator)
        listed.append(Parameter(type_, passing_of(node, declarator), declarator, node.fields.get("default_value")))
    return listed


@frozen(eq=False)
class Candidate:
    """A function, with the arguments of its template."""

    declaration: Declaration
    namespace: Namespace
    parameters: list[Parameter]

    @property
    def types(self) -> list[CppType]:
        return [each.type for each in self.parameters]

    @property
    def name(self) -> str:
        owner = self.namespace.owner
        return f"{owner.name.rpartition('::')[2]}::{self.declaration.name}" if owner else self.declaration.name


def candidate(declaration: Declaration, namespace: Namespace) -> Candidate:
    if (key := ("candidate", declaration, namespace)) not in namespace.program.kept:
        namespace.program.kept[key] = Candidate(
            declaration, namespace, parameters_in(declaration.parameters, namespace)
        )
    own: Candidate = namespace.program.kept[key]
    return own


def _deduce(pattern: CppType, actual: CppType, found: dict[str, Any]) -> None:
    if pattern.category is Category.UNKNOWN and pattern.name.startswith("?"):
        # What is known of a type or an attribute may be only its base class.
        is_sure = actual.category not in (Category.TYPE, Category.ATTRIBUTE, Category.VIEW, Category.OPTIONAL)
        if found.get(pattern.name[1:], AUTO) is AUTO:
            found[pattern.name[1:]] = actual if is_sure else AUTO
    for number, inner in enumerate(pattern.arguments):
        if isinstance(inner, CppType) and pattern.category is not Category.FUNCTION:
            own = actual.arguments[number] if number < len(actual.arguments) else AUTO
            _deduce(inner, own if isinstance(own, CppType) else AUTO, found)


def _sizes(declaration: Declaration) -> set[str]:
    """The parameters of its template that are numbers."""
    listed = declaration.template.children if declaration.template else ()
    return {
        each["declarator"].text
        for each in listed
        if each.type == "parameter_declaration" and "declarator" in each.fields
    }


def _instantiated(
    declaration: Declaration, around: Namespace, templates: Sequence[Any] | None, arguments: Sequence[Any]
) -> Candidate | None:
    namespace = around.of(declaration)
    if declaration.specialises is not None:
        raise Unsupported(f"{declaration.name} has a specialisation, which has no model")
    if declaration.template is None or (declaration.qualifier and around.owner and around.owner.arguments):
        return candidate(declaration, namespace) if templates is None else None
    names = [name for name, *_ in template_parameters(declaration.template)]
    given = dict(zip(names, templates or (), strict=False))
    open_ = {name: CppType(Category.UNKNOWN, f"?{name}") for name in names[len(given) :]}
    # The inline size of a vector is no part of its type here, so it is deduced as unknown.
    deduced: dict[str, Any] = dict.fromkeys(
        open_.keys() & declaration.signature["parameters"].words & _sizes(declaration), AUTO
    )
    if open_:
        for pattern, argument in zip(
            candidate(declaration, namespace.with_bindings(given | open_)).types, arguments, strict=False
        ):
            _deduce(pattern, AUTO if isinstance(argument, Braces) else type_of(argument), deduced)
    bindings = bound(declaration.template, templates or (), namespace, deduced)
    return None if bindings is None else candidate(declaration, namespace.with_bindings(bindings))


def _ranks(function: Candidate, arguments: Sequence[Any]) -> list[Rank] | None:
    ranks = []
    for parameter, argument in zip(function.parameters, arguments, strict=False):
        if parameter.type is AUTO or (isinstance(argument, Reference) and argument.type == parameter.type):
            ranks.append(Rank.EXACT)
        elif (found := conversion(argument, parameter.type)) is not None:
            ranks.append(found.rank)
        elif parameter.type.category is Category.UNKNOWN and not _is_surely_not(loaded(argument), parameter.type):
            # It may be the one that C++ picks, so no other must be picked in its place.
            ranks.append(Rank.USER)
        else:
            return None
    return ranks


def _is_surely_not(value: Any, unknown: CppType) -> bool:
    """By MLIR's way of naming classes."""
    category = type_of(value).category
    endings = {"Type": Category.TYPE, "Attr": Category.ATTRIBUTE, "Op": Category.OP}
    return any(unknown.name.endswith(end) and category not in (own, Category.AUTO) for end, own in endings.items())


def _takes(declaration: Declaration, count: int) -> bool:
    listed = declaration.parameters
    needed = sum(each.type == "parameter_declaration" for each in listed)
    return needed <= count and (count <= len(listed) or any("variadic" in each.type for each in listed))


def _is_ruled_out(function: Candidate, templates: Sequence[Any] | None, arguments: Sequence[Any]) -> bool:
    """By the exact types of numbers. The model of the API does not keep all of those, so only a rival needs this."""
    declaration = function.declaration
    deduced = [name for name, *_ in template_parameters(declaration.template)][len(templates or ()) :]
    for parameter, node, argument in zip(function.parameters, declaration.parameters, arguments, strict=False):
        if parameter.type.category in _SCALARS:
            is_deduced, is_written = node["type"].text in deduced, parameter.passing is Passing.REFERENCE
            if (is_deduced or is_written) and type_of(argument) not in (parameter.type, AUTO):
                return True
            if is_written and not is_deduced and not isinstance(argument, Reference):
                return True
    return False


def _is_in_doubt(best: Sequence[Candidate], viable: Collection[Candidate]) -> bool:
    """Whether C++ may pass it over, for an `enable_if`, for a `const` argument, or since it is declared too late."""
    rivals = [each for each in viable if each not in best]
    if not (best and rivals):
        return False
    declaration, site = best[0].declaration, ir_context().site
    if declaration.template and any(
        "enable_if" in each.text for each in (declaration.template, *declaration.node.each("type"))
    ):
        return True
    for rival in rivals:
        for own, theirs in zip(best[0].parameters, rival.parameters, strict=False):
            if own.type.category in _SCALARS and own.passing is Passing.REFERENCE is not theirs.passing:
                return True

    def is_later(function: Candidate) -> bool:
        place = function.declaration.location
        return (
            site is not None and function.namespace.owner is None and place.file == site.file and place.line > site.line
        )

    return all(map(is_later, best)) and not all(map(is_later, rivals))


def best(
    listed: Sequence[tuple[Declaration, Namespace]], templates: Sequence[Any] | None, arguments: Sequence[Any]
) -> Candidate | None:
    """None if no function takes the arguments. Where it cannot tell which C++ would pick, it refuses."""
    viable = []
    for declaration, around in listed:
        function = (
            _instantiated(declaration, around, templates, arguments) if _takes(declaration, len(arguments)) else None
        )
        if function is not None and (ranks := _ranks(function, arguments)) is not None:
            viable.append((function, ranks))

    if len(viable) > 1:
        viable = [each for each in viable if not _is_ruled_out(each[0], templates, arguments)] or viable

    def is_beaten(own: Candidate, ranks: list[Rank]) -> bool:
        return any(
            all(a <= b for a, b in zip(theirs, ranks, strict=True))
            and (
                theirs != ranks
                or (
                    own.declaration.template is not None
                    and other.declaration.template is None
                    and Rank.PROMOTION not in ranks
                )
            )
            for other, theirs in viable
        )

    left = (
        [own for own, ranks in viable if not is_beaten(own, ranks)] if len(viable) > 1 else [own for own, _ in viable]
    )
    defined = [each for each in left if each.declaration.is_defined]
    if len(defined) > 1 or any(each.types != left[0].types for each in left) or _is_in_doubt(left, dict(viable)):
        raise Unsupported(f"which overload of {left[0].name} is meant cannot be told without a compiler")
    return next(iter(defined or left), None)


def definition_of(function: Candidate) -> Candidate | None:
    """None if its source is not there."""
    declaration, namespace = function.declaration, function.namespace
    program = namespace.program
    if declaration.is_defined or program.tree is None:
        return function if declaration.is_defined else None
    if (key := ("definition", function)) not in program.kept:
        owner = tuple(namespace.owner.name.split("::")) if namespace.owner else namespace.path
        homes = dict.fromkeys((declaration.namespace, owner))
        found = [
            each for home in homes for each in program.tree.definitions(home, declaration.name, declaration.file.path)
        ]
        alike = (
            candidate(each, namespace.of(each))
            for each in dict.fromkeys(found)
            if len(each.parameters) == len(function.parameters)
        )
        own = [each for each in alike if each.types == function.types]
        if len(own) > 1:
            raise Unsupported(
                f"{function.name} is defined at {own[0].declaration.location} and at {own[1].declaration.location}"
            )
        program.kept[key] = next(iter(own), None)
    kept: Candidate | None = program.kept[key]
    return kept


def body_of(function: Candidate) -> Node:
    declaration = function.declaration
    try:
        if declaration.doubt is None:
            return declaration.body
        reason = declaration.doubt
    except SyntaxFault as fault:
        reason = f"{Location(declaration.file.shown, fault.line)} does not parse as C++"
    raise Unsupported(f"{function.name} cannot be read: {reason}")


def trailing_result(trailing: Node, namespace: Namespace) -> tuple[CppType, bool]:
    written = trailing.children[0]
    if is_reference(written):
        return namespace.type(written["type"], written["declarator"]), True
    return namespace.type(written), False


def sample_result(type_: CppType, is_lvalue: bool) -> Any:
    """What a call gives that is run only for its type."""
    return Cell(default_value(type_), type_) if is_lvalue else default_value(type_)


def result_of(function: Candidate) -> tuple[CppType, bool]:
    """Its type, and whether it is a reference."""
    declaration, namespace = function.declaration, function.namespace
    if trailing := declaration.signature.child("trailing_return_type"):
        return trailing_result(trailing, namespace)
    if (cast := innermost_declarator(declaration.declarator or declaration.node)).type == "operator_cast":
        return namespace.type(cast["type"]), False
    holder = declaration.node if "type" in declaration.node.fields else declaration.declarator
    if holder is None or "type" not in holder.fields:
        return VOID, False
    return namespace.type(holder["type"], declaration.declarator), passing_of(
        holder, declaration.declarator
    ) is not Passing.COPY


def is_plain_data(type_: CppType) -> bool:
    """The branches of a function that gives such a thing are merged. No fault is known by which of them was taken."""
    return is_plain_data(type_.item) if type_.category is Category.OPTIONAL else type_.category in _PLAIN_DATA


def payload(value: Any) -> Any:
    """What stays the same object while a value or an attribute is passed on. None for anything else."""
    match value := presence(value)[1]:
        case Maybe():
            return payload(value.held)
        case FoldResult():
            return payload(value.attribute if value.value is None else value.value)
    return value.lane if isinstance(value, Attribute) else value if isinstance(value, Value) else None


def _fall_off_the_end() -> None:
    require(False, "a function with a result must not end without a return", latent=True)
    raise Dead


def _returns(exits: list[Exit], frame: Frame) -> list[Exit]:
    """Those among which the inputs of this path are shared."""
    is_deduced = any(each.origin or each.value is not None for each in exits)
    gives_value = frame.result is not VOID and (frame.result is not AUTO or frame.has_result or is_deduced)
    for each in (own for own in exits if own.jump is Jump.NEXT and gives_value):
        exits = [own for own in exits if own is not each]
        machine().store = each.store
        under(each.condition, _fall_off_the_end) if not each.condition.is_constant else _fall_off_the_end()
    if not exits:
        raise Dead
    if machine().merges or len(exits) == 1:
        return exits
    *groups, last = (
        [own for own in exits if own.origin == origin] for origin in dict.fromkeys(each.origin for each in exits)
    )
    return next((group for group in groups if any_of(each.condition for each in group)), last)


def run_body(scope: Scope, body: Node, name: str, merges: bool) -> tuple[Any, Place | None]:
    """The parameters are in `scope`. Gives the result, and the `return` that made it if that is certain."""
    own, state, frame = machine(), ir_context(), scope.frame
    if own.depth >= (own.sampled_depth + _MAX_SAMPLED_DEPTH if own.only_types else MAX_DEPTH):
        raise Inconclusive(f"{name} recurses without end, or more than {MAX_DEPTH} calls deep")
    outer = state.site, state.calls
    if frame.file is not None:
        state.calls = (*state.calls, Call(name, state.site if state.calls else None))
    own.depth += 1
    try:
        with merging(merges):
            exits = scope.run(body)
            exits = _returns(leave(Jump.NEXT) if exits is None else exits, frame)
            origin = None if own.merges else exits[0].origin
    finally:
        own.depth -= 1
    state.site, state.calls = outer
    own.store, result = joined(exits)
    result = chosen(result)
    if isinstance(result, Reference) and any(each in frame.cells for each in result.roots):
        result = loaded(result)
    for cell in frame.cells:
        cell.has_ended = True
        own.store.pop(cell, None)
    return result, origin


def pass_arguments(scope: Scope, parameters: Sequence[Parameter], arguments: Sequence[Any]) -> None:
    if parameters and (pack := parameters[-1]).is_pack and pack.declarator is not None:
        *parameters, _ = parameters
        arguments, rest = arguments[: len(parameters)], arguments[len(parameters) :]
        name = pack.declarator.text.lstrip("&. ")
        own = (each if binds_directly(each, AUTO, pack.passing) else Cell(loaded(each), AUTO, name) for each in rest)
        scope.variables[name] = Pack(tuple(own))
    for parameter, argument in zip(parameters, arguments, strict=True):
        if parameter.declarator is not None:
            declare(scope, parameter.declarator, parameter.type, parameter.passing, argument)


def with_defaults(function: Candidate, arguments: Sequence[Any]) -> list[Any]:
    defaults = (each.default for each in function.parameters[len(arguments) :])
    return [*arguments, *(function.namespace.program.evaluated(node, function.namespace) for node in defaults if node)]


def entered(function: Candidate, this: Any, arguments: Sequence[Any]) -> Scope:
    """A scope that has the parameters. `function` is a definition."""
    file = function.declaration.file
    result, gives_reference = result_of(function)
    scope = Scope(
        function.namespace,
        Frame(result, gives_reference, this, None if file.is_inlined else file.shown, not file.is_inlined),
    )
    if not file.is_inlined:
        ir_context().reached.setdefault(function.declaration, [(0, TRUE)])
    pass_arguments(scope, function.parameters, arguments)
    return scope


def _refuse_override(function: Candidate, this: Any) -> None:
    """A method is picked by the class that its caller is written in, and not by that of the object."""
    declaration = function.declaration
    if "virtual" in declaration.node.keywords or "override" in declaration.signature.words:
        own = type_of(this) if isinstance(this, Reference) else AUTO
        if own.category is Category.RECORD and declaration not in dict(own.definition.members(declaration.name)):
            raise Unsupported(f"{function.name} is overridden, which has no model")


def invoke(function: Candidate, this: Any, arguments: Sequence[Any], caller: Frame | None = None) -> Any:
    """`function` may be a declaration."""
    if machine().only_types and result_of(function)[0] is not AUTO:
        return sample_result(*result_of(function))
    _refuse_override(function, this)
    if (defined := definition_of(function)) is None:
        raise Unsupported(
            f"{function.name} is declared at {function.declaration.location}, and its source was not found"
        )
    body = body_of(defined)
    scope = entered(defined, this, with_defaults(function, arguments))
    result, origin = run_body(scope, body, defined.name, is_plain_data(scope.frame.result))
    if caller is not None and origin is not None and scope.frame.file is not None:
        own = payload(result)
        caller.made[id(own)] = own, origin
    return result


def evaluated_once(arguments: Sequence[Any]) -> list[Any]:
    """Reading an item of a lazy range runs code, and resolving an overload reads each argument several times."""
    return [loaded(each) if isinstance(each, Computed) else each for each in arguments]
