"""Recipes, for the ops whose verifiers ask more than their schemas say."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from verify.generate.programs.builder import Builder

Recipe = Callable[[Builder, str], object]
"""It is given the name of an op, and builds any valid instance. It knows of no rewrite."""

R = TypeVar("R", bound=Recipe)

RECIPES: dict[str, Recipe] = {}
NEVER_ALONE: set[str] = set()
"""Ops that only the recipe of another builds, or that have no place in a small function."""


def recipe(dialect: str, names: str) -> Callable[[R], R]:
    def register(function: R) -> R:
        RECIPES.update({f"{dialect}.{name}": function for name in names.split()})
        return function

    return register


def never_alone(dialect: str, names: str) -> None:
    NEVER_ALONE.update(f"{dialect}.{name}" for name in names.split())
