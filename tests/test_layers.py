"""Each package imports only from those below it."""

import ast
import sys
from importlib.util import resolve_name

import pytest
from support import ROOT

LAYERS = [
    "__main__",
    "cli",
    "report",
    "run",
    "readers",
    "toolchain",
    "prove",
    "api",
    "rewrite",
    "dialects",
    "ir",
    "smt",
]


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
    folder, layer, *_ = path.removesuffix(".py").split("/")
    if folder == "encodings":
        if top.startswith("_") and (ROOT / path).with_name(f"{top}.py").is_file():
            return True
        return (top, part) == ("verify", "api") or top in sys.stdlib_module_names
    if top == "verify":
        return layer in LAYERS and part in LAYERS[LAYERS.index(layer) :]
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
        ("verify/ir/x.py", "def f():\n  from verify.prove import judge"),
        ("verify/ir/x.py", "if TYPE_CHECKING:\n  import verify.dialects.arith"),
        ("verify/run/x.py", "from ..report import text"),
        ("verify/run/x.py", "import_module('verify.cli.main')"),
        ("verify/rewrite/x.py", "from verify import api"),
        ("verify/new/x.py", "import verify.smt"),
        ("verify/prove/x.py", "from z3 import Solver"),
        ("encodings/arith/x.py", "from verify.ir import types"),
        ("encodings/arith/x.py", "import attrs"),
        ("encodings/arith/x.py", "import _no_such_helper"),
    ],
)
def test_a_wrong_import_is_seen(path, text):
    assert len(violations(path, text)) == 1
