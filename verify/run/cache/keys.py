"""What a rule's results depend on, as far as its Python file tells."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

from verify.run.cache.store import digest

_PURE_MODULES = (
    "__future__",
    "collections",
    "dataclasses",
    "enum",
    "functools",
    "itertools",
    "math",
    "operator",
    "typing",
)
_REACH_OUTSIDE = ("__builtins__", "__file__", "__import__", "eval", "exec", "globals", "locals", "open", "vars")
_DECORATORS = ("fold", "pattern", "verifier")


class Opaque(Exception):
    """The file may depend on anything, so nothing about it is kept."""


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")
        elif isinstance(node, ast.Name) and node.id in _REACH_OUTSIDE:
            raise Opaque


def helpers_of(tree: ast.AST, folder: Path, found: dict[str, str]) -> dict[str, str]:
    """Adds to `found` the digest of each module in `folder` that `tree` imports, however indirectly."""
    for name in _imported(tree):
        path = folder / f"{name}.py"
        if name == "verify.api" or name.partition(".")[0] in _PURE_MODULES or path.name in found:
            continue
        if not name.isidentifier() or not path.is_file() or (folder / name).exists() or _is_installed(name, path):
            raise Opaque
        found[path.name] = digest(data := path.read_bytes())
        helpers_of(ast.parse(data), folder, found)
    return found


def _is_installed(name: str, path: Path) -> bool:
    spec = find_spec(name)
    return spec is not None and Path(spec.origin or "").resolve() != path.resolve()


def _only_defines_a_rule(statement: ast.stmt, uses: Counter[str]) -> bool:
    """Then no other rule can tell whether it is there."""
    if not isinstance(statement, ast.FunctionDef) or uses[statement.name] or len(statement.decorator_list) != 1:
        return False
    [decorator] = statement.decorator_list
    runs_code = (ast.Call, ast.NamedExpr)
    return (
        isinstance(decorator, ast.Call)
        and ast.unparse(decorator.func) in _DECORATORS
        and not any(
            isinstance(node, runs_code) and node is not decorator and not _is_plain(node)
            for node in ast.walk(decorator)
        )
        and not any(isinstance(node, runs_code) for node in ast.walk(statement.args))
    )


def _is_plain(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("since", "up_to")


def rule_keys(tree: ast.Module, lines: list[int], helpers: dict[str, str]) -> list[str]:
    """For the rule defined at each of `lines`. Editing another rule, a comment or the layout leaves it as it is."""
    uses = Counter(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
    is_custom = any(isinstance(node, ast.FunctionDef) and node.name in _DECORATORS for node in ast.walk(tree))
    apart = [each for each in tree.body if _only_defines_a_rule(each, uses) and not is_custom]
    shared = digest([ast.dump(each) for each in tree.body if each not in apart], helpers)
    # A rule's decorator and defaults read what the statements before it have set.
    places = accumulate(each not in apart for each in tree.body)
    own = {
        each.decorator_list[0].lineno: f"{place} {ast.dump(each)}"
        for place, each in zip(places, tree.body, strict=True)
        if each in apart and isinstance(each, ast.FunctionDef)
    }
    seen: Counter[str | None] = Counter()
    keys = []
    for line in lines:
        # The rules that a loop or a function makes are told apart by their order.
        seen[own.get(line)] += 1
        keys.append(digest(shared, own.get(line), seen[own.get(line)]))
    return keys
