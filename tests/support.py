"""What several test files need: real tools, the command line, and rules from text."""

import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
from functools import cache
from pathlib import Path

import pytest

from verify.frontends.rules.judge import Judge
from verify.run.loader import RuleFile, load
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Role, favourites
from verify.toolchain.compiler import Compiler

ROOT = Path(__file__).parents[1]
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


def judged(text, name="", **options):
    """The results, computed as they are asked for, of the rule in `text` whose name ends with `name`."""
    with tempfile.TemporaryDirectory() as folder:
        loaded = load(RuleFile(write_rules(Path(folder) / "rule.py", text), "rule.py"))
    assert not loaded.errors, loaded.errors[0].reason
    [(rule, info)] = [pair for pair in zip(loaded.rules, loaded.infos, strict=True) if pair[0].name.endswith(name)]
    return Judge(rule, info, **options).results()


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


class RandomModel(Model):
    """Small values that often coincide, so that verifiers see valid and nearly valid ops."""

    def value(self, symbol, args):
        if (symbol.name, args) in self.values:
            return self.values[symbol.name, args]
        rng = random.Random(f"{self.values['seed', ()]} {symbol.name} {args}")
        options = {
            Role.UNUSUAL: [1],
            Role.ODDITY: [1],
            Role.FLAG: [0, 0, 1],
            Role.CHOICE: [0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 3, 4],
            Role.RANK: [0, 1, 1, 1, 2],
            Role.WIDTH: [8] * 12 + [0, 1, 16, 32, 64],
            Role.SIZE: [0, 1, 1, 2, 2, 2, 2, 4],
            Role.NUMBER: [-1, 0, 0, 0, 1, 1, 2, 2],
        }.get(symbol.role, [-1, 0, 1, 2, 2, 3])
        # One seed in five aims at scalars of index and integer types, which the other odds make rare.
        scalar = self.values["seed", ()] % 5 == 0
        if symbol.name.startswith("container"):
            options = [0] if scalar else [0, 1, 1, 1, 1, 1, 1, 2, 3]
        elif symbol.name.startswith(("family", "encoding")):
            options = [0, 1] if scalar and symbol.name.startswith("family") else [0] * 30 + [1, 1, 2, 3, 4, 5, 6, 7]
        elif scalar and symbol.role in (Role.WIDTH, Role.RANK):
            options = [8, 64] if symbol.role is Role.WIDTH else [0]
        return rng.choice([option for option in options if symbol.low <= option <= symbol.high] or favourites(symbol))
