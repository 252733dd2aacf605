"""Our op verifiers accept what the real compilers accept."""

import os
import random
from itertools import islice

import pytest
from attrs import field, frozen
from support.examples import WITH_EXAMPLES
from support.ops import context, function_of

from verify.asm.printer import Printer
from verify.base.context import Verifying, verifying
from verify.base.errors import Unsupported
from verify.base.releases import RELEASE, ordinal
from verify.base.restrictions import Restriction
from verify.dialects import registry
from verify.generate.instances import valid_model
from verify.generate.random_inputs import RandomModel
from verify.ir.elements import Family
from verify.ir.ssa import workspace
from verify.ir.types import Container
from verify.smt.terms.paths import PathEnds, StepKind, current, run_concretely
from verify.smt.terms.symbols import Key, Role
from verify.symbolic.source import Fresh
from verify.toolchain.batch import FUNCTION, run_batch

pytestmark = pytest.mark.compiler

NOT_COMPARED = {
    "scf.reduce": "it is valid only inside an scf.parallel, whose instances have it",
    "scf.forall.in_parallel": "it is valid only inside an scf.forall, whose instances have it",
    "tensor.parallel_insert_slice": "it is valid only inside an scf.forall, whose instances have it",
    "linalg.index": "it is valid only inside a body, and so is never an op that a rule matches",
    "memref.generic_atomic_rmw": "only a file can give its body, and the compiler has verified that",
    "memref.get_global": "it is valid only beside its global, which only a file can give",
    "tosa.const_shape": "it is made only as the shape of a tosa.reshape, whose instances have it",
}
OPS = [name for name in registry() if name not in NOT_COMPARED and name not in WITH_EXAMPLES]
EFFORT = int(os.getenv("VERIFY_TEST_EFFORT", "1"))
EACH = 12 * EFFORT


@frozen
class Noting(RandomModel):
    read: dict = field(factory=dict)

    def value(self, symbol, args):
        self.read[symbol, args] = RandomModel.value(self, symbol, args)
        return self.read[symbol, args]


def instance(cls, model, release):
    """The IR of a model, and whether we accept it. None if it is no op, crashes the verifier or has no model."""

    def run():
        with context():
            try:
                op = workspace().root = cls.arbitrary(Fresh())
                if release == "19" and cls.name == "linalg.generic" and not op.operands:
                    return None  # It crashes the verifier there, which is not modelled: no pattern meets such an op.
                accepted = True
                try:
                    with verifying(Verifying.ANYTHING):
                        op.verify_fully()
                except PathEnds:
                    accepted = False
                    if (last := current().steps[-1]).kind is StepKind.CHECK or isinstance(last.note, Restriction):
                        return None
                printer = Printer()
                printer.print(op)
            except (PathEnds, Unsupported):
                return None
            return None if printer.resources else (function_of(printer, op, FUNCTION), accepted)

    return run_concretely(run, model).result


def blind_instances(cls, release):
    chosen = {True: {}, False: {}}
    for seed in range(1500 * EFFORT):
        made = instance(cls, RandomModel(seed=seed).on(release), release)
        if made and len(chosen[made[1]]) < EACH:
            chosen[made[1]][made[0]] = made[1]
        if min(map(len, chosen.values())) == EACH or (seed > 60 * EFFORT and len(chosen[True]) == EACH):
            break
    return chosen[True] | chosen[False]


def share(cls, usual):
    """How many valid instances to start from. The vector dialect has so many ops that each gets half."""
    return usual * EFFORT // (2 if cls.name.startswith("vector.") else 1)


def nearly_valid_instances(cls, release):
    """Valid ops, and the ops that differ from them in one size, flag or type."""
    rng, chosen = random.Random(cls.name), {}
    models = filter(None, (valid_model(cls.name, newest(cls), seed) for seed in range(400)))
    for number, model in enumerate(models, 1):
        base = Noting(model.values, seed=model.seed).on(release)
        made = [instance(cls, base, release)]
        unknowns = [(key, value) for key, value in base.read.items() if key[0] != RELEASE]
        for (symbol, args), value in rng.sample(unknowns, min(len(unknowns), 16)):
            other = rng.choice([value + 1, value - 1, 0] if symbol.role is not Role.WIDTH else [0, 1, 16])
            other = 1 - value if symbol.is_bool else other
            if symbol.low <= other <= symbol.high:
                made.append(
                    instance(cls, RandomModel(base.values | {(symbol.key, args): other}, seed=base.seed), release)
                )
        chosen |= dict(filter(None, made))
        # What is valid in the newest release need not be in this one.
        if number >= share(cls, 4) and any(chosen.values()):
            break
    return chosen


ELEMENTS = [
    {"family": Family.FIRST_STORED_FLOAT, "width": 8},
    {"family": Family.FIRST_STORED_FLOAT + 6, "width": 128},
    {"family": Family.FIRST_STORED_FLOAT + 8, "width": 19},
    {"family": Family.FIRST_STORED_FLOAT + 9, "width": 4},
    {"family": Family.FIRST_COMPLEX, "width": 64},
    {"family": Family.FIRST_INTEGER_COMPLEX, "width": 32},
    *({"family": family, "width": 32} for family in (Family.OPAQUE, Family.QUANTIZED, Family.VECTOR)),
]
CONTAINERS = [{"container": Container.RANKED_MEMREF}, {"container": Container.UNRANKED_MEMREF, "rank": 0}]


def instances_of_other_types(cls, release):
    """A valid op, with memrefs or elements that have no arithmetic in all of its types, or in one."""
    chosen, at = {}, {(RELEASE.key, ()): ordinal(release)}
    seeded = (RandomModel(at, seed=seed) for seed in range(1500))
    models = (valid_model(cls.name, newest(cls), seed) for seed in range(20)) if is_shaped(cls.name) else seeded
    noted = (Noting(model.values | at, seed=model.seed) for model in models if model)
    for base in islice((each for each in noted if (instance(cls, each, release) or (0, 0))[1]), share(cls, 2)):
        values = {(symbol.key, args): value for (symbol, args), value in base.read.items()} | base.values
        for change in (*ELEMENTS, *CONTAINERS):
            first = next(iter(change))
            types = [key.path for key, _ in values if key.kind == first]
            for changed in (types, *([each] for each in types)):
                own = {(Key(kind, each), ()): value for kind, value in change.items() for each in changed}
                chosen |= dict(filter(None, [instance(cls, RandomModel(values | own, seed=base.seed), release)]))
    return chosen


def newest(cls):
    return [release for release in cls.releases if release != "main"][-1]


def is_shaped(name):
    dialects = ("tensor", "memref", "bufferization", "vector", "linalg", "math", "affine", "scf", "complex")
    return name.startswith((*dialects, "arith.scaling")) and name != "linalg.generic"


@pytest.mark.slow
@pytest.mark.parametrize("name", OPS)
def test_verifier_agrees_with_the_compiler(name, compiler):
    cls = registry()[name]
    if compiler.release not in cls.releases or name.partition(".")[0] not in compiler.dialects:
        pytest.skip("the release or the build lacks the op")
    ours = (nearly_valid_instances if is_shaped(name) else blind_instances)(cls, compiler.release)
    assert any(ours.values())
    ours |= instances_of_other_types(cls, compiler.release)
    real = run_batch(compiler, ours)
    differing = [f"we say {ours[text]} of {text}" for text in ours if isinstance(real[text], str) != ours[text]]
    assert not differing, "".join(sorted(differing, key=len)[:4])
