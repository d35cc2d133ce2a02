"""Group B: the two engines that compare replayed bodies."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from itertools import zip_longest

from body import Document, Form, read_body
from canonical import quote

ABSENT = object()  # B11: not None, which is null.


def compare(baseline: str, candidate: str, arrays: str, ignore: Iterable[str]) -> Ordered:
    """Compare the texts of two bodies, and return the engine with its findings."""
    engine = {"ordered": Ordered, "unordered": Unordered}[arrays](frozenset(ignore))
    engine.values("$", read_body(baseline), read_body(candidate))
    return engine


class Ordered:
    """The engine that compares arrays index by index."""

    def __init__(self, ignore: frozenset[str]) -> None:
        self.ignore = ignore
        self.differences: set[str] = set()
        self.absorbed: set[str] = set()

    def values(self, path: str, baseline: object, candidate: object) -> None:
        """B2, B4, B5, B8."""
        if path in self.ignore:
            return
        if isinstance(baseline, Document) and isinstance(candidate, Document):
            self.values(path, baseline.value, candidate.value)
        elif isinstance(baseline, Form) and isinstance(candidate, Form):
            self.members(path, baseline.values, candidate.values)
        elif isinstance(baseline, dict) and isinstance(candidate, dict):
            self.members(path, baseline, candidate)
        elif isinstance(baseline, list) and isinstance(candidate, list):
            self.arrays(path, baseline, candidate)
        elif baseline != candidate:
            self.differences.add(path)

    def members(
        self, path: str, baseline: Mapping[str, object], candidate: Mapping[str, object]
    ) -> None:
        for key in baseline.keys() | candidate.keys():
            self.values(path + step(key), baseline.get(key, ABSENT), candidate.get(key, ABSENT))

    def arrays(self, path: str, baseline: list[object], candidate: list[object]) -> None:
        """B6."""
        for index, (old, new) in enumerate(zip_longest(baseline, candidate, fillvalue=ABSENT)):
            self.values(f"{path}[{index}]", old, new)


class Unordered(Ordered):
    """The engine that compares arrays as multisets."""

    def arrays(self, path: str, baseline: list[object], candidate: list[object]) -> None:
        """B7, B15."""
        in_order = Ordered(self.ignore)
        in_order.arrays(path, baseline, candidate)
        if not in_order.differences:
            return
        old_left, new_left = leftovers(baseline, candidate)
        if not old_left and not new_left:
            self.absorbed.add(path)
        for old, new in zip(old_left, new_left):
            self.values(f"{path}[{old}]", baseline[old], candidate[new])
        for old in old_left[len(new_left) :]:
            self.values(f"{path}[{old}]", baseline[old], ABSENT)
        for new in new_left[len(old_left) :]:
            self.values(f"{path}[{new}]", ABSENT, candidate[new])


def step(key: str) -> str:
    """B2, B14: return the step of a path that leads to a member."""
    if not key or any(character in key for character in '.[]"'):
        return f"[{quote(key)}]"
    return f".{key}"


def leftovers(baseline: list[object], candidate: list[object]) -> tuple[list[int], list[int]]:
    """B7: cancel the elements that agree, and return each side's other indexes in order."""
    uncancelled: defaultdict[str, deque[int]] = defaultdict(deque)
    for index, element in enumerate(candidate):
        uncancelled[fingerprint(element)].append(index)
    old_left = []
    for index, element in enumerate(baseline):
        if partners := uncancelled[fingerprint(element)]:
            partners.popleft()
        else:
            old_left.append(index)
    return old_left, sorted(index for indexes in uncancelled.values() for index in indexes)


def fingerprint(value: object) -> str:
    """Return a text that two values share exactly when they agree unordered, nothing ignored."""
    if isinstance(value, Document):
        return "document" + fingerprint(value.value)
    if isinstance(value, Form):
        return "form" + fingerprint(value.values)
    if isinstance(value, dict):
        members = [quote(key) + ":" + fingerprint(member) for key, member in value.items()]
        return "{" + ",".join(sorted(members)) + "}"
    if isinstance(value, list):
        return "[" + ",".join(sorted([fingerprint(element) for element in value])) + "]"
    return repr(value)
