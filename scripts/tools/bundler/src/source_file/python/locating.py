"""Asks Python where each module is, on the paths that the program has been seen to use."""

from __future__ import annotations

import ast
import glob
import importlib
import os
import sys
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from typing import Iterator, NamedTuple

from watch import is_in_site_folder


class Distribution(NamedTuple):
    """What an installed package says of itself."""

    notice: str
    is_pure: bool


class Locator:
    def __init__(self, search_path: list[str], log: str) -> None:
        """`search_path` is the script's at its start, and `log` the file that `watch` has written, if it has."""
        # For each package, the folders in which its modules were looked for, the latest first. "" is for `sys.path`.
        self.folders: dict[str, list[str]] = {"": search_path}
        # The same for each module, and the modules that each file asked for.
        self.searched: dict[str, list[str]] = {}
        self.asked_by: dict[str, set[str]] = {}
        self.specs: dict[str, ModuleSpec | None] = {}
        for line in read(log).splitlines():
            name, importer, folders = ast.literal_eval(line)
            parent = name.rpartition(".")[0]
            self.folders[parent] = list(dict.fromkeys(folders + self.folders.get(parent, [])))
            self.searched[name] = folders
            self.asked_by.setdefault(importer, set()).add(name)

    def find(self, name: str) -> ModuleSpec | None:
        if name not in self.specs:
            self.specs[name] = self.find_submodule(name) if "." in name else self.find_top(name)
        return self.specs[name]

    def find_top(self, name: str) -> ModuleSpec | None:
        with search_path(self.searched.get(name, []) + self.folders[""]):
            specs = (finder.find_spec(name, None) for finder in sys.meta_path)
            return settled(next(filter(None, specs), None))

    def find_submodule(self, name: str) -> ModuleSpec | None:
        parent_name, _, tail = name.rpartition(".")
        parent = self.find(parent_name)
        if parent is None or parent.submodule_search_locations is None:
            return None
        folders = self.searched.get(name, []) + self.folders.get(parent_name, []) + parent.submodule_search_locations
        # By its full name, it would need its parents to be imported.
        spec = PathFinder.find_spec(tail, folders)
        if spec is None and "__path__" in (source_of(parent) or ""):
            spec = PathFinder.find_spec(tail, self.extended_path(parent_name))
        return settled(spec)

    def extended_path(self, package: str) -> list[str]:
        """Imports a package, to learn what it adds to its `__path__`."""
        with search_path(self.folders[""]):
            try:
                return list(importlib.import_module(package).__path__)
            except (Exception, SystemExit):
                return []


@contextmanager
def search_path(folders: list[str]) -> Iterator[None]:
    own = sys.path
    sys.path = list(folders)
    try:
        yield
    finally:
        sys.path = own


def settled(spec: ModuleSpec | None) -> ModuleSpec | None:
    """The folders of a namespace package would follow `sys.path`."""
    if spec is not None and spec.submodule_search_locations is not None:
        spec.submodule_search_locations = list(spec.submodule_search_locations)
    return spec


def source_of(spec: ModuleSpec) -> str | None:
    """`None` if it is not Python's source. A namespace package has an empty one."""
    if not spec.has_location:
        return ""
    get_source = getattr(spec.loader, "get_source", None)
    return get_source(spec.name) if get_source else None


def folder_above(spec: ModuleSpec) -> str:
    """The folder of the search path in which a top-level module was found."""
    return os.path.dirname((spec.submodule_search_locations or [spec.origin or ""])[0])


def distribution_of(spec: ModuleSpec) -> Distribution | None:
    """`None` if that top-level module is the user's own."""
    folder = folder_above(spec)
    is_installed = is_in_site_folder(folder)
    for info in glob.glob(os.path.join(glob.escape(folder), "*-info" if is_installed else "*.dist-info")):
        files = [line.partition(",")[0] for line in read(os.path.join(info, "RECORD")).splitlines()]
        files += read(os.path.join(info, "top_level.txt")).split()
        if any(file.partition("/")[0].partition(".")[0] == spec.name for file in files):
            metadata = read(os.path.join(info, "METADATA")) or read(os.path.join(info, "PKG-INFO"))
            return Distribution(notice(metadata), not any(file.endswith(".so") for file in files))
    return Distribution(f"{spec.name}, of unknown version and licence", True) if is_installed else None


def notice(metadata: str) -> str:
    """A package's name, version and licence."""
    fields: dict[str, str] = {}
    for line in metadata.partition("\n\n")[0].splitlines():
        key, _, value = line.replace("Classifier: License ::", "Classified: ").partition(": ")
        if value not in ("", "UNKNOWN"):
            fields[key] = value.rpartition("::")[2].strip()
    licence = fields.get("License-Expression") or fields.get("Classified") or fields.get("License", "unknown")
    return f"{fields.get('Name')} {fields.get('Version')}, licence: {licence}"


def read(path: str) -> str:
    """Empty if there is no such file."""
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()
