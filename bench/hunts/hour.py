"""An hour of hunts on two cores, over many passes, with all muted that was found by other means."""

from __future__ import annotations

import json
import shlex
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from math import inf
from pathlib import Path
from statistics import median

from bench.measuring import VERIFY, heading, measured, row
from verify.base.errors import Location
from verify.cli.hunting import schemas_of
from verify.frontends.functions.results import Skipped
from verify.hunt.hunting import Halt, Hunt
from verify.hunt.known import ledger_for
from verify.hunt.ledger import Entry
from verify.hunt.screening import FILE
from verify.report.export import export_functions
from verify.reproduce.exhibits import Exhibitor
from verify.run.functions.expecting import Expectation
from verify.run.functions.opt import given_command
from verify.run.functions.validating import Settings
from verify.toolchain.compiler import Compiler

SETTINGS = Settings(workers=2, timeout=5)
_ROOT = Path(__file__).parents[2]
_KNOWN = ("findings/*.mlir", "findings/cpp/*.mlir", "proofs/counterexamples/*.mlir")
"""Those of `findings/hunt` are left to be found again, so that one hour can be compared with another."""
_SEEDS = "mlir/test/Dialect"

# The seconds, the dialects and the flags of each. With no flags, the dialects name folders of LLVM's tests.
_HUNTS = """
200 vector --canonicalize
120 memref --canonicalize
150 affine --canonicalize
120 scf --canonicalize
150 tosa --canonicalize
120 linalg,tensor --canonicalize
60 bufferization,math,complex,index --canonicalize
50 arith --int-range-optimizations
50 scf,index --int-range-optimizations
40 vector --int-range-optimizations
50 arith --arith-int-range-narrowing=int-bitwidths-supported=8,32
30 arith --arith-unsigned-when-equivalent
40 arith --arith-expand=include-bf16=true
50 math --math-expand-ops
30 math --test-math-algebraic-simplification
30 math --convert-math-to-funcs=convert-ctlz=true
40 complex --convert-complex-to-standard
40 affine --affine-scalrep
40 affine --affine-loop-invariant-code-motion
40 affine --affine-loop-normalize=promote-single-iter=true
40 affine --affine-loop-tile=tile-size=2
40 affine --pass-pipeline=builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))
40 affine --pass-pipeline=builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))
40 affine --affine-parallelize=parallel-reductions=true
40 affine,scf --affine-loop-coalescing
40 affine --affine-simplify-structures
30 affine --affine-expand-index-ops
40 affine --lower-affine
40 affine --affine-super-vectorize=virtual-vector-size=4
40 scf --scf-for-loop-peeling
30 scf --scf-for-to-while
30 scf --scf-for-loop-canonicalization
40 scf --scf-parallel-loop-fusion
30 scf --scf-parallel-loop-tiling=parallel-loop-tile-sizes=2
30 scf --scf-forall-to-for
40 scf --remove-dead-values
30 scf --loop-invariant-code-motion
30 scf --sccp
30 memref --cse
40 memref --mem2reg
30 memref --sroa
50 memref --fold-memref-alias-ops
40 memref --expand-strided-metadata
40 memref --flatten-memref
30 memref --memref-expand
40 tensor --fold-tensor-subset-ops
30 tensor,linalg --resolve-shaped-type-result-dims
50 tensor --one-shot-bufferize
50 linalg --linalg-fold-unit-extent-dims
50 linalg --linalg-fuse-elementwise-ops
50 linalg --linalg-specialize-generic-ops
30 linalg --linalg-inline-scalar-operands
30 linalg --linalg-fold-into-elementwise
40 vector --test-vector-transferop-opt
30 vector --test-vector-sink-patterns
30 vector --test-vector-transfer-flatten-patterns
30 vector --test-vector-to-vector-lowering
30 vector --pass-pipeline=builtin.module(func.func(lower-vector-mask))
40 vector --convert-vector-to-scf=full-unroll=true
80 tosa --pass-pipeline=builtin.module(func.func(tosa-to-linalg))
40 tosa --pass-pipeline=builtin.module(func.func(tosa-to-linalg-named))
30 tosa --tosa-to-tensor
40 tosa --tosa-layerwise-constant-fold
30 tosa --tosa-reduce-transposes
200 Affine,Arith,Linalg,MemRef,SCF,Tensor,Tosa,Vector
"""


def _hunts(
    compiler: Compiler, llvm: Path | None, seed: int, keyword: str, minutes: float
) -> Iterator[tuple[str, Hunt]]:
    lines = [
        (int(seconds), names.split(","), flags) for seconds, names, *flags in map(str.split, _HUNTS.split("\n")[1:-1])
    ]
    # Each hunt runs a few seconds over, to reduce what it has in hand.
    scale, schemas = (60 * minutes - 3 * len(lines)) / sum(each[0] for each in lines), schemas_of(compiler, (), ())
    for seconds, names, flags in lines:
        title = f"{', '.join(names)} `{shlex.join(flags)}`" if flags else "LLVM's tests as seeds"
        folders = [llvm / _SEEDS / name for name in names if llvm and not flags]
        seeds = dict.fromkeys(str(path) for folder in folders for path in sorted(folder.rglob("*.mlir")))
        if keyword in title and (flags or seeds):
            command, dialects = (given_command(flags, compiler), names) if flags else (None, [])
            yield (
                title,
                Hunt(compiler, SETTINGS, schemas, command, seeds, dialects, seed, range(1 << 62), seconds * scale, inf),
            )


def run(mlir_opt: str, folder: Path, llvm: Path | None, seed: int, keyword: str, minutes: float) -> None:
    """The hunts share one ledger, as the commands of one hunt's seeds do."""
    compiler = Compiler(mlir_opt, SETTINGS.timeout)
    tests = (path for pattern in _KNOWN for path in sorted(_ROOT.glob(pattern)))
    ledger, _ = ledger_for(
        [Expectation(Location(str(each), 1), "", each.parts, "") for each in tests], compiler, SETTINGS
    )
    heading("Hunt", "Programs", "Valid", "Changed", "New findings")
    saved = list[Entry]()
    for title, hunt in _hunts(compiler, llvm, seed, keyword, minutes):
        before = Counter(ledger.counts)
        with closing(hunt.run(ledger)) as events:
            for event in events:
                if isinstance(event, Halt):
                    sys.exit(event.reason)
                if isinstance(event, Skipped) and event.location.file == FILE:
                    print(event.reason)
        ledger.close()
        new, counts = (
            [each for each in ledger.entries if not each.is_expected and each not in saved],
            ledger.counts - before,
        )
        export_functions([each.best.result for each in new], folder, Exhibitor(compiler.for_small_inputs()))
        saved += new
        row(
            title,
            counts["programs"],
            f"{counts['valid'] / max(counts['programs'], 1):.0%}",
            counts["changed"],
            len(new),
        )
    kinds = Counter(str(each.best.result.kind) for each in saved)
    print(f"\n{len(saved)} findings: {dict(kinds)}. {len(ledger.entries) - len(saved)} more were muted.")
    print(f"The median reproducer has {median(each.best.ops for each in saved or ledger.entries):g} ops.")
    print(", ".join(f"{number} {name}" for name, number in ledger.counts.items()))


def rate(mlir_opt: str, seed: int) -> None:
    heading("Dialect", "Programs a second", "Checked a second", "Valid", "Memory")
    for dialect in ("arith", "scf", "tensor", "vector"):
        flags = ("--dialect", dialect, "--seconds", 30, "--seed", seed, "-j", 2, "--mlir-opt", mlir_opt, "--json")
        cost = measured(VERIFY, "hunt", *flags, runs=1, statuses=(0, 1))
        counts = json.loads(cost.output[cost.output.index("{\n") :])["summary"]
        rates = (f"{counts[name] / cost.seconds:.0f}" for name in ("programs", "checked"))
        row(dialect, *rates, f"{counts['valid'] / counts['programs']:.0%}", f"{cost.all_megabytes:.0f} MB")
