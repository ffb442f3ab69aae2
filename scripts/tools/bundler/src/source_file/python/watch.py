"""A hook that stands between a program and Python's finders of modules.

For the solution, it writes down where each module was looked for. For the joined file, it hides every module that
the judge would lack. The file `allowed` beside it says which those are not, and is there only in the second case.
"""

from __future__ import annotations

import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any, Sequence

FOLDER = os.path.dirname(__file__)
# An older PyPy keeps a part of its library in `lib_pypy`.
STANDARD_FOLDERS = (os.path.dirname(os.__file__) + os.sep, os.path.join(sys.base_prefix, "lib_pypy"))


def is_in_site_folder(path: str) -> bool:
    return "/site-packages/" in path + "/" or "/dist-packages/" in path + "/"


def is_standard(spec: ModuleSpec) -> bool:
    if spec.origin is None or not spec.has_location:
        is_namespace = spec.submodule_search_locations is not None and spec.origin in (None, "namespace")
        return not is_namespace
    return spec.origin.startswith(STANDARD_FOLDERS) and not is_in_site_folder(spec.origin)


def importer() -> str:
    """The file whose code asks for a module."""
    frame: Any = sys._getframe()
    while frame is not None:
        file: str = frame.f_code.co_filename
        if file not in (__file__, "<string>") and "importlib" not in file:
            return file
        frame = frame.f_back
    return ""


def record(name: str, path: Sequence[str] | None) -> None:
    """Appends a line at once, as the program may be killed. Any other encoding would import its codec."""
    folders = [os.path.abspath(folder) for folder in (sys.path if path is None else path) if isinstance(folder, str)]
    with open(os.path.join(FOLDER, "log"), "ab") as log:
        log.write(repr((name, importer(), folders)).encode() + b"\n")


class Recorder:
    def find_spec(self, name: str, path: Sequence[str] | None = None, target: Any = None) -> None:
        record(name, path)


class Guard:
    """Takes the place of one finder."""

    def __init__(self, finder: Any, allowed: Sequence[str]) -> None:
        self.finder = finder
        self.allowed = allowed
        self.script = sys.argv[0]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.finder, name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = self.finder.find_spec(name, path, target)
        if spec is None or is_standard(spec) or name.partition(".")[0] in self.allowed:
            return spec
        # A package that the judge has comes with all that it needs. A joined module's file has a relative name.
        file = importer()
        return spec if file != self.script and file.startswith(("/", "<")) else None


def watch() -> None:
    if not os.path.exists(os.path.join(FOLDER, "allowed")):
        sys.meta_path.insert(0, Recorder())
        atexit.register(record, "", None)
        return
    with open(os.path.join(FOLDER, "allowed"), "rb") as file:
        folders_by_module = eval(file.read())
    # This machine may have one of the judge's modules only among the user's own.
    sys.path += [folder for folder in folders_by_module.values() if folder]
    sys.meta_path[:] = [Guard(finder, list(folders_by_module)) for finder in sys.meta_path]


if __name__ == "hook":
    watch()
