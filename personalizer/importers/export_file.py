"""Reading what `proteus export` writes, by the tables' own definitions, so a new table needs no code here."""

import json
import math
from collections.abc import Iterator
from dataclasses import make_dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from personalizer.core.addresses import respelled, site_of
from personalizer.core.errors import ProteusError
from personalizer.history import schema
from personalizer.history.records import Record
from personalizer.history.visitors import checked_name
from personalizer.importers.file_views import LATEST, BadLine
from personalizer.importers.lines import fields_of, json_value, numbered_lines, parsed
from personalizer.profile.profile import Profile
from personalizer.your_data.export import HEADING, VERSION, exported_columns

# A fitted model is one row.
LONGEST_ROW = 2**26


def read_export(path: Path) -> Iterator[Record | BadLine]:
    tables = {table.name: table for table in schema.HISTORY_TABLES}
    is_open = False
    _check_version(path)

    def parse(line: str) -> Iterator[Record]:
        nonlocal is_open
        entry = fields_of(json_value(line))
        if HEADING in entry or "end" in entry:
            is_open = HEADING in entry
        elif isinstance(name := entry.get("table"), str) and name in tables:
            yield _record(tables[name], entry.get("row"))
        else:
            raise ValueError("it names no table that this Proteus has")

    def ending() -> Iterator[BadLine]:
        if is_open:
            yield BadLine("the end", "the closing line is missing, so the file was cut short")

    return chain(parsed(numbered_lines(path, LONGEST_ROW), parse), ending())


def _check_version(path: Path) -> None:
    _, first = next(numbered_lines(path))
    try:
        version = fields_of(json_value(str(first))).get(HEADING)
    except ValueError:
        version = None
    if not isinstance(version, int):
        raise ProteusError(f"{path} does not start as an export does. It must keep one JSON object a line.")
    if version > VERSION:
        raise ProteusError(f"{path} was exported by a newer Proteus. Upgrade this one.")


@cache
def _record_type(table: sa.Table) -> type[Record]:
    """A record class for a table, whose records give way to what the store holds already."""
    names = [column.name for column in exported_columns(table)]
    return make_dataclass(table.name, names, bases=(Record,), namespace={"table": table}, slots=True)


@cache
def _shapes(table: sa.Table) -> list[tuple[str, bool, type]]:
    return [
        (column.name, bool(column.nullable), object if isinstance(column.type, sa.JSON) else column.type.python_type)
        for column in exported_columns(table)
    ]


def _record(table: sa.Table, given: Any) -> Record:
    given = fields_of(given)
    row = {name: _checked(name, given.get(name), nullable, kind) for name, nullable, kind in _shapes(table)}
    row |= respelled(row)
    if row["visitor"] != schema.CROWD:
        checked_name(row["visitor"])
    if not 0 <= row["time"] < LATEST:
        raise ValueError('its "time" is not in seconds since 1970')
    if row.get("url") and row["site"] not in (site_of(row["url"]), schema.EVERYWHERE):
        raise ValueError('its "url" is not on its "site"')
    if table is schema.visits:
        _check_visit(row)
    else:
        _check_usable(table, row)
    return _record_type(table)(**row)


def _checked(name: str, value: Any, nullable: bool, kind: type) -> Any:
    match value:
        case None:
            fits = nullable or kind is object
        case _ if kind is object:
            fits = _is_plain_json(value)
        case bool():
            fits = kind is bool
        case int():
            fits = kind in (int, float) and abs(value) < 2**63
        case float():
            fits = kind is float and math.isfinite(value)
        case _:
            fits = kind is str and isinstance(value, str) and value == value.encode(errors="ignore").decode()
            fits = fits and "\0" not in value
    if not fits:
        raise ValueError(f'its "{name}" is missing or of the wrong kind')
    return value


def _is_plain_json(value: Any) -> bool:
    try:
        return bool(json.dumps(value, allow_nan=False))
    except ValueError, RecursionError:
        return False


def _check_visit(row: dict[str, Any]) -> None:
    skipped = row["skipped"] or []
    if not isinstance(skipped, list):
        raise ValueError('its "skipped" is not a list')
    for url in (row["url"], row["source"] or row["url"], *skipped):
        if not isinstance(url, str) or not site_of(url):
            raise ValueError("it holds a URL that is no web address")


def _check_usable(table: sa.Table, row: dict[str, Any]) -> None:
    """A row that a profile cannot take would end the personalizing of its site for as long as it was stored."""
    for feed in Profile().feeds():
        if feed.table is table:
            try:
                feed.take([[row.get(name, 0) for name in feed.columns.split()]])
            except Exception as error:
                raise ValueError(f"it is not in the form that {table.name} have") from error
