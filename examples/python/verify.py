"""Group A: judging held bytes. Each rule is applied to the whole record before the next."""

from __future__ import annotations

import json
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple, NoReturn

from canonical import NoBytesError, normal_text, write, write_members
from diff import CLASSES, Label, count_within, disagree, label_of, label_order
from graph import ENVELOPE_ORDER, Object, edge_order, node_order
from refusal import Refusal
from versions import (
    ALGORITHMS,
    DEFAULT_ALGORITHM,
    EDGE_KINDS,
    GRAPH_VERSIONS,
    LEVELS,
    PROVENANCES,
    RECORD_VERSIONS,
    Version,
    digest,
)

Shape = dict[str, type]

ENVELOPE: Shape = {"schema_version": int, "nodes": list, "edges": list}
NODE: Shape = {"id": str, "kind": str, "labels": dict, "level": str}
EDGE: Shape = {"from": str, "kind": str, "provenance": str, "sign": str, "to": str}
RECORD: Shape = {"classes": dict, "coverage": dict, "schema_version": int, "window": dict}
ENTRY: Shape = {"from": str, "kind": str, "to": str}
CHANGED_ENTRY: Shape = {**ENTRY, "declared_sign": str, "observed_sign": str}
COUNTS = (
    "declared_and_observed",
    "declared_edges",
    "declared_endpoint_covered",
    "declared_nodes",
    "nodes_in_both",
    "observed_edges",
    "observed_endpoint_declared",
    "observed_nodes",
)
SIGN_COUNTS = ("declared_sign_only", "observed_sign_only")


class Verified(NamedTuple):
    kind: str
    schema_version: int
    algorithm: str


def verify(data: bytes, claimed_hash: str) -> Verified:
    """Say what the bytes are, or refuse them with the code of the first rule that fails."""
    held = parse(data)
    is_diff = "classes" in held
    version = version_of(held, RECORD_VERSIONS if is_diff else GRAPH_VERSIONS)
    algorithm = algorithm_of(held, version)
    require(digest(data, algorithm) == claimed_hash, "hash")
    require(is_canonical(data, held, is_diff), "uncanonical")
    if is_diff:
        check_record(held, version)
    else:
        check_envelope(held, version)
    return Verified("diff" if is_diff else "graph", held["schema_version"], algorithm)


def require(holds: bool, code: str) -> None:
    if not holds:
        raise Refusal(code)


def parse(data: bytes) -> Object:
    """A1. Given bytes, json.loads would also take a byte-order mark and UTF-16."""
    try:
        text = data.decode("utf-8")
        held = json.loads(text, parse_int=parse_integer, parse_constant=reject_constant)
    except ValueError:
        raise Refusal("json") from None
    if not isinstance(held, dict):
        raise Refusal("json")
    return held


def parse_integer(text: str) -> int:
    return int(Decimal(text))  # int(text) stops at 4,300 digits.


def reject_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def version_of(held: Object, versions: dict[int, Version]) -> Version:
    """A2. To Python, True and 1.0 both equal 1."""
    number = held.get("schema_version")
    if type(number) is not int or number not in versions:
        raise Refusal("version")
    return versions[number]


def algorithm_of(held: Object, version: Version) -> str:
    """A3."""
    if not version.names_algorithm:
        require("algorithm" not in held, "algorithm")
        return DEFAULT_ALGORITHM
    algorithm = held.get("algorithm")
    require(algorithm in ALGORITHMS, "algorithm")
    return str(algorithm)


def is_canonical(data: bytes, held: Object, is_diff: bool) -> bool:
    """A5. Parsing kept one of each repeated member, so those too change the bytes."""
    try:
        if is_diff:
            return write(held).encode("utf-8") == data
        named = [name for name in held if name in ENVELOPE_ORDER]
        in_order = named == sorted(named, key=ENVELOPE_ORDER.index)
        members = [(normal_text(name), value) for name, value in held.items()]
        return in_order and write_members(members).encode("utf-8") == data
    except NoBytesError:
        return False


def check_shape(values: Iterable[object], shape: Shape) -> None:
    """A6: each value is an object with exactly these members, of exactly these types."""
    for value in values:
        if not isinstance(value, dict) or value.keys() != shape.keys():
            raise Refusal("shape")
        require(all(type(value[name]) is wanted for name, wanted in shape.items()), "shape")


def with_algorithm(shape: Shape, version: Version) -> Shape:
    return {**shape, "algorithm": str} if version.names_algorithm else shape


def check_words(items: list[Object], member: str, vocabulary: tuple[str, ...]) -> None:
    """A7."""
    require(all(item[member] in vocabulary for item in items), "vocabulary")


def check_ascending(keys: list[Any]) -> None:
    """A8."""
    require(all(earlier < later for earlier, later in zip(keys, keys[1:])), "order")


def check_envelope(envelope: Object, version: Version) -> None:
    """A6 to A9 for a graph."""
    check_shape([envelope], with_algorithm(ENVELOPE, version))
    nodes, edges = envelope["nodes"], envelope["edges"]
    check_shape(nodes, NODE)
    check_shape(edges, EDGE)

    check_words(nodes, "kind", version.node_kinds)
    check_words(nodes, "level", LEVELS)
    check_words(edges, "kind", EDGE_KINDS)
    check_words(edges, "provenance", PROVENANCES)
    check_words(edges, "sign", version.signs)

    check_ascending([node_order(node) for node in nodes])
    check_ascending([edge_order(edge) for edge in edges])

    require(ends(map(label_of, edges)) <= {node["id"] for node in nodes}, "membership")


def check_record(record: Object, version: Version) -> None:
    """A6 to A10 for a diff record."""
    check_record_shape(record, version)
    classes = record["classes"]
    changed = classes["changed_sign"]
    labels = {name: [label_of(entry) for entry in classes[name]] for name in CLASSES}

    for name in CLASSES:
        check_words(classes[name], "kind", EDGE_KINDS)
    check_words(changed, "declared_sign", version.signs)
    check_words(changed, "observed_sign", version.signs)

    for name in CLASSES:
        check_ascending([label_order(label) for label in labels[name]])

    listed = [label for name in CLASSES for label in labels[name]]
    require(len(set(listed)) == len(listed), "membership")
    for entry in changed:
        require(disagree(entry["declared_sign"], entry["observed_sign"], version), "membership")

    require(counts_agree(record["coverage"], labels), "counts")


def check_record_shape(record: Object, version: Version) -> None:
    check_shape([record], with_algorithm(RECORD, version))
    check_shape([record["classes"]], dict.fromkeys(CLASSES, list))
    for name, entries in record["classes"].items():
        check_shape(entries, CHANGED_ENTRY if name == "changed_sign" else ENTRY)
    names = COUNTS + SIGN_COUNTS if version.counts_signs else COUNTS
    check_shape([record["coverage"]], dict.fromkeys(names, int))
    require(all(count >= 0 for count in record["coverage"].values()), "shape")


def counts_agree(counts: dict[str, int], labels: dict[str, list[Label]]) -> bool:
    """A10. Nodes that no edge touches leave no trace, so some counts only have bounds."""
    both = labels["declared_and_observed"] + labels["changed_sign"]
    declared = both + labels["declared_never_observed"]
    observed = both + labels["observed_but_undeclared"]
    declared_ends, observed_ends = ends(declared), ends(observed)
    least_covered = count_within(declared, observed_ends)
    least_declared = count_within(observed, declared_ends)
    fewer_nodes = min(counts["declared_nodes"], counts["observed_nodes"])
    signed_once = sum(counts.get(name, 0) for name in SIGN_COUNTS)
    return (
        counts["declared_edges"] == len(declared)
        and counts["observed_edges"] == len(observed)
        and counts["declared_and_observed"] == len(both)
        and least_covered <= counts["declared_endpoint_covered"] <= len(declared)
        and least_declared <= counts["observed_endpoint_declared"] <= len(observed)
        and len(declared_ends) <= counts["declared_nodes"]
        and len(observed_ends) <= counts["observed_nodes"]
        and len(declared_ends & observed_ends) <= counts["nodes_in_both"] <= fewer_nodes
        and signed_once <= len(labels["declared_and_observed"])
    )


def ends(labels: Iterable[Label]) -> set[str]:
    return {end for source, target, _ in labels for end in (source, target)}
