"""A landing: where on its page an offer ends, if not at the top."""

import msgspec


class _Landing(msgspec.Struct, frozen=True, tag=True):
    pass


class AtPlace(_Landing, frozen=True):
    """The link that stands at a place in a list, whichever that is today. See `page.places`."""

    # The key of the section that the list is in. Empty for the page's content as a whole.
    section: str
    shape: int
    # Among the section's links of that shape. The last is -1.
    rank: int
    # How many links of any kind may stand between it and that end of its list.
    lead: int = 0


class AtUsualStart(_Landing, frozen=True):
    """The block at which the visitor nearly always starts to read that page."""


class AtParagraph(_Landing, frozen=True):
    """proxy_addons/browser/paragraphs.js says what these are."""

    mark: int
    nth: int
    share: float


class AtItems(_Landing, frozen=True):
    """Each item's block key, its link as it is written, and its first words."""

    items: tuple[tuple[str, str, str], ...]


type Landing = AtPlace | AtUsualStart | AtParagraph | AtItems
