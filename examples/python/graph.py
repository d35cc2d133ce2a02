"""Group G: admitting a graph, and writing its envelope."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from canonical import (
    NoBytesError,
    Symbol,
    nfc,
    normal_text,
    utf8,
    utf16,
    well_formed,
    write,
    write_members,
)
from refusal import Refusal
from versions import EDGE_KINDS, LEVELS, PROVENANCES, Version, check_algorithm

T = TypeVar("T")
Object = dict[Any, Any]

ENVELOPE_ORDER = ("schema_version", "algorithm", "nodes", "edges")
NODE_MEMBERS = ("id", "kind", "labels", "level")
EDGE_MEMBERS = ("from", "kind", "provenance", "sign", "to")


@dataclass(frozen=True)
class Graph:
    """The nodes and edges of a graph, each a JSON object."""

    nodes: list[Object]
    edges: list[Object]


def encode_graph(given: object, version: Version, algorithm: str) -> bytes:
    """G3 to G5: return the envelope of a graph, or refuse it."""
    check_algorithm(algorithm, version)
    try:
        graph = check_structure(given, version)
    except Refusal as refusal:
        raise refusal.behind("uncanonical.invalid_graph.") from None
    graph = normalise(graph)

    envelope: dict[str, object] = {"schema_version": version.graph}
    if version.names_algorithm:
        envelope["algorithm"] = algorithm
    envelope["nodes"] = sorted(graph.nodes, key=node_order)
    envelope["edges"] = sorted(graph.edges, key=edge_order)
    return write_members(envelope.items()).encode("utf-8")


def admit(given: object, version: Version) -> Graph:
    """G2: return the graph with its ids in NFC and only G3's members, or refuse it."""
    return normalise(check_structure(given, version))


def node_order(node: Object) -> bytes:
    """G4: nodes ascend by the UTF-8 bytes of their ids."""
    return utf8(node["id"])


def edge_order(edge: Object) -> list[bytes]:
    """G4: edges ascend field by field, by UTF-8 bytes."""
    return fields_order(identity(edge))


def fields_order(fields: Iterable[str]) -> list[bytes]:
    return [utf8(field) for field in fields]


def identity(edge: Object) -> tuple[str, ...]:
    return (edge["from"], edge["to"], edge["kind"], edge["provenance"])


def check_structure(given: object, version: Version) -> Graph:
    """G2 steps 1 to 7, which take ids as they are given."""
    if not isinstance(given, dict):
        raise Refusal("invalid.schema_version")
    number = given.get("schema_version")
    require(type(number) is int and number == version.graph, "schema_version")
    graph = Graph(objects(given, "nodes"), objects(given, "edges"))
    for node in graph.nodes:
        check_node(node, version)
    for edge in graph.edges:
        check_edge(edge, version)
    check_wiring(graph)
    return graph


def objects(given: Object, member: str) -> list[Object]:
    """G2 step 2."""
    items = given.get(member)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Refusal(f"invalid.{member}")
    return items


def check_node(node: Object, version: Version) -> None:
    """G2 step 3."""
    require(isinstance(node.get("id"), str), "id")
    require(node.get("kind") in version.node_kinds, "kind")
    require(node.get("level") in LEVELS, "level")
    require(isinstance(node.get("labels"), dict), "labels")


def check_edge(edge: Object, version: Version) -> None:
    """G2 step 4."""
    require(isinstance(edge.get("from"), str), "from")
    require(isinstance(edge.get("to"), str), "to")
    require(edge.get("kind") in EDGE_KINDS, "kind")
    require(edge.get("provenance") in PROVENANCES, "provenance")
    require(is_weight(edge.get("weight")), "weight")
    require(edge.get("sign") in version.signs, "sign")


def is_weight(weight: object) -> bool:
    if isinstance(weight, bool):
        return False
    return weight is None or (isinstance(weight, (int, float)) and 0 <= weight < math.inf)


def require(holds: bool, member: str) -> None:
    if not holds:
        raise Refusal(f"invalid.{member}")


def check_wiring(graph: Graph) -> None:
    """G2 steps 5 to 7."""
    ids = [node["id"] for node in graph.nodes]
    if twin_ids := repeated(ids):
        raise Refusal("duplicate_node", min(twin_ids, key=utf8))
    if twin_edges := repeated(identity(edge) for edge in graph.edges):
        raise Refusal("duplicate_edge", *min(twin_edges, key=fields_order))
    known = set(ids)
    for edge in sorted(graph.edges, key=edge_order):
        for endpoint in (edge["from"], edge["to"]):
            if endpoint not in known:
                raise Refusal("dangling_edge", endpoint)


def normalise(graph: Graph) -> Graph:
    """G2 steps 8 and 9."""
    nodes = [normal_node(node) for node in graph.nodes]
    if twins := repeated(node["id"] for node in nodes):
        raise Refusal("uncanonical.duplicate_id_after_nfc", min(twins, key=utf8))
    return Graph(nodes, [normal_edge(edge) for edge in graph.edges])


def normal_node(node: Object) -> Object:
    if not well_formed(node["id"]):
        raise Refusal("uncanonical.invalid_utf8")
    node_id = nfc(node["id"])
    check_labels(node_id, node["labels"])
    return {member: node[member] for member in NODE_MEMBERS} | {"id": node_id}


def normal_edge(edge: Object) -> Object:
    ends = {"from": nfc(edge["from"]), "to": nfc(edge["to"])}
    return {member: edge[member] for member in EDGE_MEMBERS} | ends


def check_labels(node_id: str, labels: Object) -> None:
    """G2 step 8 for one node: keys of other types, then symbols, then strings."""
    if not all(isinstance(key, (Symbol, str)) for key in labels):
        raise Refusal("uncanonical.label_key")
    for key in sorted(labels, key=lambda key: (isinstance(key, str), utf8(name_of(key)))):
        check_label(node_id, name_of(key), labels[key])
    if twins := repeated(normal_text(key) for key in labels):
        raise Refusal("uncanonical.duplicate_label_key", node_id, min(twins, key=utf16))


def check_label(node_id: str, key: str, value: object) -> None:
    if not well_formed(key) or (isinstance(value, str) and not well_formed(value)):
        raise Refusal("uncanonical.invalid_utf8")
    try:
        write(value)
    except NoBytesError:
        raise Refusal("uncanonical.label_value", node_id, key) from None


def name_of(key: Symbol | str) -> str:
    return key.name if isinstance(key, Symbol) else key


def repeated(items: Iterable[T]) -> list[T]:
    return [item for item, count in Counter(items).items() if count > 1]
