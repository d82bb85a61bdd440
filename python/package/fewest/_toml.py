"""Writes a dict as a puzzle file, one line for each key, so that errors point at a key."""

import json
import operator
import re
from collections.abc import Iterable, Mapping
from typing import Any


def dumps(table: Mapping[str, Any]) -> str:
    return "".join(f"{entry}\n" for entry in _entries(table))


def _entries(table: Mapping[str, Any]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items() if value is not None]


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, str | bool | float):
        # JSON's strings are TOML's, except that TOML wants the delete character escaped.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
    if isinstance(value, Mapping):
        return "{ " + ", ".join(_entries(value)) + " }"
    if isinstance(value, Iterable):
        return "[" + ", ".join(map(_value, value)) + "]"
    return str(operator.index(value))
