"""Each guard that a release lacks refuses little, and each miscompile is the rewrite that the compiler makes."""

import re
import tempfile
from functools import cache
from itertools import chain
from pathlib import Path

import pytest
from attrs import define, evolve, frozen
from support import ROOT, compiler_for, judged, write_rules

from verify.base.unknowns import key_of
from verify.dialects import registry
from verify.frontends.rules.variant import Subject
from verify.generate.neighbours import Variation, other_flags, other_numbers
from verify.ir.types import Container
from verify.prove.confirmation import ConcreteRun
from verify.report.inputs import INPUTS, read_inputs
from verify.reproduce.observing import Observer, same
from verify.reproduce.prediction import predict
from verify.reproduce.reproducer import read_reproducer
from verify.run.discovery import catalogue
from verify.run.loader import RuleFile, load
from verify.smt.terms.symbols import Key

# `verify docs --check` keeps one file here for each guard of the catalogue.
FILES = sorted((ROOT / "proofs" / "counterexamples").glob("*.mlir"))
FINDINGS = {
    f"{test.rule}.{test.guard}": test
    for test in (read_reproducer(path.read_text()) for path in FILES)
    if test.faulty_in != ("none",)
}

BOTH_CAST = {"comes_from(input, tensor.cast)": 1, "container(input.source)": 1}
ONE_ELEMENT = {"size": 1, "dynamic": 0, "output_shape[0].is_value": 0, "output_shape[0].literal": 1}

# The nearest sound input has other numbers, and nothing else: the same ops, flags and kinds of type. Where the fault
# lies elsewhere, this gives the change that removes it. A key of a change is an unknown, or a kind of them.
CHANGES = {
    "arith.trunci-trunci.inner-flags": {"input.overflow_flags.nsw": 1},
    "arith.trunci-shrsi.no-nsw": {"overflow_flags.nuw": 1},
    "arith.bitcast-dense.same-type": {"encoding": 0},
    "arith.mulf-zero.same-type": {"encoding": 0},
    "arith.addui-extended-constants.not-poison": {"form": 1},
    "arith.bitcast-scalar.not-poison": {"form": 1},
    "arith.bitcast-scalar.builtin-attribute": {"form": 1},
    "arith.bitcasts-merged.compatible-shapes": {"size": 2, "encoding(result)": 2},
    "arith.index-cast-constant.no-sparse-index": {"form": 1},
    "arith.index-castui-constant.no-sparse-index": {"form": 1},
    "arith.mulsi-extended-one.not-index": {"family": 0},
    "arith.cmpf-sitofp.relation": {"predicate": 1},
    "arith.cmpf-uitofp.relation": {"predicate": 1},
    "arith.bitcast-bitcast.same-type": {"family(input.input)": 0},
    "arith.ceildivsi-constants.wider-than-i1": {"width": 8, "form(rhs)": 1, "rhs": 2},
    "arith.mulsi-extended-constants.nonzero-width": {"width": 8, "rhs": 2},
    "arith.mului-extended-constants.nonzero-width": {"width": 8, "rhs": 2},
    "arith.maxsi-smax.nonzero-width": {"width": 8, "rhs": 127},
    "arith.minsi-smax.nonzero-width": {"width": 8, "rhs": 127},
    "arith.maxsi-smin.nonzero-width": {"width": 8, "rhs": -128},
    "arith.minsi-smin.nonzero-width": {"width": 8, "rhs": -128},
    "linalg.decompose-permutation.ranked-operands": {"container": 1, "loops": 1, "rank(out0)": 1, "map(out0).size": 1},
    "linalg.inline-scalar-operands.tensor-operand": {"container": 1},
    "tosa.expand-rank.nonzero-rank": {"rank": 1, "rank(result)": 2},
    "index.cmp-of-difference.equality": {"predicate": 1},
    **{f"index.{name}-reassociate.folds": {"form": 1} for name in ("add", "mul", "and", "or", "xor")},
    "linalg.transpose-broadcast.has-axes": {"rank(input.input)": 1, "input.dimensions.size": 1},
    "linalg.extract-slice-unpack.no-overflow": {"size(source)@0": 1, "size(result)": 2, "size(user.source)": 2},
    "linalg.extract-slice-unpack.whole-untiled-axes": {"dynamic": 0, "size": 2, "user.sizes[0].literal": 2},
    "linalg.insert-pad-into-fill.ascending-slices": {"dest.strides[0].literal": 0},
    "linalg.pack-fill.narrow-constants": {"width": 64, "form(source.input)": 1, "padding[0]": 2, "source.input": 2},
    "linalg.pack-to-expand-shape.one-dynamic-size": {"dynamic(result)@0": 0},
    "tensor.broadcast-fold-cast.sizes-agree": BOTH_CAST | {"rank(input.source)": 1},
    "tensor.transpose-fold-cast.sizes-agree": BOTH_CAST | {"rank(input.source)": 2},
    "tensor.collapse-expand-merged.no-overflow": {"form": 0},
    "tensor.collapse-expand-merged.no-dynamic-marker": {"form": 0},
    "tensor.collapse-expand-merged.sizes-as-typed": {"form": 0},
    "tensor.collapse-expand.no-zero-size": {
        "size": 1,
        "source.output_shape[0].literal": 1,
        "source.output_shape[1].literal": 1,
    },
    "tensor.expand-collapse.no-zero-size": {"size": 2, "output_shape[0].literal": 2, "output_shape[1].literal": 2},
    "tensor.expand-collapse-merged.no-zero-size": {"size": 1, "output_shape[0].literal": 1},
    "tensor.dim-cast.nonzero-rank": {"rank(source.source)": 1},
    "tensor.expand-cast.sizes-as-typed": {"output_shape[0].is_value": 1, "form(output_shape[0])": 1},
    "tensor.expand-constant.same-count": ONE_ELEMENT,
    "tensor.expand-constant.static-shape": ONE_ELEMENT,
    "tensor.expand-from-elements.same-count": ONE_ELEMENT,
    "tensor.expand-splat-constant.static-shape": ONE_ELEMENT,
    "tensor.expand-splat.static-result": ONE_ELEMENT,
    "tensor.extract-constant.no-resource": {
        "form(tensor)": 2,
        "rank(tensor)": 1,
        "tensor@8,1": 3,
        "form(indices[0])": 1,
        "indices[0]": 0,
    },
    "tensor.extract-slice-constant-operands.no-poison": {"form(offsets[0])": 1, "offsets[0]": 0, "size": 3},
    "tensor.insert-slice-constant-operands.no-poison": {"form(offsets[0])": 1, "offsets[0]": 0, "size": 3},
    "tensor.extract-slice-constant-operands.builtin-attributes": {"form(offsets[0])": 1, "offsets[0]": 0},
    "tensor.insert-slice-constant-operands.builtin-attributes": {"form(offsets[0])": 1, "offsets[0]": 0},
    "tensor.extract-slice-constant-operands.same-axes": {"sizes[2].literal": 1, "sizes[3].literal": 2},
    "tensor.insert-slice-constant-operands.same-axes": {"sizes[2].literal": 1, "sizes[3].literal": 2},
    "tosa.cast-integer-constant.static-shape": {"width(input)": 32, "dynamic": 0},
}
CHANGES_BY_GUARD = {"no-sparse-index": {"family": 0}, "no-strings": {"family": 0}, "signless": {"family": 0}}


@define
class Dropping(Subject):
    """Whatever the release, a prediction drops these guards."""

    dropped: frozenset = frozenset()

    def lacked_by(self, release):
        return self.dropped


@frozen(eq=False)
class Finding:
    unguarded: Dropping
    guard: str
    release: str
    model: Variation
    is_miscompile: bool

    def rewrite(self, model, guarded):
        """What the rule makes of the input. None if that is no input, or the rule declines or stops at a fault."""
        subject = evolve(self.unguarded, guards={}, dropped=frozenset() if guarded else self.unguarded.dropped)
        prediction = predict(subject, model, self.release)
        return prediction if prediction and prediction.fired and self.guard in subject.guards else None

    def lets_through(self, model):
        """The guarded rule is proved, so an input on which it makes the same rewrite is a sound one."""
        guarded = self.rewrite(model, guarded=True)
        return guarded is not None and guarded == self.rewrite(model, guarded=False)


def finding(rule, guard, release, model):
    subject, dropped = Subject(rule, registry(), rule.max_rank), frozenset([guard])
    violation = ConcreteRun(subject.variant(dropped), model, release).violation
    if violation is None:  # Another guard that is missing covers for it.
        dropped |= subject.lacked_by(release)
        violation = ConcreteRun(subject.variant(dropped), model, release).violation
    unguarded = Dropping(rule, registry(), rule.max_rank, dropped=dropped)
    model = Variation(model.values, model.variety)
    # This notes which unknowns make up the input.
    predict(unguarded, model, release)
    return Finding(unguarded, guard, release, model, violation.fault == "miscompile")


@cache
def catalogue_rules():
    return {rule.name: rule for file in catalogue() for rule in load(file).rules}


def lookalikes(found, sound):
    """Inputs that are as sound as `sound`, unless the rewrite crashes on them or is invalid."""
    if not any(value for (symbol, _), value in sound.read.items() if symbol.key.kind == "container"):
        for container in (Container.RANKED_TENSOR, Container.VECTOR):
            yield sound.but({"container": container, "rank": 1, "size": 2})
    if not found.is_miscompile:
        yield sound.but(
            {symbol.key: 1 for symbol, _ in sound.read if symbol.key.path.endswith(("nsw", "nuw", "exact"))}
        )


def unknown(text):
    found = re.fullmatch(r"(\w+)\((.*?)(?:, (.*))?\)", text)
    return Key(*found.groups("")) if found else key_of(text)


def changed(model, change):
    """A key such as `size(dest)@1` is an unknown at some arguments."""
    parts = [(*key.partition("@"), value) for key, value in change.items()]
    on_axes = {(unknown(name), tuple(map(int, axis.split(",")))): value for name, _, axis, value in parts if axis}
    whole = {each: value for name, _, axis, value in parts if not axis for each in (name, unknown(name))}
    return evolve(model, values={**model.values, **on_axes}).but({"unusual": 1} | whole)


def complaint(found, change=None):
    """Why the guard is too strong, if it is."""
    near = [changed(found.model, change)] if change else other_numbers(found.model)
    if not change and not found.unguarded.rule.root.startswith(("arith.", "index.")):
        near = chain(near, other_flags(found.model))
    sound = next(filter(found.lets_through, near), None)
    if sound is None:
        return "it refuses every input near its counterexample"
    for model in lookalikes(found, sound):
        if (rewritten := found.rewrite(model, guarded=False)) and not found.lets_through(model):
            return f"it refuses {rewritten.source.source.lines}"
    return None


@cache
def inputs():
    return read_inputs((ROOT / "proofs" / INPUTS).read_text())


def catalogue_finding(name):
    test = FINDINGS[name]
    return finding(catalogue_rules()[test.rule], test.guard, test.faulty_in[-1], inputs()[name])


@pytest.mark.parametrize("name", FINDINGS)
@pytest.mark.slow
def test_the_rule_fires_on_the_nearest_sound_input(name):
    found = catalogue_finding(name)
    assert not found.lets_through(found.model)
    assert complaint(found, CHANGES.get(name) or CHANGES_BY_GUARD.get(found.guard)) is None


@pytest.mark.compiler
@pytest.mark.parametrize(
    "name", [name for name, test in FINDINGS.items() if test.fault == "miscompile" and "22" in test.faulty_in]
)
def test_the_compilers_output_is_the_refuted_rewrite(name):
    found, test = catalogue_finding(name), FINDINGS[name]
    refuted = predict(found.unguarded, found.model, "22")
    assert all(line in test.text for line in refuted.source.source.lines)
    assert compiler_makes(refuted, test.flags)


def compiler_makes(prediction, flags):
    """Whether release 22 turns the source into the target, with nothing done to it afterwards."""
    observer = Observer(compiler_for("mlir-opt-22"), flags)
    observer.observe([prediction.source, prediction.target])
    source, target = observer[prediction.source], observer[prediction.target]
    # The branch around a user that may not run is simplified too.
    has_branch = any("scf.if" in line for line in prediction.source.source.lines)
    return not source.unchanged and same(source.after, target.after if has_branch else target.before)


def test_each_listed_change_has_a_finding():
    assert CHANGES.keys() <= FINDINGS.keys()


MERGING = """
@pattern("arith.addi")
def rule(op, rewriter):
    inner = op.lhs.defining_op("arith.addi")
    c0, c1 = inner and constant_int(inner.rhs), constant_int(op.rhs)
    if c0 is None or c1 is None or op.type != op.rhs.type:
        return None
    flags, overflow = OverflowFlags(nsw=op.overflow_flags.nsw & inner.overflow_flags.nsw), c0.sadd_ov(c1)[1]
    if guard("added", {}, missing_in=22):
        merged = elements(op.rhs).map(lambda _: c0 + c1, op.type)
        return rewriter.create("arith.addi", inner.lhs, rewriter.constant(merged), {})
"""
ZERO = """
@fold("arith.subi")
def rule(op):
    static = op.type.is_scalar | op.type.has_static_shape
    return zero_attr(op.type) if op.lhs == op.rhs and guard("added", {}, missing_in=22) else None
"""


def loaded(text):
    with tempfile.TemporaryDirectory() as folder:
        return load(RuleFile(write_rules(Path(folder) / "rule.py", text), "rule.py"))


@cache
def counterexample(template, flags):
    """It is found with the guard dropped, and so is the same whatever the guard."""
    text = template.format("False", flags)
    *_, unguarded = judged(text)
    return unguarded.counterexample.model


def own_finding(template, condition, flags="flags"):
    [rule] = loaded(template.format(condition, flags)).rules
    return finding(rule, "added", "22", counterexample(template, flags))


@pytest.mark.parametrize(
    ("template", "condition", "is_weak"),
    [
        (MERGING, "~(flags.nsw & overflow)", True),
        (MERGING, "~flags.nsw", False),
        (MERGING, "~(flags.nsw & overflow) & op.type.is_scalar", False),
        (MERGING, "False", False),
        (ZERO, "static", True),
        (ZERO, "op.type.is_scalar", False),
        (ZERO, "static & ~op.overflow_flags.nsw", False),
    ],
    ids=["exact", "no-flags", "exact-but-scalars-only", "never", "static", "scalars-only", "static-but-no-flags"],
)
def test_a_guard_that_refuses_too_much_is_noticed(template, condition, is_weak):
    assert (complaint(own_finding(template, condition)) is None) == is_weak


@pytest.mark.compiler
@pytest.mark.parametrize(("flags", "is_made"), [("flags", True), ("OverflowFlags(nuw=True)", False)])
def test_a_wrong_rewrite_that_the_compiler_does_not_make_is_noticed(flags, is_made):
    found = own_finding(MERGING, "False", flags)
    assert compiler_makes(predict(found.unguarded, found.model, "22"), ["--canonicalize"]) == is_made
