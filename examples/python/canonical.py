"""Group V: the canonical bytes of a value.

Values are None, bool, int, str, Symbol, list and dict. Text that is not well-formed UTF-8 is a
str that holds lone surrogates, as the "surrogateescape" error handler makes it.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from refusal import Refusal

SURROGATE = re.compile(r"[\ud800-\udfff]")
NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f]')
SHORT_ESCAPES = {
    '"': '\\"',
    "\\": "\\\\",
    "\b": "\\b",
    "\t": "\\t",
    "\n": "\\n",
    "\f": "\\f",
    "\r": "\\r",
}


@dataclass(frozen=True)
class Symbol:
    """A host symbol, which counts as the string of its name (V1)."""

    name: str


class NoBytesError(Exception):
    """A value has no canonical bytes. The caller knows which refusal that is."""


def encode_value(value: object) -> bytes:
    """V9: return the bytes of an object, or refuse it."""
    if not isinstance(value, dict):
        raise Refusal("uncanonical.label_value")
    try:
        return write(value).encode("utf-8")
    except NoBytesError:
        raise Refusal("uncanonical.label_value") from None


def write(value: object) -> str:
    """V1: return the canonical text of any value, or raise NoBytesError."""
    if value is None:
        return "null"
    if isinstance(value, bool):  # Before int, of which bool is a subclass.
        return "true" if value else "false"
    if isinstance(value, int):
        return str(Decimal(value))  # V6: str(value) stops at 4,300 digits.
    if isinstance(value, (str, Symbol)):
        return quote(normal_text(value))
    if isinstance(value, list):
        return "[" + ",".join([write(element) for element in value]) + "]"
    if isinstance(value, dict):
        return write_members(sorted_members(value))
    raise NoBytesError


def write_members(members: Iterable[tuple[str, object]]) -> str:
    """Write an object whose keys are already in NFC and in order."""
    return "{" + ",".join([quote(key) + ":" + write(value) for key, value in members]) + "}"


def sorted_members(value: dict[object, object]) -> list[tuple[str, object]]:
    """V4: return the members by the UTF-16 code units of their NFC keys."""
    members = {normal_text(key): member for key, member in value.items()}
    if len(members) != len(value):
        raise NoBytesError
    return [(key, members[key]) for key in sorted(members, key=utf16)]


def normal_text(value: object) -> str:
    """V1, V3: return the NFC text of a string or a symbol."""
    text = value.name if isinstance(value, Symbol) else value
    if not isinstance(text, str) or not well_formed(text):
        raise NoBytesError
    return nfc(text)


def quote(text: str) -> str:
    """V5: return text as a JSON string. It is not normalised here, since B14 quotes too."""
    return '"' + NEEDS_ESCAPE.sub(escape, text) + '"'


def escape(match: re.Match[str]) -> str:
    character = match.group()
    return SHORT_ESCAPES.get(character) or f"\\u{ord(character):04x}"


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def well_formed(text: str) -> bool:
    return SURROGATE.search(text) is None


def utf16(text: str) -> bytes:
    """Return the sort key of V4 and D7. Big-endian bytes compare as code units do."""
    return text.encode("utf-16-be")


def utf8(text: str) -> bytes:
    """Return the bytes that text stands for, well-formed or not: the sort key of G2 and G4."""
    return text.encode("utf-8", "surrogateescape")
