"""Follows the imports of a solution, and decides which modules go into its file."""

from __future__ import annotations

import ast
import sys
from importlib.machinery import ModuleSpec
from typing import NamedTuple

from imports import Import, Scan
from locating import Distribution, Locator, distribution_of, folder_above, source_of
from watch import is_standard

# The standard modules of some other Python than this one.
STANDARD_ELSEWHERE = {"__main__", "__pypy__", "pypyjit", "msvcrt", *getattr(sys, "stdlib_module_names", ())}


class Module(NamedTuple):
    text: str
    is_package: bool
    scan: Scan


class Refusal(Exception):
    """A line for the user."""


class StaysOut(Exception):
    """The name of an installed package that cannot go into the file."""


class Rules(NamedTuple):
    # The modules that the judge has, and those that Python has loaded before any script starts.
    supplied: set[str]
    preloaded: set[str]
    # The optional imports without which the program fails.
    needed: set[str]
    # The installed packages that stay imports, and the most text that any other may have.
    excluded: set[str]
    most_text: int


class Gathering:
    def __init__(self, script: str, tree: ast.Module, locator: Locator, rules: Rules) -> None:
        self.locator = locator
        self.rules = rules
        self.modules: dict[str, Module] = {}
        self.distributions: dict[str, Distribution | None] = {}
        # Each top-level module that stays an import, and the folder where this machine has it, if it has.
        self.outside: dict[str, str] = {}
        self.standard: set[str] = set()
        self.missing: set[str] = set()
        self.optional: set[str] = set()
        self.scans = [Scan(tree, "__main__", "")]
        self.pending = self.imports_of(self.scans[0], script)
        while self.pending:
            self.follow(self.pending.pop())

    def imports_of(self, scan: Scan, file: str) -> list[Import]:
        """Those that its text shows, and any other that a run has made."""
        shown = {prefix for one in scan.imports for prefix in prefixes(one.name)}
        made = [Import(name, may_be_absent=True) for name in self.locator.asked_by.get(file, set()) - shown]
        # A part of the same package is no debugging aid.
        own_package = scan.package.partition(".")[0]
        return made + [
            Import(one.name, may_be_absent=True) if one.is_optional and prefixes(one.name)[0] == own_package else one
            for one in scan.imports
        ]

    def follow(self, one: Import) -> None:
        top = prefixes(one.name)[0]
        spec = self.locator.find(top) if top else None
        if not top or top in self.rules.preloaded or (is_standard(spec) if spec else top in STANDARD_ELSEWHERE):
            if not one.is_optional:
                self.standard.add(top)
        elif top in self.rules.supplied:
            self.outside[top] = folder_above(spec) if spec else ""
        elif one.is_optional and one.name not in self.rules.needed:
            if self.locator.find(one.name) is not None:
                self.optional.add(one.name)
        elif spec is not None and top in self.rules.excluded:
            self.outside[top] = folder_above(spec)
        else:
            self.add_with_parents(one)

    def add_with_parents(self, one: Import) -> None:
        package, _, tail = one.name.rpartition(".")
        for name in prefixes(package if tail == "*" else one.name):
            spec = self.locator.find(name)
            if spec is None:
                if not one.may_be_absent:
                    self.missing.add(name)
                return
            if name not in self.modules:
                self.add(name, spec)
        if tail == "*":
            self.pending += [one._replace(name=f"{package}.{name}") for name in self.modules[package].scan.exported]

    def add(self, name: str, spec: ModuleSpec) -> None:
        top = prefixes(name)[0]
        if name == top:
            self.distributions[top] = distribution_of(spec)
        distribution = self.distributions[top]
        try:
            text = source_of(spec)
            tree = ast.parse(text or "")
        except (SyntaxError, ValueError, ImportError) as error:
            raise StaysOut(top) if distribution else Refusal(f"{spec.origin} cannot be read: {error}")
        if distribution and (text is None or not distribution.is_pure or self.size_of(top) > self.rules.most_text):
            raise StaysOut(top)
        if text is None:
            raise Refusal(f"{spec.origin} is not Python's source, so it cannot go into the file")

        is_package = spec.submodule_search_locations is not None
        scan = Scan(tree, name, name if is_package else name.rpartition(".")[0])
        self.modules[name] = Module(text, is_package, scan)
        self.scans.append(scan)
        self.pending += self.imports_of(scan, spec.origin or "no file")

    def size_of(self, top: str) -> int:
        return sum(len(module.text) for name, module in self.modules.items() if prefixes(name)[0] == top)

    def runs_wanted(self) -> int:
        """0 if the texts tell all, 1 if a run must show the search path, and 2 if any case may show more."""
        if self.missing or any(scan.has_computed_import for scan in self.scans):
            return 2
        return int(any(scan.may_change_path for scan in self.scans))


def prefixes(name: str) -> list[str]:
    """`a`, `a.b` and `a.b.c`, for the last."""
    parts = name.split(".")
    return [".".join(parts[: count + 1]) for count in range(len(parts))]
