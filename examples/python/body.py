"""Group B's one way of reading a body, which both engines share (B1, B3, B9, B12, B13).

A body becomes None, bool, Number, list, dict, Document, Form or, for an opaque string, str.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import NoReturn

from canonical import well_formed


@dataclass(frozen=True)
class Number:
    """Exactly digits * 10**exponent, spelled so that numbers equal under B9 are ==."""

    written_as_integer: bool
    digits: str
    exponent: int


@dataclass(frozen=True)
class Document:
    """A string that is JSON text of an object or an array."""

    value: object


@dataclass(frozen=True)
class Form:
    """A string of key=value pairs: each key's values in order, still percent-encoded."""

    values: dict[str, tuple[str, ...]]


def read_body(text: str) -> object:
    """B1: a body that is not JSON is a single string."""
    try:
        return read_json(text)
    except ValueError:
        return read_string(text)


def read_json(text: str) -> object:
    """Read JSON and what its strings carry, or raise ValueError."""
    parsed = json.loads(
        text,
        parse_int=read_number,
        parse_float=read_number,
        parse_constant=reject_constant,
        object_pairs_hook=read_object,
    )
    return open_strings(parsed)


def reject_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def read_object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise ValueError("a member name is repeated (B13)")
    return members


def read_number(text: str) -> Number:
    """B9, B12: neither a float nor a power of ten is ever computed."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    written_as_integer = not fraction and not exponent
    padded = (whole + fraction).lstrip("-0")
    digits = padded.rstrip("0")
    if not digits:
        return Number(written_as_integer, "0", 0)
    sign = "-" if text.startswith("-") else ""
    scale = int(Decimal(exponent or 0)) - len(fraction) + len(padded) - len(digits)
    return Number(written_as_integer, sign + digits, scale)


def open_strings(value: object) -> object:
    """Replace each string in a parsed value by what it carries."""
    if isinstance(value, str):
        return read_string(checked(value))
    if isinstance(value, list):
        return [open_strings(element) for element in value]
    if isinstance(value, dict):
        return {checked(key): open_strings(member) for key, member in value.items()}
    return value


def checked(text: str) -> str:
    if not well_formed(text):
        raise ValueError("a lone surrogate (B13)")
    return text


def read_string(text: str) -> object:
    """B3: a document, or else a form, or else the string itself."""
    return read_document(text) or read_form(text) or text


def read_document(text: str) -> Document | None:
    if not text.lstrip(" \t\n\r").startswith(("{", "[")):
        return None
    try:
        return Document(read_json(text))
    except ValueError:
        return None


def read_form(text: str) -> Form | None:
    segments = text.split("&")
    if len(segments) < 2:
        return None
    values: dict[str, list[str]] = {}
    for segment in segments:
        key, equals, value = segment.partition("=")
        if not key or not equals:
            return None
        values.setdefault(key, []).append(value)
    return Form({key: tuple(listed) for key, listed in values.items()})
