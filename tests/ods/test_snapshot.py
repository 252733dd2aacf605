"""The schemas that ship are those of the real headers, and their sets of types are what the C++ of ODS accepts."""

import subprocess
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest
from support import tool
from support.patterns import compiler_22

from verify.asm.types import read_type
from verify.base.context import entered
from verify.base.errors import Unsupported
from verify.cpp.api.natives import Natives
from verify.cpp.code import Code
from verify.dialects import registry
from verify.ir.ssa import Workspace
from verify.ods.constraints import type_set
from verify.ods.records import Records
from verify.ods.snapshot import core_schemas
from verify.ods.snapshotting import schemas_of_release, snapshot_text
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely
from verify.toolchain.companions import include_folders

pytestmark = pytest.mark.compiler


def include():
    return Path(include_folders(compiler_22(), tool("llvm-tblgen-22"))[0])


def test_the_snapshot_has_what_the_headers_of_22_say():
    real = schemas_of_release(include(), tool("llvm-tblgen-22"))
    shipped = {name: core_schemas(name)["22"] for name in real}
    assert {name for name, op in registry().items() if "22" in op.releases} <= real.keys()
    assert snapshot_text({"22": shipped}) == snapshot_text({"22": real})


ELEMENTS = ["i1", "i8", "si8", "ui32", "i64", "index", "f16", "bf16", "f32", "f8E5M2", "complex<f32>"]
CONTAINERS = ["{}", "tensor<{}>", "tensor<1x{}>", "tensor<0x?x{}>", "tensor<*x{}>", "memref<2x2x{}>", "memref<*x{}>"]
TYPES = [*(form.format(element) for form, element in product(CONTAINERS, ELEMENTS)), "vector<i8>", "vector<[2]xf32>"]


def test_a_set_of_types_is_what_its_predicate_accepts():
    text = 'include "mlir/Dialect/Arith/IR/ArithOps.td"\ninclude "mlir/Dialect/Tensor/IR/TensorOps.td"\n'
    command = [tool("llvm-tblgen-22"), "--dump-json", f"-I={include()}"]
    records = Records(subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout)
    named = (each for each in records.instances_of("TypeConstraint") if not each.is_anonymous)
    sets = {each.name: (types, each["predicate"]) for each in named if (types := type_set(each["predicate"], {}))}
    compared = set()

    def compare():
        with entered(Workspace(registry=registry())):
            for (name, (types, predicate)), text in product(sets.items(), TYPES):
                with suppress(Unsupported):
                    real = Code(predicate.condition).condition({"$_self": read_type(text)}, Natives())
                    assert bool(types.has(read_type(text))) == bool(real), (name, text)
                    compared.add((name, bool(real)))

    run_concretely(compare, Model())
    assert len({name for name, _ in compared}) > 60
    assert {(name, holds) for name in ("AnyRankedTensor", "SignlessIntegerLike") for holds in (True, False)} <= compared
