"""What a rule's results depend on, as far as its Python file tells."""

from __future__ import annotations

import ast
import sys
from collections import Counter
from collections.abc import Iterator
from importlib.machinery import PathFinder
from itertools import accumulate
from pathlib import Path

from attrs import define, field

from verify.run.cache.layouts import Places, statement_place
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
_REACH_OUTSIDE = (
    *("__builtins__", "__file__", "__import__", "__loader__", "__spec__"),
    *("eval", "exec", "globals", "hash", "locals", "open", "vars"),
)
_STANDARD_LIBRARY = Path(ast.__file__).parent
_STANDARD, _BESIDE = "standard", "beside"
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


def origin_of(name: str, folder: Path) -> str | None:
    """Where a rule file in `folder` gets that module today: `_STANDARD`, `_BESIDE`, or None for anywhere else."""
    usual = (finder.find_spec(name, None) for finder in sys.meta_path)
    spec = next(filter(None, usual), None) or PathFinder.find_spec(name, [str(folder)])
    if spec is None or spec.origin is None:
        return None
    if name in _PURE_MODULES and (not spec.has_location or Path(spec.origin).is_relative_to(_STANDARD_LIBRARY)):
        return _STANDARD
    return _BESIDE if Path(spec.origin).resolve() == (folder / f"{name}.py").resolve() else None


@define
class Imported:
    """What a rule file imports, however indirectly."""

    folder: Path
    origins: dict[str, str] = field(factory=dict)
    helpers: dict[str, str] = field(factory=dict)
    """The digest of each module in the folder, by the name of its file."""

    def follow(self, tree: ast.AST) -> Imported:
        for name in _imported(tree):
            package, path = name.partition(".")[0], self.folder / f"{name}.py"
            if name == "verify.api" or name in self.origins:
                continue
            origin = origin_of(package, self.folder) if package else None
            if origin is None or (origin == _BESIDE and name != package):
                raise Opaque
            self.origins[package] = origin
            if origin == _BESIDE:
                self.helpers[path.name] = digest(data := path.read_bytes())
                self.follow(ast.parse(data))
        return self


def _rebinds_a_decorator(node: ast.AST) -> bool:
    """Another `fold` than the API's may hand one rule's function to another rule."""
    if isinstance(node, ast.ImportFrom | ast.Import):
        is_api = getattr(node, "module", None) == "verify.api"
        names = (each.asname or each.name for each in node.names if each.asname or not is_api)
        return any(name in (*_DECORATORS, "*") for name in names)
    if isinstance(node, ast.Name):
        return node.id in _DECORATORS and not isinstance(node.ctx, ast.Load)
    return isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in _DECORATORS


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


def rule_keys(tree: ast.Module, lines: list[int], helpers: dict[str, str]) -> list[tuple[str, Places]]:
    """For the rule defined at each of `lines`. Editing another rule, a comment or the layout leaves it as it is.

    Each comes with the places of the statements that it covers.
    """
    uses = Counter(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
    is_custom = any(map(_rebinds_a_decorator, ast.walk(tree)))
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
    keys, laid_out = [], {each: statement_place(each) for each in tree.body}
    for line in lines:
        # The rules that a loop or a function makes are told apart by their order.
        seen[own.get(line)] += 1
        covered = tuple(place for each, place in laid_out.items() if each not in apart or place[0] == line)
        keys.append((digest(shared, own.get(line), seen[own.get(line)]), covered))
    return keys
