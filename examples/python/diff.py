"""Group D: the record that sets an observed graph against a declared one."""

from __future__ import annotations

from collections.abc import Iterable

from canonical import encode_value, utf16
from graph import Graph, Object, admit
from refusal import Refusal
from versions import Version, check_algorithm

Label = tuple[str, str, str]

CLASSES = (
    "changed_sign",
    "declared_and_observed",
    "declared_never_observed",
    "observed_but_undeclared",
)


def diff(
    declared: object, observed: object, options: object, version: Version, algorithm: str
) -> bytes:
    """D6, D7: return the bytes of the diff record, or refuse the input."""
    check_algorithm(algorithm, version)
    if not isinstance(options, dict) or any(key != "window" for key in options):
        raise Refusal("invalid.opts")
    declared_graph = admit_side(declared, "declared", version)
    observed_graph = admit_side(observed, "observed", version)
    if "window" not in options:
        raise Refusal("missing.window")
    window = options["window"]
    if not isinstance(window, dict):
        raise Refusal("uncanonical.label_value")

    record: dict[str, object] = {
        "classes": classify(
            signs_by_label(declared_graph), signs_by_label(observed_graph), version
        ),
        "coverage": coverage(declared_graph, observed_graph, version),
        "schema_version": version.record,
        "window": window,
    }
    if version.names_algorithm:
        record["algorithm"] = algorithm
    return encode_value(record)  # A window without bytes is refused here, with step 7's code.


def admit_side(given: object, side: str, version: Version) -> Graph:
    """D6 steps 2 and 3, or 4 and 5."""
    try:
        graph = admit(given, version)
    except Refusal as refusal:
        raise refusal.behind(f"{side}.") from None
    if any(edge["provenance"] != side for edge in graph.edges):
        raise Refusal(f"{side}.invalid.provenance")
    return graph


def label_of(edge: Object) -> Label:
    """D1: return the label of an admitted edge, or of a record's entry."""
    return (edge["from"], edge["to"], edge["kind"])


def label_order(label: Label) -> list[bytes]:
    """D7: entries ascend field by field, by UTF-16 code units."""
    return [utf16(field) for field in label]


def signs_by_label(graph: Graph) -> dict[Label, str]:
    return {label_of(edge): edge["sign"] for edge in graph.edges}


def classify(
    declared: dict[Label, str], observed: dict[Label, str], version: Version
) -> dict[str, list[Object]]:
    """D2: put each label in its one class."""
    classes: dict[str, list[Object]] = {name: [] for name in CLASSES}
    for label in sorted(declared.keys() | observed.keys(), key=label_order):
        entry = dict(zip(("from", "to", "kind"), label))
        if label not in observed:
            classes["declared_never_observed"].append(entry)
        elif label not in declared:
            classes["observed_but_undeclared"].append(entry)
        elif disagree(declared[label], observed[label], version):
            signs = {"declared_sign": declared[label], "observed_sign": observed[label]}
            classes["changed_sign"].append(entry | signs)
        else:
            classes["declared_and_observed"].append(entry)
    return classes


def disagree(declared_sign: str, observed_sign: str, version: Version) -> bool:
    """D2: only two supplied signs can disagree."""
    both_supplied = supplied(declared_sign, version) and supplied(observed_sign, version)
    return both_supplied and declared_sign != observed_sign


def supplied(sign: str, version: Version) -> bool:
    """D3: every sign but the abstaining one is supplied."""
    return sign != version.abstaining_sign


def coverage(declared: Graph, observed: Graph, version: Version) -> dict[str, int]:
    """D4: return the counts."""
    declared_ids = {node["id"] for node in declared.nodes}
    observed_ids = {node["id"] for node in observed.nodes}
    declared_signs, observed_signs = signs_by_label(declared), signs_by_label(observed)
    in_both = declared_signs.keys() & observed_signs.keys()
    counts = {
        "declared_edges": len(declared.edges),
        "observed_edges": len(observed.edges),
        "declared_nodes": len(declared_ids),
        "observed_nodes": len(observed_ids),
        "nodes_in_both": len(declared_ids & observed_ids),
        "declared_and_observed": len(in_both),
        "declared_endpoint_covered": count_within(declared_signs, observed_ids),
        "observed_endpoint_declared": count_within(observed_signs, declared_ids),
    }
    if version.counts_signs:
        signed_declared = {label for label in in_both if supplied(declared_signs[label], version)}
        signed_observed = {label for label in in_both if supplied(observed_signs[label], version)}
        counts["declared_sign_only"] = len(signed_declared - signed_observed)
        counts["observed_sign_only"] = len(signed_observed - signed_declared)
    return counts


def count_within(labels: Iterable[Label], ids: set[str]) -> int:
    """Count the labels with both ends among ids."""
    return sum(source in ids and target in ids for source, target, _ in labels)
