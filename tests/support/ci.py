"""Small inputs that give each kind of result."""

from support import write_rules
from verify import api  # noqa: F401
from verify.cli import ci_files, validating  # noqa: F401
from verify.dialects import registry
from verify.run.functions import opt, tv  # noqa: F401

# Once here, and not in each command that a test forks.
registry()

RULES = """
@fold("arith.andi")
def good(op):
    return op.lhs if guard("same", op.lhs == op.rhs) else None

@fold("arith.andi")
def wrong(op):
    return op.lhs

@pattern("arith.andi")
def foreign(op, rewriter):
    return op.lhs if op.result.has_one_use else None
"""
KEPT = "func.func @{}(%x: i8) -> i8 {{\n  return %x : i8\n}}\n"
CHANGED = "func.func @{}(%x: i8) -> i8 {{\n  %0 = arith.addi %x, %x : i8\n  return %0 : i8\n}}\n"


def write_rule_files(folder, name="rules.py"):
    (folder / "broken.py").write_text("def (")
    return write_rules(folder / name, RULES), folder / "broken.py"


def write_pair(folder, kept, changed):
    """Each function in `changed` is miscompiled."""
    for file, form in (("src.mlir", KEPT), ("tgt.mlir", CHANGED)):
        (folder / file).write_text("".join([*map(KEPT.format, kept), *map(form.format, changed)]))
    return "src.mlir", "tgt.mlir"
