"""A whole adapter that claims encode_value alone: conform run -- python3 starter.py"""

import json
import sys
import unicodedata
from typing import Any


class Refusal(Exception):
    """The value has no canonical bytes."""


def untag(members: dict[str, Any]) -> object:
    """Build a tagged value. With no feature claimed, $int is the only tag that is sent."""
    return int(members["$int"]) if list(members) == ["$int"] else members


def canonical(value: object) -> object:
    """Put every string in NFC (V3) and every object in order (V4)."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if isinstance(value, list):
        return [canonical(element) for element in value]
    if isinstance(value, dict):
        members = {unicodedata.normalize("NFC", key): item for key, item in value.items()}
        if len(members) != len(value):  # Two keys became one.
            raise Refusal
        keys = sorted(members, key=lambda key: key.encode("utf-8"))
        return {key: canonical(members[key]) for key in keys}
    return value


def encode_value(value: object) -> str:
    if not isinstance(value, dict):  # V9
        raise Refusal
    # With these two options, json.dumps writes V2's layout and V5's escapes.
    return json.dumps(canonical(value), separators=(",", ":"), ensure_ascii=False)


def answer(request: dict[str, Any]) -> dict[str, object]:
    if request["op"] == "describe":
        claims = {"ops": ["encode_value"], "features": [], "schema_versions": []}
        return {"name": "python-starter", "version": "1.0.0", **claims}
    if request["op"] != "encode_value":
        return {"error": f"unknown op {request['op']}"}
    try:
        return {"bytes": encode_value(request["value"])}
    except Refusal:
        return {"refusal": {"code": "uncanonical.label_value"}}


if __name__ == "__main__":
    for line in sys.stdin:  # Requests and these answers are ASCII, so the locale does not matter.
        request = json.loads(line, object_hook=untag)
        print(json.dumps({"id": request["id"], **answer(request)}), flush=True)
