"""Group H: what each schema version holds, and how bytes are hashed."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

from refusal import Refusal

# G1. These are tuples because `in` on a set raises for a list or a dict, which input may hold.
NODE_KINDS = ("server", "tool", "resource", "prompt", "process", "module")
LEVELS = ("mfa", "module", "boundary", "server")
EDGE_KINDS = ("invoke", "read", "message", "supervise")
PROVENANCES = ("declared", "observed")

ALGORITHMS = ("sha256", "sha384", "sha512")
DEFAULT_ALGORITHM = "sha256"


@dataclass(frozen=True)
class Version:
    """A row of H1."""

    graph: int
    record: int
    supplied_signs: tuple[str, ...]
    abstaining_sign: str
    node_kinds: tuple[str, ...] = NODE_KINDS

    @property
    def signs(self) -> tuple[str, ...]:
        return (*self.supplied_signs, self.abstaining_sign)

    @property
    def counts_signs(self) -> bool:
        return self.record >= 2

    @property
    def names_algorithm(self) -> bool:
        return self.graph >= 3


SUPPLIED_SIGNS = ("allow", "deny", "hold", "ungoverned")
GRAPH_VERSIONS = {
    1: Version(1, 1, ("allow", "deny", "hold"), "unknown"),
    2: Version(2, 2, SUPPLIED_SIGNS, "unset"),
    3: Version(3, 3, SUPPLIED_SIGNS, "unset"),
    4: Version(4, 3, SUPPLIED_SIGNS, "unset", (*NODE_KINDS, "resource_template")),
}
RECORD_VERSIONS = {version.record: version for version in GRAPH_VERSIONS.values()}


def check_algorithm(algorithm: str, version: Version) -> None:
    """H2: refuse an algorithm that the version cannot use."""
    allowed = ALGORITHMS if version.names_algorithm else (DEFAULT_ALGORITHM,)
    if algorithm not in allowed:
        raise Refusal("invalid.algorithm")


def digest(data: bytes, algorithm: str) -> str:
    """H3: return the hash of exactly these bytes."""
    return hashlib.new(algorithm, data).hexdigest()
