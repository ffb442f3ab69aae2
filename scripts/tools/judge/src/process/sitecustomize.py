"""Runs `hook.py`, which stands beside this file, before the interpreter starts its script.

Python imports this module at its start, as our folder comes first on PYTHONPATH. We take that folder away again, and
import the module that we have hidden, so the script finds things as it would without us.
"""

import os
import sys


def run_hook() -> None:
    folder, _, others = os.environ.pop("PYTHONPATH").partition(os.pathsep)
    if others:
        os.environ["PYTHONPATH"] = others
    sys.path.remove(folder)

    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = ours

    hook = os.path.join(folder, "hook.py")
    with open(hook, "rb") as file:
        code = compile(file.read(), hook, "exec")
    exec(code, {"__name__": "hook", "__file__": hook})


run_hook()
