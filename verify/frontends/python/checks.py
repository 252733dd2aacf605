"""What instrumented rule code calls as it runs."""

from __future__ import annotations

import ast
import importlib
import inspect
import io
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from copy import deepcopy
from types import CodeType
from typing import Any, Protocol

from verify.base.callbacks import keep_unchanged
from verify.base.context import has_ir_context, ir_context
from verify.base.errors import RuleError, Unsupported
from verify.base.faults import current_site, noted_test
from verify.base.state import Snapshot, is_rules
from verify.frontends.python import stand_ins
from verify.frontends.python.instrumenting import CHECKS, instrumented
from verify.frontends.python.stand_ins import FUNCTION_TYPES, Function, is_symbolic, stand_in
from verify.smt.terms.paths import ExplorationError, PathEnds
from verify.smt.terms.refusals import SHOWN_AS, Refusal, failures, is_engine_code, refuse, rule_is_running, suspended
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import is_concrete

ACTS_FOR_RULES = True


class Imports(Protocol):
    """The helper modules of one rule file."""

    def activate(self) -> None:
        """From now on, an import finds the helpers of this rule file, and no other's."""

    def modules(self) -> Iterable[object]: ...


def _names_under(cls: type[object]) -> Iterator[str]:
    for subclass in cls.__subclasses__():
        yield subclass.__name__
        yield from _names_under(subclass)


def _must_end_the_run(error: BaseException | None) -> bool:
    """A rule that got past it would go on as if the inputs that it has failed on did not exist."""
    if isinstance(error, ExplorationError | Unsupported | RuleError | PathEnds | Refusal):
        return True
    if error is None or not rule_is_running():
        return False
    if isinstance(error, AttributeError) and error.name and (error.obj is None or isinstance(error.obj, Symbolic)):
        return True
    if isinstance(error, TypeError) and {"NoneType", *_names_under(Symbolic)} & set(re.findall(r"\w+", str(error))):
        return True
    frames = traceback.walk_tb(error.__traceback__)
    return isinstance(error, NameError | RecursionError | MemoryError) or any(is_engine_code(f) for f, _ in frames)


def _holds_vector(subject: object, depth: int) -> bool:
    if depth and isinstance(subject, list | tuple):
        return any(_holds_vector(each, depth - 1) for each in subject)
    return depth > 0 and is_symbolic(subject) and isinstance(subject, Iterable)


def _compile(source: Any, filename: Any, mode: str, flags: int = 0, *args: Any, **options: Any) -> Any:
    tree = compile(source, filename, mode, flags | ast.PyCF_ONLY_AST, *args, **options)
    # Compiling a tree to a tree does not copy it.
    return tree if flags & ast.PyCF_ONLY_AST else instrumented(deepcopy(tree), filename, mode, flags)


class Checks:
    """One for each rule file, which its helpers share."""

    identified = staticmethod(stand_ins.identified)
    invert = staticmethod(stand_ins.invert)
    is_ = staticmethod(stand_ins.is_)
    is_not = staticmethod(stand_ins.is_not)
    read = staticmethod(stand_ins.read)
    written = staticmethod(stand_ins.written)

    def __init__(self, imports: Imports) -> None:
        self.imports = imports
        self.importing = imports.activate
        self._stand_ins: dict[object, Function] = {
            compile: _compile,
            **{each: self._evaluating(each) for each in (eval, exec)},
            **{each: self._importing_by(each) for each in (__import__, importlib.import_module)},
        }

    def adopt(self, names: dict[str, Any], shown: str) -> None:
        """Makes `names` the globals of rule code."""
        names.update({CHECKS: self, SHOWN_AS: shown})

    def callee(self, function: Any) -> Any:
        self.importing()
        if type(function) not in FUNCTION_TYPES:
            return function
        return self._stand_ins.get(function) or stand_in(function)

    def argument(self, value: Any) -> Any:
        """While a file loads, a class is passed to be subclassed or registered, and not to be called."""
        if type(value) not in FUNCTION_TYPES or (type(value) is type and not rule_is_running()):
            return value
        return self.callee(value)

    def imported(self) -> None:
        keep_unchanged("a module", *self.imports.modules())

    def _importing_by(self, original: Function) -> Function:
        def import_(*args: Any, **options: Any) -> Any:
            self.importing()
            module = original(*args, **options)
            self.imported()
            return module

        return import_

    def _evaluating(self, original: Function) -> Function:
        def evaluate(source: Any, globals: Any = None, locals: Any = None, **options: Any) -> Any:
            caller = sys._getframe(1)
            if globals is None:
                globals, locals = caller.f_globals, caller.f_locals if locals is None else locals
            module = sys.modules.get(globals.get("__name__"))
            if module is None or vars(module) is not globals or is_rules(module):
                if CHECKS not in globals:
                    self.adopt(globals, caller.f_globals.get(SHOWN_AS, "<string>"))
                if not isinstance(source, CodeType):
                    source = _compile(source.lstrip() if original is eval else source, "<string>", original.__name__)
            return original(source, globals, locals, **options)

        return evaluate

    @staticmethod
    def shown(value: object) -> object:
        """For text that only a person reads. Where it stands for many inputs, it is just the name of its class."""
        if not isinstance(value, Symbolic) or not rule_is_running() or isinstance(sys.stdout, io.StringIO):
            return value
        has_text = inspect.unwrap(type(value).__str__) is not object.__str__
        with suspended():
            return str(value) if has_text and is_concrete() else f"<{value.api_name()}>"

    @staticmethod
    def matched(subject: object, by_class: bool, sequence_depth: int) -> object:
        is_classified = by_class and rule_is_running() and Snapshot().add("", subject).holds_symbolic
        if is_classified or _holds_vector(subject, sequence_depth):
            refuse("this `case` bypasses forking; use `if`")
        return subject

    @staticmethod
    def tested(condition: object, text: str) -> bool:
        return noted_test(text, condition) if rule_is_running() and has_ir_context() else bool(condition)

    @staticmethod
    def returned(value: object, is_call: bool) -> object:
        """A `return` that only passes on what a helper has returned leaves the site to that one."""
        if rule_is_running() and has_ir_context() and (site := current_site()):
            last = ir_context().last_return
            # The rule's own `return` is the last to run.
            ir_context().variables = dict(sys._getframe(1).f_locals)
            if not (is_call and last and last[0] is value):
                ir_context().last_return = value, site
        return value

    @staticmethod
    def unwinding() -> None:
        if _must_end_the_run(error := sys.exception()) and error and (noted := failures.get()) is not None:
            noted.append(error)

    def catching(self) -> None:
        self.unwinding()
        if _must_end_the_run(error := sys.exception()) and error:
            raise error
