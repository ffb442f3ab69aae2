"""What one text imports, on any branch that some run of Python 3 could take."""

from __future__ import annotations

import ast
from collections import namedtuple
from types import SimpleNamespace
from typing import Iterator, NamedTuple

# A handler of one of these lets the program go on without a module.
CATCHERS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
IMPORTING_FUNCTIONS = {"__import__", "import_module"}
Version = namedtuple("Version", "major minor micro")


class Import(NamedTuple):
    name: str
    # It stands directly in a `try` that catches its absence.
    is_optional: bool = False
    # It may as well be a name in a module, or it is only a fallback for another import.
    may_be_absent: bool = False


class Scan:
    def __init__(self, tree: ast.Module, module: str, package: str) -> None:
        """`module` is the text's `__name__`, and `package` is where its relative imports start."""
        self.module = module
        self.package = package
        # Only a run can tell what a call such as `__import__(name)` imports.
        self.has_computed_import = False
        self.may_change_path = False
        # What `__all__` lists, which may be the modules of a package.
        self.exported: list[str] = []
        self.imports = list(self.walk(tree, Import("")))

    def walk(self, node: ast.AST, kind: Import) -> Iterator[Import]:
        """Each import under the `node`, as one of that `kind`."""
        self.notice(node)
        if isinstance(node, ast.Import):
            yield from (kind._replace(name=alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = self.absolute(node.module or "", node.level)
            yield kind._replace(name=source)
            yield from (kind._replace(name=f"{source}.{alias.name}", may_be_absent=True) for alias in node.names)
        elif isinstance(node, ast.Call) and name_of(node.func) in IMPORTING_FUNCTIONS:
            name = getattr(node.args[0], "value", None) if len(node.args) == 1 else None
            if isinstance(name, str):
                yield kind._replace(name=name)
            else:
                self.has_computed_import = True

        for child in self.live_children(node):
            own_kind = kind
            if isinstance(node, ast.Try) and any(map(catches_missing_module, node.handlers)):
                # An import deeper in the body is no attempt at an optional module, as when `try` wraps everything.
                if isinstance(child, (ast.Import, ast.ImportFrom)) and child in node.body:
                    own_kind = kind._replace(is_optional=True)
                elif isinstance(child, ast.ExceptHandler):
                    own_kind = kind._replace(may_be_absent=True)
            yield from self.walk(child, own_kind)

    def notice(self, node: ast.AST) -> None:
        name = name_of(node)
        is_sys_path = (
            name == "path" and not isinstance(node, ast.Name) and name_of(getattr(node, "value", node)) != "os"
        )
        if is_sys_path or name in ("__path__", "addsitedir"):
            self.may_change_path = True
        if isinstance(node, ast.Assign) and name_of(node.targets[0]) == "__all__":
            self.exported = [str(item.value) for item in ast.walk(node.value) if isinstance(item, ast.Constant)]

    def live_children(self, node: ast.AST) -> list[ast.AST]:
        if isinstance(node, ast.If):
            holds = self.always(node.test)
            if holds is not None:
                return list(node.body if holds else node.orelse)
        return list(ast.iter_child_nodes(node))

    def always(self, test: ast.expr) -> bool | None:
        """The value of a test that asks only for the module's name or for Python's version, if every Python 3 agrees."""
        parts = list(ast.walk(test))
        if any(isinstance(part, ast.Call) for part in parts) or not any(isinstance(part, ast.Name) for part in parts):
            return None
        answers = set()
        for minor in range(6, 30):
            facts = {"version_info": Version(3, minor, 0), "hexversion": 3 << 24 | minor << 16, "TYPE_CHECKING": False}
            module = SimpleNamespace(**facts)
            names = {"__builtins__": {}, "__name__": self.module, "sys": module, "typing": module, **facts}
            try:
                answers.add(bool(eval(compile(ast.Expression(test), "", "eval"), names)))
            except Exception:
                return None
        return answers.pop() if len(answers) == 1 else None

    def absolute(self, name: str, level: int) -> str:
        if level == 0:
            return name
        base = self.package.rsplit(".", level - 1)[0]
        return f"{base}.{name}".strip(".")


def name_of(node: ast.AST) -> str | None:
    """The name of a variable, of an attribute, or of what is imported."""
    if isinstance(node, ast.alias):
        return node.name
    return getattr(node, "id", None) or getattr(node, "attr", None)


def catches_missing_module(handler: ast.ExceptHandler) -> bool:
    return handler.type is None or any(name_of(node) in CATCHERS for node in ast.walk(handler.type))
