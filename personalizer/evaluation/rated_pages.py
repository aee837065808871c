"""The rated pages on which models are compared: from the store, or from tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import sqlalchemy as sa

from personalizer.core.errors import ProteusError
from personalizer.dashboard_data.ratings import PAGE_TYPES
from personalizer.evaluation.spreadsheets import column_key, find_column, numbers, read_table
from personalizer.history import schema
from personalizer.history.store import Store
from personalizer.training.survey import Survey
from visitor_models.interest.comparison import SWEPT_WINDOWS, Reader
from visitor_models.interest.diary import INTERACTION_PATTERNS, TYPICAL_RANGES, VISIT_PATTERNS, Sample
from visitor_models.interest.terms import term_weights
from visitor_models.interest.topics import Document
from visitor_models.interest.weighting import TIME, Values, context, own_ranges, scaled_values

if TYPE_CHECKING:
    import pandas as pd

FEWEST_OF_EACH = 5
# Leaving each user out in turn takes time in proportion to users times rows.
MOST_USERS = 500
MOST_ROWS = 100_000

_USER = ("user", "user_id", "visitor", "participant", "reader")
_RATING = ("read_pref", "rating", "interest", "interest_level")
_DWELL = ("dwell_time", "active_seconds", TIME, "viewing_time")
_TEXT = ("text", "content", "body", "title")
# The news-reading study's indicators, and our own. Any other column may be an id or another rating, so it is ignored.
_INDICATORS = (
    *("viewport_time", "read_ratio", "read_speed", "direction_change_times"),
    *(name for name in TYPICAL_RANGES if name != TIME),
    *VISIT_PATTERNS,
    *INTERACTION_PATTERNS,
)


class Columns(NamedTuple):
    """A table's columns, where they don't have the usual names."""

    user: str | None = None
    rating: str | None = None
    indicators: Sequence[str] = ()


class _Row(NamedTuple):
    values: Values
    rating: float | None
    is_hub: bool | None
    terms: Document


def stored_readers(store: Store, visitor: str | None = None, with_text: bool = False) -> list[Reader]:
    """One visitor's rated pages, or everyone's. Only a page whose reading was measured can be judged."""
    with store.reading() as connection:
        raters = sa.select(schema.ratings.c.visitor).distinct()
        names = [visitor] if visitor else sorted(connection.scalars(raters))
    readers = []
    for name in names:
        survey = Survey(store, name)
        rated = [p for p in survey.pages if p.sample.scaled and (p.sample.rating or p.sample.said_hub)]
        samples = [
            replace(p.sample, day_frequencies={n: p.evidence.diary.day_frequency(p.key, n) for n in SWEPT_WINDOWS})
            for p in rated
        ]
        documents = [terms for _, _, terms in survey.texts(rated)] if with_text else []
        readers += [Reader(samples, survey.rated_blocks, documents)] if samples else []
    return _enough(readers, "Rate pages that you have read with `proteus rate`, or name a table of ratings.")


def table_readers(paths: Sequence[Path], columns: Columns, with_text: bool = False) -> list[Reader]:
    """Each indicator is scaled to its user's own range, as the proxy does. That takes no ratings."""
    by_user: defaultdict[str, list[_Row]] = defaultdict(list)
    for path in paths:
        for user, row in _rows(path, columns, with_text):
            by_user[user].append(row)
    if len(by_user) > MOST_USERS or sum(map(len, by_user.values())) > MOST_ROWS:
        raise ProteusError(f"At most {MOST_USERS} users and {MOST_ROWS:,} rated rows can be compared. Take a sample.")
    readers = []
    for _, rows in sorted(by_user.items()):
        ranges = own_ranges([row.values for row in rows], {})
        ranges = {name: span for name, span in ranges.items() if name not in VISIT_PATTERNS}
        samples = []
        for values, rating, is_hub, _ in rows:
            scaled = {TIME: 0.0} | scaled_values(values, ranges)
            patterns = {name: scaled.get(name, value) for name, value in values.items()}
            samples.append(Sample(context(True, True), scaled, patterns, False, rating, is_hub, values.get(TIME, 0.0)))
        readers.append(Reader(samples, documents=[row.terms for row in rows]))
    return _enough(readers, "A rating of 4 or 5 is high.")


def _enough(readers: list[Reader], advice: str) -> list[Reader]:
    labels = [page.is_high for reader in readers for page in reader.pages]
    if min(high := sum(labels), len(labels) - high) < FEWEST_OF_EACH:
        raise ProteusError(
            f"A comparison needs {FEWEST_OF_EACH} pages of high interest and {FEWEST_OF_EACH} others, "
            f"and there are {high} and {len(labels) - high}. {advice}"
        )
    return readers


def _rows(path: Path, columns: Columns, with_text: bool) -> list[tuple[str, _Row]]:
    table = read_table(path)

    def first_of(names: Sequence[str], missing: str = "") -> str | None:
        found = find_column(table, names)
        if found is None and missing:
            raise ProteusError(f"{path} has no column called {' or '.join(names)}. {missing}")
        return found

    rating = first_of([columns.rating] if columns.rating else _RATING, "Name the ratings with --rating.") or ""
    user = first_of([columns.user], "Check --user.") if columns.user else first_of(_USER)
    text = first_of(_TEXT, "Topics need each page's words.") if with_text else None
    named = columns.indicators or [name for name in (first_of(_DWELL), *_INDICATORS) if name and first_of([name])]
    if not named:
        raise ProteusError(f"{path} has no known indicator, such as dwell_time. Name each with --indicator.")
    ours = {column_key(name): name for name in _INDICATORS} | dict.fromkeys(map(column_key, _DWELL), TIME)
    values = {ours.get(column_key(name), name): numbers(table, name, path).dropna().to_dict() for name in named}
    ratings = numbers(table, rating, path).dropna()
    if len(odd := ratings.index[~ratings.between(1, 5)]):
        raise ProteusError(f"{path}, row {odd[0]}: {rating} must be from 1 to 5, not {ratings[odd[0]]:g}.")
    rated, hubs = ratings.to_dict(), _hubs(table, path)
    users = table[column_key(user)].dropna().to_dict() if user else dict.fromkeys(table.index, path)
    texts = table[column_key(text)].dropna().to_dict() if text else {}
    rows = []
    for row in table.index:
        measured = {name: float(column[row]) for name, column in values.items() if row in column}
        # A page that was listed but never opened has neither a rating nor a reading.
        if measured and (row in rated or hubs.get(row)):
            if row not in users:
                raise ProteusError(f"{path}, row {row}: {user} is empty.")
            terms = term_weights(str(texts.get(row, "")))
            name = str(users[row]).removesuffix(".0").casefold()
            rows.append((name, _Row(measured, rated.get(row), hubs.get(row), terms)))
    return rows


def _hubs(table: pd.DataFrame, path: Path) -> dict[int, bool]:
    hubs = {}
    for row, kind in table["pagetype"].dropna().items() if "pagetype" in table else ():
        if str(kind).casefold() not in PAGE_TYPES:
            raise ProteusError(f"{path}, row {row}: page_type must be content or navigational, not {str(kind)[:40]!r}.")
        hubs[row] = PAGE_TYPES[kind.casefold()]
    return hubs
