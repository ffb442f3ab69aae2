def _add_modules(texts: "dict[str, str]") -> None:
    """Lets `import` find each module in `texts`, by the name of its file."""
    import sys
    from importlib.machinery import ModuleSpec

    class Loader:
        def find_spec(self, name: str, path: object = None, target: object = None) -> object:
            stem = name.replace(".", "/")
            is_package = stem + "/__init__.py" in texts
            file = stem + ("/__init__.py" if is_package else ".py")
            if file not in texts:
                return None
            spec = ModuleSpec(name, self, origin=file)  # type: ignore
            spec.submodule_search_locations = [stem] if is_package else None
            spec.has_location = True
            return spec

        def create_module(self, spec: object) -> None:
            return None

        def exec_module(self, module: object) -> None:
            file = vars(module)["__file__"]
            exec(compile(texts[file], file, "exec", dont_inherit=True), vars(module))

    sys.meta_path.insert(0, Loader())  # type: ignore
