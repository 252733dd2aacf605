"""One run of a rule, from an arbitrary root op to verified new IR."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from verify.base.context import Verifying, ir_context, verifying
from verify.base.errors import RuleError, Unsupported
from verify.base.faults import Fault, expect, oblige, require
from verify.base.nulls import null_use_is_a_crash
from verify.base.releases import release_in
from verify.base.small_vector import SmallVector
from verify.frontends.rules.rule import Rule, Style
from verify.ir.attributes import Attribute, Form, poison_attr
from verify.ir.ssa import ROOT, Block, Operation, Value, workspace
from verify.model.rewriter import Replacement, Rewriter
from verify.prove.problem import Sides, Statement
from verify.semantics.execution import lone_run
from verify.semantics.wishes import Wishes
from verify.smt.terms.values import FALSE, TRUE, Bool, all_of, given
from verify.symbolic.source import Fresh, assume_valid, matchable
from verify.symbolic.validity import verify_new_ops


def _typed_like(entry: Any, result: Value) -> Any:
    """Poison has no type of its own, and is materialised with the result's."""
    return poison_attr(result.type) if isinstance(entry, Attribute) and entry.is_poison else entry


def _is_refused(op: Operation, outcome: Any) -> bool:
    """The driver drops a fold that gives an attribute which the op's dialect cannot make a constant of."""
    entries = outcome if isinstance(outcome, list | tuple) else [outcome]
    return any(isinstance(entry, Attribute) and not op.can_materialize(entry) for entry in entries)


class Application(Statement):
    """A rule applied to one root op. Its source is that op, and its target the ops that the rule builds."""

    def __init__(self, rule: Rule, root: Operation | None = None, around: Sequence[Value] = ()) -> None:
        """A `root` that is given takes the place of an arbitrary one. `around` has the values of its function."""
        self.rule, self.root = rule, root
        self._defined = {id(value): TRUE for value in around}
        self._is_valid = False
        self.new_ops: list[Operation] = []
        self.replacements: Sequence[Value] | None = None
        """None while the rule has not fired."""
        self.replaced_user: Operation | None = None
        """If set, the replacements are for its results, and the root goes with it."""

    @property
    def has_fired(self) -> bool:
        return self.replacements is not None

    def sides(self) -> Sides | None:
        self._apply()
        root, user = self.root, self.replaced_user
        if root is None or self.replacements is None or self.rule.style is Style.VERIFIER:
            return None
        old = user or root
        source = Block([], [root, old] if user and not root.is_wrapped else [old], old.used(old.results))
        target = Block([], self.new_ops, old.used(self.replacements))
        return Sides(
            source, target, Wishes(root if root.is_wrapped else old, self.new_ops, self.replacements), old.exists
        )

    def source_is_undefined(self) -> Bool:
        if self.root is None or not self._is_valid:
            return FALSE
        run = lone_run()
        run.run(self.root.user if self.root.is_wrapped and self.root.user else self.root)
        return run.undefined

    def _apply(self) -> None:
        rule, state = self.rule, workspace()
        state.inserted, state.site = self.new_ops, rule.location
        rule.precheck()
        ir_context().offers_buffers = rule.declaration is not None
        cls = state.op_class(rule.root)
        given(release_in(rule.releases) & release_in(cls.releases), "the release has this rule")
        root = self.root = state.root = self.root or matchable(cls).arbitrary(
            Fresh(hints=rule.style is not Style.VERIFIER)
        )
        root.label, root.origin = ROOT, None
        if rule.style is Style.VERIFIER:
            with verifying(Verifying.ANYTHING):
                if self._call(root) is not None:
                    self.replacements = root.results
            return
        assume_valid(root)
        self._is_valid = True
        outcome = self._call(root, Rewriter()) if rule.style is Style.PATTERN else self._call(root)
        untouched = all_of(~op.exists for op in self.new_ops)
        if outcome is None:
            require(untouched, "a pattern that fails must not have built ops", latent=True)
            return
        if rule.style is Style.FOLD:
            require(untouched, "a fold must not build ops", latent=True)
        if isinstance(outcome, Replacement):
            if outcome.op is not root.user:
                raise RuleError("`rewriter.replace` takes the op that `only_user` gave")
            self.replaced_user, outcome = outcome.op, outcome.values
        if rule.style is Style.FOLD and _is_refused(root, outcome):
            return
        if root.is_wrapped and not self.replaced_user:
            raise Unsupported(f"a rewrite inside a {root.wrapper_name} has no model")
        if root.wrapper_name and root.is_wrapped is None:
            state.note_bound("around the op", f"no {root.wrapper_name}")
        self._replace(root, self.replaced_user or root, outcome)

    def _call(self, *args: Any) -> Any:
        with null_use_is_a_crash(self.rule.location.file):
            outcome = self.rule.function(*args)
        state = ir_context()
        # A native of a pattern returns too, and is not where the pattern replaces its root.
        if state.last_return and state.last_return[0] is outcome:
            state.site = state.last_return[1]
        return outcome

    def _replace(self, root: Operation, old: Operation, outcome: Any) -> None:
        if isinstance(outcome, Operation):
            if outcome is root:
                raise RuleError("the rule returns the op unchanged; return `op.updated(...)` or None")
            if outcome.origin is root and not any(op is outcome for op in self.new_ops):
                self.new_ops.append(outcome)
            outcome = outcome.results
        entries = list(outcome) if isinstance(outcome, list | tuple | SmallVector) else [outcome]
        require(len(entries) == len(old.results), "each result needs one replacement", lambda: len(entries))
        entries = [_typed_like(entry, result) for entry, result in zip(entries, old.results, strict=True)]
        replacements = [self._as_value(entry, old, result) for entry, result in zip(entries, old.results, strict=True)]
        self.replacements = replacements
        for result, entry, value in old.used(list(zip(old.results, entries, replacements, strict=True))):
            # The driver drops a folded attribute that its dialect cannot give the result's type.
            oblige(
                Fault.INVALID_IR,
                value.type == result.type,
                "a replacement must have the type of the result",
                lambda value=value, result=result: f"{value.type} for {result.type}",  # type: ignore[misc]
                latent=isinstance(entry, Attribute),
            )
        for op in self.new_ops:
            expect(~op.exists | (not op.needs_parent), f"{op.name} needs a structured op around it")
        # The user's operands dominate its uses, however late they are.
        verify_new_ops(self.new_ops, old.used(replacements), self._defined, after_root=old is not root)

    def _as_value(self, entry: Any, op: Operation, result: Value) -> Value:
        require(entry is not None, "a replacement must not be null")
        if isinstance(entry, Attribute) and self.rule.style is Style.FOLD:
            expect(~entry.has_form(Form.NONE), "a folded attribute must be a constant")
            entry = op.materialize(entry, result.type)
        if isinstance(entry, Operation):
            entry = entry.result
        if not isinstance(entry, Value):
            allowed = "a value or an attribute" if self.rule.style is Style.FOLD else "a value or an op"
            raise RuleError(f"a {self.rule.style} returns {allowed} for each result, not {type(entry).__name__}")
        return entry
