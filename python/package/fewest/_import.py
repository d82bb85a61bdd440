"""The options for files in other formats."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from . import _native

Format = Literal["toml", "rush", "tiles", "xsb", "slc", "puzzlescript"]
Blank = Literal["first", "last"]
Game = Literal["water-sort", "ball-sort", "rush-hour", "flood-it"]
Box = tuple[int, int, int, int]
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class ImportOptions(NamedTuple):
    """As the native module takes them."""

    format: str | None = None
    size: tuple[int, int] | None = None
    blank: str | None = None
    car: str | None = None
    goal: str | None = None


def sort_keywords(
    size: tuple[int, int] | str | int | None, **others: str | int | None
) -> tuple[ImportOptions, dict[str, int]]:
    """The options among these keywords, and the parameters: an integer always sets a parameter."""
    params = {
        key: value for key, value in {"size": size, **others}.items() if isinstance(value, int)
    }
    texts = {key: value for key, value in others.items() if not isinstance(value, int)}
    return ImportOptions(size=None if isinstance(size, int) else _sides(size), **texts), params


def _sides(size: tuple[int, int] | str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    sides = re.split("[xX\N{MULTIPLICATION SIGN}*]", size) if isinstance(size, str) else size
    if len(sides) != 2 or not all(str(side).strip().isdecimal() and int(side) for side in sides):
        raise ValueError(f"size must be rows and columns, such as (3, 4) or '3x4', not {size!r}")
    return int(sides[0]), int(sides[1])


def screenshot(
    game: str | int | None, box: Box | int | None, options: ImportOptions
) -> tuple[tuple[str, Box | None] | None, dict[str, int]]:
    """The game and the box of a screenshot, if it is one, and the parameters that these set."""
    params = {
        key: value for key, value in {"game": game, "box": box}.items() if isinstance(value, int)
    }
    frame = None if isinstance(box, int) else box
    if not isinstance(game, str):
        if frame is not None:
            raise ValueError("box is for a screenshot: name its game too")
        return None, params
    if any(options._replace(size=None)):
        raise ValueError("format, blank, goal and car are not for screenshots")
    if frame is not None and (len(frame) != 4 or min(frame) < 0):
        raise ValueError(f"box must be the left, top, width and height in pixels, not {box!r}")
    return (game, frame), params


def with_levels(
    rules: _native.Source, levels: Paths | int | None, variant: str | None, timeout: float | None
) -> tuple[_native.Source, str | None, dict[str, int]]:
    """The file and the variant that `levels` makes of these, and the parameter that it sets."""
    if levels is None or isinstance(levels, int):
        return rules, variant, {} if levels is None else {"levels": levels}
    paths = [levels] if isinstance(levels, str | os.PathLike) else list(levels)
    return *_native.with_levels(rules, paths, variant, timeout), {}


def encode(text: str) -> bytes:
    """With a byte-order mark, which overrides any encoding that an SLC file declares."""
    return text.encode("utf-8-sig")
