"""The adapter: one JSON request a line on stdin, one answer a line on stdout.

conform run -- python3 adapter.py
"""

from __future__ import annotations

import json
import sys
from collections.abc import Hashable
from decimal import Decimal
from typing import Any, Callable

from canonical import Symbol, encode_value, utf8, well_formed
from compare import compare
from diff import diff
from graph import encode_graph
from refusal import Refusal
from verify import verify
from versions import DEFAULT_ALGORITHM, GRAPH_VERSIONS, digest

# Nesting of 64 in each of 8 embedded documents takes more than the default of 1,000 frames.
sys.setrecursionlimit(5000)

DESCRIPTION = {
    "name": "python-example",
    "version": "1.0.0",
    "ops": ["encode_value", "encode_graph", "diff", "verify", "compare"],
    "schema_versions": list(GRAPH_VERSIONS),
    "features": [
        *("bigint", "float", "bytes", "atom", "map", "opaque", "untyped", "refusal_codes"),
        *("ordered", "unordered", "strict_verify", "strict_compare"),
    ],
}

TAGS: dict[str, Callable[[Any], object]] = {
    "$int": lambda digits: int(Decimal(digits)),  # int(digits) stops at 4,300 digits.
    "$float": float,
    "$bytes": lambda digits: bytes.fromhex(digits).decode("utf-8", "surrogateescape"),
    "$atom": Symbol,
    "$map": lambda pairs: {as_key(untag(key)): untag(value) for key, value in pairs},
    "$opaque": lambda sort: (1, 2) if sort == "tuple" else object(),
}


def untag(value: object) -> Any:
    """Build the Python value that a request's JSON stands for."""
    if isinstance(value, list):
        return [untag(element) for element in value]
    if not isinstance(value, dict):
        return value
    if len(value) == 1 and (tag := next(iter(value))) in TAGS:
        return TAGS[tag](value[tag])
    return {key: untag(member) for key, member in value.items()}


def as_key(key: object) -> object:
    """Python takes no list or dict as a key, so another value that is no text stands in."""
    return key if isinstance(key, Hashable) else object()


def perform(request: dict[str, Any]) -> dict[str, Any]:
    """Return the result of a request, or raise Refusal."""
    op = request["op"]
    if op == "describe":
        return DESCRIPTION
    if op == "encode_value":
        return {"bytes": encode_value(untag(request.get("value"))).decode("utf-8")}
    if op == "verify":
        return verify(utf8(untag(request["bytes"])), request["hash"])._asdict()
    if op == "compare":
        bodies = request["baseline"], request["candidate"]
        found = compare(*bodies, request["arrays"], request.get("ignore") or [])
        return {"differences": sorted(found.differences), "absorbed": sorted(found.absorbed)}
    if op not in ("encode_graph", "diff"):
        raise ValueError(f"unknown op {op!r}")

    version = GRAPH_VERSIONS[request["schema_version"]]
    algorithm = request.get("algorithm", DEFAULT_ALGORITHM)
    if op == "encode_graph":
        data = encode_graph(untag(request.get("graph")), version, algorithm)
    else:
        declared, observed = untag(request.get("declared")), untag(request.get("observed"))
        data = diff(declared, observed, untag(request.get("options")), version, algorithm)
    return {"bytes": data.decode("utf-8"), "hash": digest(data, algorithm)}


def answer(message: bytes) -> bytes:
    """Answer one request. A fault of ours is an error, never a refusal and never a crash."""
    reply: dict[str, Any] = {"id": None}
    try:
        request = json.loads(message)
        reply["id"] = request["id"]
        reply.update(perform(request))
    except Refusal as refusal:
        reply["refusal"] = {"code": refusal.code}
        if refusal.subject and all(map(well_formed, refusal.subject)):
            reply["refusal"]["subject"] = refusal.subject
    except Exception as error:
        reply["error"] = f"{type(error).__name__}: {error}"
    return json.dumps(reply).encode("ascii")


def main() -> None:
    # The binary streams know no locale and no Windows line ends.
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(answer(line) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
