"""Judges C++ from text, against the installed headers of MLIR 22."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

from support import tool
from support.patterns import compiler_22
from verify.cpp.source.files import Files
from verify.frontends.cpp.source import CppSource
from verify.frontends.rules.judge import Judge
from verify.prove.problem import Limits
from verify.run.loader import RuleFile, load

HEAD = """#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/CommonFolders.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
using namespace mlir;
"""
_folder = tempfile.TemporaryDirectory()


def pattern(name, op, body):
    """In its body, the op is `op`."""
    return (
        f"struct {name} : OpRewritePattern<{op}> {{\n"
        f"  LogicalResult matchAndRewrite({op} op, PatternRewriter &rewriter) const override {{\n{body}\n  }}\n}};\n"
    )


def fold(op, body):
    return f"OpFoldResult {op}::fold(FoldAdaptor adaptor) {{\n{body}\n}}\n"


def loaded_from(path, includes=()):
    return load(RuleFile(path, str(path), cpp=CppSource(str(path), includes, compiler_22(), Files())))


@cache
def loaded(text):
    path = Path(tempfile.mkdtemp(dir=_folder.name), "own.cpp")
    path.write_bytes((HEAD + text).encode())
    return loaded_from(path)


def result_in(own, name=""):
    assert not own.errors, own.errors[0].reason
    [(rule, info)] = [pair for pair in zip(own.rules, own.infos, strict=True) if pair[0].name.startswith(name)]
    return next(Judge(rule, info, Limits(max_rank=2)).results())


def judged_cpp(text, name=""):
    return result_in(loaded(text), name)


def line_of(text, part):
    """Where `part` stands once `text` is in a file."""
    return (HEAD + text).partition(part)[0].count("\n") + 1


def git(folder, *arguments):
    command = [tool("git"), "-c", "user.name=test", "-c", "user.email=", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def write_tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
