"""Keeps an interpreter waiting just before it starts its script, and forks it for each run.

A child returns from this hook, and the interpreter then runs the script in its usual way. So its `__main__`, its
tracebacks and its status are the real ones. `fork_server.rs` has the other side of the socket on standard output.
"""

from __future__ import annotations

import atexit
import gc
import os
import sys

# These are for the server alone. A script that imports one gets it afresh.
modules_at_start = set(sys.modules)
import _socket
import ast
from opcode import opname
from types import FrameType

for module in set(sys.modules) - modules_at_start:
    del sys.modules[module]

STANDARD_FOLDER = os.path.dirname(os.__file__)
LONGEST_REQUEST = 1 << 16
# The standard modules that do something when they are imported, or that cannot be forked.
RESTLESS = {"antigravity", "ctypes", "multiprocessing", "readline", "this", "tkinter", "turtle"}
# In a child, the frame of the script once that has started.
main_frames: list[FrameType] = []


def is_standard(name: str) -> bool:
    """Whether importing it would load nothing of the user's, nor of an installed package."""
    for finder in sys.meta_path:
        spec = finder.find_spec(name, None)
        if spec is not None:
            place = spec.origin or ""
            return not spec.has_location or place.startswith(STANDARD_FOLDER) and "-packages" not in place
    return False


def standard_imports(script: str) -> list[str]:
    """The standard modules that the script imports before anything may have changed where Python looks."""
    with open(script, "rb") as file:
        statements = ast.parse(file.read()).body
    names: list[str] = []
    for statement in statements:
        nodes = list(ast.walk(statement))
        imported = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        imported += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
        packages = {name.partition(".")[0] for name in imported}
        names_path = any("path" in (getattr(node, "attr", ""), getattr(node, "name", "")) for node in nodes)
        if names_path or packages & RESTLESS or not all(map(is_standard, packages)):
            break
        names += imported
    return names


def preload(script: str) -> None:
    before = set(sys.modules)
    folder = os.path.dirname(os.path.realpath(script))
    sys.path.insert(0, folder)
    for name in standard_imports(script):
        __import__(name)
    del sys.path[0]
    # A standard module may import another, for which it has found one of the user's.
    for name in set(sys.modules) - before:
        if not (getattr(sys.modules[name], "__file__", None) or STANDARD_FOLDER).startswith(STANDARD_FOLDER):
            raise ImportError(f"{name} takes the place of a standard module")


def catch_main_frame(frame: FrameType, event: str, argument: object) -> None:
    """Traces calls only until the script starts."""
    if frame.f_globals.get("__name__") == "__main__":
        main_frames.append(frame)
        sys.settrace(None)


def exit_quickly() -> None:
    """Skips the clearing of every module, which takes longer than a small script, where nothing could tell."""
    # The status is known to be 0 only if the script ran to its end, and raised nothing.
    has_succeeded = any(opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN") for frame in main_frames)
    # An open file is among the objects that have a finalizer.
    has_finalizer = any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))
    if has_succeeded and not has_finalizer and flush_streams():
        os._exit(0)
    # Python must be able to free the script's variables.
    main_frames.clear()
    gc.unfreeze()


def flush_streams() -> bool:
    """Returns whether that worked. If not, it is for Python to say so."""
    try:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            if stream is not None:
                stream.flush()
    except Exception:
        return False
    return True


def become_run(arguments: list[bytes], streams: list[int], folder: str) -> None:
    os.setpgid(0, 0)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    # The folder may have been made anew.
    os.chdir(folder)
    sys.argv += map(os.fsdecode, arguments)
    getattr(sys, "orig_argv", []).extend(sys.argv[1:])
    if "random" in sys.modules:
        sys.modules["random"].seed()
    if sys.implementation.name == "cpython":
        sys.settrace(catch_main_frame)


def serve() -> None:
    """Returns only in a child."""
    worker = _socket.socket(fileno=os.dup(1))
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    folder = os.getcwd()
    if sys.implementation.name == "cpython":
        atexit.register(exit_quickly)
    preload(sys.argv[0])
    # The collector then leaves the server's objects alone, so a child need not copy their pages.
    getattr(gc, "freeze", gc.collect)()
    worker.sendall(b"ready\n")
    while True:
        request, attached, _, _ = worker.recvmsg(LONGEST_REQUEST, _socket.CMSG_SPACE(3 * 4))
        if not request:
            os._exit(0)
        streams = list(memoryview(attached[0][2]).cast("i"))
        child = os.fork()
        if child == 0:
            worker.close()
            # A zero byte opens the request, and ends each argument.
            return become_run(request.split(b"\0")[1:-1], streams, folder)
        for stream in streams:
            os.close(stream)
        worker.sendall(b"%d\n" % child)
        _, status, usage = os.wait4(child, 0)
        worker.sendall(b"%d %f %d\n" % (status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss))


try:
    serve()
except BaseException:
    # Python would only warn, and run the script here.
    os._exit(1)
