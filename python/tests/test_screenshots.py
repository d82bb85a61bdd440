"""Levels that are read from pictures."""

import pickle
import struct
import zlib
from pathlib import Path

import fewest
import pytest

PAINTS = {"r": b"\xd0\x30\x30", "g": b"\x30\xa0\x40", "b": b"\x20\x60\xd0", " ": b"\x14\x14\x1e"}
LEVEL = "red red blue green | blue green green red | green red blue blue | |"


def picture(*tubes: str) -> bytes:
    """A PNG of tubes that are 40 wide, with layers of 30 above a floor at 240."""

    def across(tube: str, y: int) -> bytes:
        if not 100 <= y < 243:
            return PAINTS[" "] * 60
        wall = b"\xdc" * 3
        inside = wall if y >= 240 else PAINTS[tube.ljust(5)[(239 - y) // 30]]
        return PAINTS[" "] * 10 + wall * 3 + inside * 34 + wall * 3 + PAINTS[" "] * 10

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + b"".join(across(tube, y) for tube in tubes) for y in range(320))
    header = struct.pack(">IIBBBBB", 60 * len(tubes), 320, 8, 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def test_a_screenshot_is_a_puzzle_that_knows_how_it_was_read(tmp_path: Path) -> None:
    path = tmp_path / "shot.png"
    path.write_bytes(picture("rrbg", "bggr", "grbb", "", ""))
    puzzle = fewest.load(path, game="water-sort", box=(0, 90, 300, 170), size=(4, 5))
    solution = puzzle.solve()
    assert (puzzle.level, solution.level, solution.length) == (LEVEL, LEVEL, 7)
    copy = pickle.loads(pickle.dumps(puzzle))
    assert (copy.level, copy.start) == (LEVEL, puzzle.start)
    assert fewest.loads(path.read_bytes(), game="water-sort").level == LEVEL
    with pytest.raises(fewest.PuzzleError, match="its game is not named"):
        fewest.load(path)


def test_a_reading_in_doubt_is_refused() -> None:
    with pytest.raises(fewest.PuzzleError, match="red was seen 5 times"):
        fewest.loads(picture("rrbg", "bggr", "grbr", "", ""), game="water-sort")
