"""What several test files need: real tools, the command line, and rules from text."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
from functools import cache
from pathlib import Path

import pytest

from verify.base.needs import Need
from verify.frontends.rules.judge import Judge
from verify.prove.problem import Limits
from verify.run.loader import RuleFile, load
from verify.toolchain.compiler import Compiler

ROOT = Path(__file__).parents[2]
PRELUDE = "from verify.api import *\n"

# More compilers, such as conda-forge's 20 and 21, can be named in the environment.
COMPILERS = ["mlir-opt-19", "mlir-opt-22", "iree-opt", *filter(None, os.getenv("EXTRA_MLIR_OPTS", "").split(":"))]


def tool(name):
    path = shutil.which(name, path=str(Path(sys.executable).parent)) or shutil.which(name)
    if path is None:
        (pytest.fail if os.getenv("CI") else pytest.skip)(f"{name} is not installed")
    return path


@cache
def compiler_for(name):
    return Compiler(tool(name))


def verify(*args, cwd=None, env=None):
    command = [sys.executable, "-m", "verify", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=os.environ | (env or {}), check=False)


def verify_json(*args, **options):
    done = verify(*args, "--json", **options)
    assert "Traceback" not in done.stderr
    return done.returncode, json.loads(done.stdout)["results"]


def write_rules(path, text):
    path.write_text(PRELUDE + textwrap.dedent(text), encoding="utf-8")
    return path


def judged(text, name="", max_rank=None, assume_no=(), **options):
    """The results, computed as they are asked for, of the rule in `text` whose name ends with `name`."""
    with tempfile.TemporaryDirectory() as folder:
        loaded = load(RuleFile(write_rules(Path(folder) / "rule.py", text), "rule.py"))
    assert not loaded.errors, loaded.errors[0].reason
    [(rule, info)] = [pair for pair in zip(loaded.rules, loaded.infos, strict=True) if pair[0].name.endswith(name)]
    return Judge(rule, info, Limits(max_rank, frozenset(map(Need, assume_no))), **options).results()


def first(text, name="", **options):
    return next(judged(text, name, **options))


def mutated(file, old, new):
    text = (ROOT / "encodings" / file).read_text(encoding="utf-8")
    assert old in text
    return f"import sys; sys.path.append({str((ROOT / 'encodings' / file).parent)!r})\n" + text.replace(old, new)


def passes_lit(text, compiler):
    """Runs an exported test's pipeline with the real FileCheck, as lit would."""
    first_line = text.partition("\n")[0]
    assert first_line.startswith("// RUN: mlir-opt %s ")
    assert first_line.endswith("| mlir-opt | FileCheck %s")
    flags = shlex.split(first_line.removeprefix("// RUN: mlir-opt %s ").partition("|")[0])
    transformed = compiler.run(text, flags)
    reparsed = compiler.run(transformed.output)
    with tempfile.NamedTemporaryFile("w", suffix=".mlir", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        checked = subprocess.run(
            [tool("FileCheck-22"), file.name], input=reparsed.output, capture_output=True, text=True, check=False
        )
    assert checked.returncode in (0, 1) or not reparsed.output, checked.stderr
    return transformed.succeeded and reparsed.succeeded and checked.returncode == 0
