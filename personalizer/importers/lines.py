"""Reading a file as lines or as JSON."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from personalizer.core.errors import ProteusError
from personalizer.core.user_files import opened
from personalizer.importers.file_views import BadLine

LONGEST_LINE = 2**20
LARGEST_JSON = 2**29


@contextmanager
def opened_text(path: Path) -> Iterator[io.TextIOWrapper]:
    """A byte that is not text becomes U+FFFD, and so spoils only its own line."""
    with opened(path) as file:
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        with io.TextIOWrapper(file, encoding, "replace") as text:
            yield text


def numbered_lines(path: Path, longest: int = LONGEST_LINE) -> Iterator[tuple[int, str | BadLine]]:
    """The lines that are not blank. A gzipped file that is cut short gives what it has."""
    number = 0
    with opened_text(path) as text:
        try:
            while line := text.readline(longest):
                number += 1
                if len(line) == longest:
                    while len(line) == longest and not line.endswith("\n"):
                        line = text.readline(longest)
                    yield number, BadLine(f"line {number}", f"it has over {longest:,} characters")
                # Files that were joined end to end have byte order marks inside.
                elif line := line.strip().removeprefix("\ufeff"):
                    yield number, line
        except EOFError, zlib.error, gzip.BadGzipFile:
            yield number + 1, BadLine(f"line {number + 1}", "the file is damaged or cut short from here on")


def parsed[T, V](
    items: Iterable[tuple[int, T | BadLine]], parse: Callable[[T], Iterable[V]], unit: str = "line"
) -> Iterator[V | BadLine]:
    """`parse` refuses an item by raising `ValueError` or `ProteusError`, with the reason."""
    for number, item in items:
        try:
            yield from [item] if isinstance(item, BadLine) else parse(item)
        except (ValueError, ProteusError) as error:
            yield BadLine(f"{unit} {number}", str(error))


def json_value(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError("it is not JSON") from error


def json_file(path: Path) -> Any:
    with opened_text(path) as file:
        return json_text(file, path)


def json_text(file: io.TextIOBase, path: Path) -> Any:
    text = file.read(LARGEST_JSON)
    if len(text) == LARGEST_JSON:
        raise ProteusError(f"{path} holds over {LARGEST_JSON // 2**20} MiB of JSON. Export a shorter time.")
    try:
        return json_value(text)
    except ValueError as error:
        raise ProteusError(f"{path} is damaged or cut short: {error.__cause__}.") from error


def fields_of(value: Any) -> Mapping[str, Any]:
    """A JSON object by its keys in lower case. Anything else has no fields."""
    return {key.strip().lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def text_of(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""
