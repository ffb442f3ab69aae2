"""Joins a solution and its modules into one file. `mod.rs` describes the request and the answer, which are JSON files."""

from __future__ import annotations

import sys

# A module of the user's cannot take the place of these.
PRELOADED = set(sys.modules)

import ast
import json
import os
from typing import Any

from gathering import Gathering, Refusal, Rules, StaysOut
from locating import Locator
from watch import is_standard
from writing import Solution, one_file

# For a judge that has no limit, an installed package is left out if it would not fit this.
USUAL_LIMIT = 1 << 20
# A package with this many times the limit does not fit, however much of it is comments.
HOPELESS = 5


def join(request: dict[str, Any]) -> dict[str, Any]:
    script = request["script"]
    with open(script, "rb") as file:
        data = file.read()
    solution = Solution(ast.parse(data), data)
    listed = [os.path.abspath(folder) for folder in request["search_path"].split(os.pathsep) if folder]
    locator = Locator([os.path.dirname(os.path.realpath(script))] + listed + sys.path[1:], request["log"])
    limit = request["size_limit"] or USUAL_LIMIT
    preloaded = {name for name in PRELOADED if is_standard_module(name)}
    rules = Rules(set(request["supplied"]), preloaded, set(request["needed"]), set(), HOPELESS * limit)

    while True:
        try:
            gathering = Gathering(script, solution.tree, locator, rules)
            if gathering.runs_wanted() > request["runs"]:
                return {"wants_runs": True}
            joined = fitted(solution, gathering, limit)
            break
        except StaysOut as package:
            rules.excluded.add(str(package))

    with open(request["output"], "wb") as output:
        output.write(joined)
    with open(request["allowed"], "w") as allowed:
        allowed.write(ascii(gathering.outside))
    return {"warnings": warnings(gathering, request), "left_out": sorted(gathering.optional - set(gathering.modules))}


def is_standard_module(name: str) -> bool:
    spec = getattr(sys.modules[name], "__spec__", None)
    return spec is not None and is_standard(spec)


def fitted(solution: Solution, gathering: Gathering, limit: int) -> bytes:
    """If the file cannot be made to fit, the largest installed package must stay out."""
    joined = one_file(solution, gathering, is_stripped=False)
    if len(joined) > limit:
        joined = one_file(solution, gathering, is_stripped=True)
    installed = [name for name, distribution in gathering.distributions.items() if distribution]
    if len(joined) > limit and installed:
        raise StaysOut(max(installed, key=gathering.size_of))
    return joined


def warnings(gathering: Gathering, request: dict[str, Any]) -> list[str]:
    """Each goes on from "the file imports"."""
    judge = request["judge"]
    lines = [f"{name}, which {judge} lacks" for name in gathering.standard & set(request["lacking"])]
    for name in gathering.outside.keys() & gathering.rules.excluded:
        lines.append(f"{name}, which is too large to join or not pure Python, and the judge may lack it")
    for name in gathering.missing:
        lines.append(f"{name}, which is not found here, and the judge may lack it; for yours, give --flags '-I DIR'")
    if request["runs"] and not os.path.exists(request["log"]):
        lines.append("modules that could not be watched as it ran, as under -E or -I, so some may be missing")
    return sorted(lines)


def main(request_file: str, answer_file: str) -> None:
    # A long chain of operators nests as deep as it is long.
    sys.setrecursionlimit(100_000)
    with open(request_file, encoding="utf-8") as file:
        request = json.load(file)
    try:
        answer = join(request)
    except Refusal as refusal:
        answer = {"refusal": str(refusal)}
    with open(answer_file, "w") as file:
        json.dump(answer, file)


main(*sys.argv[1:])
