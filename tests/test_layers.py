"""Each package imports only from those before it, and no files import each other in a circle."""

import ast
import sys
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest
from support import ROOT

LAYERS = """
    smt.terms smt.theories smt.solvers base ir semantics symbolic model asm definition toolchain
    ods cpp.source cpp.values cpp.api cpp.library cpp.language cpp dialects generate prove explain
    frontends.python frontends.natives frontends.rules frontends.cpp frontends.drr frontends.pdl frontends.pattern_files
    frontends.functions frontends.lit api suggest reproduce run.files run.cache run report hunt cli __main__
""".split()  # noqa: SIM905
"""Each imports only from itself and from those before it."""

DIALECTS = "ub arith complex math index func scf cf tensor memref affine vector bufferization linalg tosa".split()  # noqa: SIM905
"""The same, among the subpackages of `dialects`. Its own files come before them all."""


def rank(module):
    parts = module.split(".")[1:]
    layer = next((name for name in (".".join(parts[:2]), *parts[:1]) if name in LAYERS), None)
    if layer is None:
        return None
    is_dialect = layer == "dialects" and parts[1:] and (ROOT / "verify" / "dialects" / parts[1]).is_dir()
    return LAYERS.index(layer), DIALECTS.index(parts[1]) if is_dialect else -1


def imports(path, text):
    """Each line that imports, wherever it stands, with the dotted name of what it imports."""
    package = ".".join(path.split("/")[:-1])
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Import(names):
                yield from ((node.lineno, each.name) for each in names)
            case ast.ImportFrom(module, names, level):
                base = resolve_name("." * level + (module or ""), package)
                yield from ((node.lineno, f"{base}.{each.name}") for each in names)
            case ast.Call(
                ast.Name("import_module" | "__import__") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(name)), *_],
            ):
                yield node.lineno, resolve_name(name, package)


def is_allowed(path, name):
    top, part, *_ = [*name.split("."), ""]
    folder, layer, *_ = (own := path.removesuffix(".py").replace("/", ".")).split(".")
    if folder == "encodings":
        if top.startswith("_") and (ROOT / path).with_name(f"{top}.py").is_file():
            return True
        return (top, part) == ("verify", "api") or top in sys.stdlib_module_names
    if top == "verify":
        return None not in (rank(own), rank(name)) and rank(name) <= rank(own)
    return top != "z3" or layer == "smt"


def violations(path, text):
    return [f"{path}:{line}: {name}" for line, name in imports(path, text) if not is_allowed(path, name)]


@pytest.mark.parametrize("folder", ["verify", "encodings"])
def test_imports_follow_the_layers(folder):
    texts = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in (ROOT / folder).rglob("*.py")}
    assert len(texts) > 50
    assert [each for path, text in sorted(texts.items()) for each in violations(path, text)] == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("verify/ir/x.py", "def f():\n  from verify.prove import search"),
        ("verify/ir/x.py", "if TYPE_CHECKING:\n  import verify.dialects.arith"),
        ("verify/run/x.py", "from ..report import text"),
        ("verify/run/x.py", "import_module('verify.cli.main')"),
        ("verify/frontends/rules/x.py", "from verify import api"),
        ("verify/frontends/rules/x.py", "from verify.frontends.drr import reader"),
        ("verify/smt/terms/x.py", "from verify.smt.solvers.solver import Solver"),
        ("verify/dialects/arith/x.py", "from verify.dialects.tensor.pad import PadOp"),
        ("verify/new/x.py", "import verify.smt.terms"),
        ("verify/prove/x.py", "from z3 import Solver"),
        ("encodings/arith/x.py", "from verify.ir import types"),
        ("encodings/arith/x.py", "import attrs"),
        ("encodings/arith/x.py", "import _no_such_helper"),
    ],
)
def test_a_wrong_import_is_seen(path, text):
    assert len(violations(path, text)) == 1


def circle_among(texts):
    """Some files that import each other, if any do. An import that is only for types, or inside a function, counts."""
    modules = {path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path for path in texts}

    def imported(path):
        names = (name for _, name in imports(path, texts[path]))
        return {
            modules[each]
            for name in names
            for each in [name if name in modules else name.rpartition(".")[0]]
            if each in modules
        }

    try:
        TopologicalSorter({path: imported(path) - {path} for path in texts}).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def test_no_files_import_each_other():
    paths = (ROOT / "verify").rglob("*.py")
    assert circle_among({path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in paths}) == []


@pytest.mark.parametrize(
    "back",
    ["from verify.ir.a import A", "if TYPE_CHECKING:\n  from . import a", "def f():\n  import verify.ir.a"],
)
def test_a_circle_is_seen(back):
    texts = {"verify/ir/a.py": "from verify.ir import b", "verify/ir/b.py": "from .c import C", "verify/ir/c.py": back}
    assert set(circle_among(texts)) == set(texts)
    assert circle_among(texts | {"verify/ir/c.py": ""}) == []
