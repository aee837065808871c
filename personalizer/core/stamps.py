"""Dates, times and counters: what changes in an item while the item stays the same."""

import re

_MONTH = (
    r"(?:jan|feb|fév|m[aä]r|apr|avr|abr|ma[iy]|ju[nil]|aug|ago|aoû|sep|o[ck]t|nov|d[eé][cz]|ene|dic)"
    r"(?:uary?|ruary?|ch|z|il|[eiy]|ust|tember|ober|ember)?\b\.?"
)
_SPAN = r"(?:second|sec|minute|min|hour|hr|day|week|month|year|yr|mo|[smhdwy])s?\b\.?"
_DATE = rf"""
    \d{{4}}[-/.年]\d\d?[-/.月]\d\d?日? | \d\d?[-/]\d\d?[-/]\d{{2,4}} | \d\d?\.\d\d?\.\d{{4}}
    | \d\d?(?:\.|st|nd|rd|th)?\s{_MONTH}(?:,?\s\d{{4}})? | {_MONTH}\s\d\d?(?:st|nd|rd|th)?\b(?:,?\s'?\d{{2,4}}\b(?!:))?
"""
DATE = re.compile(rf"\b(?:{_DATE})", re.IGNORECASE | re.VERBOSE)
STAMP = re.compile(
    rf"""\b(?: {_DATE} | \d\d?:\d\d(?::\d\d)?(?:\s?[ap]\.?m\b\.?)?
        | (?:about\s)?(?:\d+|an?|one)\s?{_SPAN}\sago | \d+[mhdwy]$ | (?:just\snow|yesterday|last\s(?:week|month|year))\b
        | (?:vor|hace|il\sy\sa)\s\d+\s\w+ | \d+\s\w+\s(?:fa|geleden|temu|назад)\b
    )""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_PART_OF_ANY_STAMP = re.compile(r"\d|ago|now|yesterday|last")
# "12", "£3.50", "3 replies", "Likes: 4", "Reply (2)". A word and a bare number may be a name: "Order 100006".
COUNTER = re.compile(r"[\W\d]*|\W*\d[\d.,]*[kKmM]?(?: [^\W\d]+){0,6}\W?|[^\d:(]{1,24}(?::|\() ?\W?\d[\d.,]*[kKmM]?\)?")


def has_stamp(text: str) -> bool:
    """Most texts are ruled out ten times as quickly as `STAMP` would."""
    return bool(_PART_OF_ANY_STAMP.search(text.casefold()) and STAMP.search(text))
