"""Prints each module that a Python source needs from outside the standard library.

The arguments are the source, and then the folders in which the user's own modules stand. A line is the module's name,
a tab, and its place if it is in one of those folders.
"""

import ast
import importlib.util
import os
import sys
import sysconfig
from importlib.machinery import PathFinder
from typing import Iterator, List, Optional

# A handler of one of these lets the program go on without the module.
CATCHERS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


def catches_missing_module(handler: ast.ExceptHandler) -> bool:
    if handler.type is None:
        return True
    return any(getattr(node, "id", None) in CATCHERS for node in ast.walk(handler.type))


def imported(node: ast.AST) -> Iterator[str]:
    """The modules that some run of the code cannot do without."""
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield node.module or node.names[0].name
    elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
        if getattr(node.func, "id", getattr(node.func, "attr", None)) in ("__import__", "import_module"):
            yield str(node.args[0].value)
    elif isinstance(node, ast.Try) and any(map(catches_missing_module, node.handlers)):
        # An import deeper in the body is no attempt at an optional module, as when `try` wraps the whole program.
        children = [child for child in children if not (child in node.body and is_import(child))]
    for child in children:
        yield from imported(child)


def is_import(node: ast.AST) -> bool:
    return isinstance(node, (ast.Import, ast.ImportFrom))


def is_standard(name: str) -> bool:
    if hasattr(sys, "stdlib_module_names"):
        return name in sys.stdlib_module_names
    spec = importlib.util.find_spec(name)
    origin = (spec and spec.origin) or ""
    return origin in ("built-in", "frozen") or origin.startswith(sysconfig.get_path("stdlib")) and "-packages" not in origin


def own_place(name: str, folders: List[str]) -> Optional[str]:
    spec = PathFinder.find_spec(name, folders)
    if spec is None or name in sys.builtin_module_names:
        return None
    if spec.submodule_search_locations is None:
        return spec.origin
    # A folder with no `__init__.py` gives way to any other module of its name.
    if spec.origin is None and importlib.util.find_spec(name) is not None:
        return None
    return os.path.join(next(folder for folder in folders if os.path.isdir(os.path.join(folder, name))), name)


def main(source: str, *folders: str) -> None:
    with open(source, "rb") as file:
        tree = ast.parse(file.read())
    # A long chain of operators nests as deep as it is long.
    sys.setrecursionlimit(100_000)
    for name in sorted({module.split(".")[0] for module in imported(tree)} - {"", "__main__"}):
        place = own_place(name, list(folders))
        if place != source and (place or not is_standard(name)):
            print(name, place or "", sep="\t")


main(*sys.argv[1:])
