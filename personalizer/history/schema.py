"""The store's tables. A change here needs a migration; a test compares the two.

A *history* is what one visitor did on one site. Each write to it raises its version and stamps the rows
that it adds, so a reader catches up by asking for the rows above the version that it has. Taking rows
away gives the history a new epoch, which tells readers to start again.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    UniqueConstraint,
)

# The site of what holds on all of a visitor's sites.
EVERYWHERE = ""
# The visitor whose histories are the sites' public traffic. No real visitor's name has a colon.
CROWD = ":crowd"

metadata = MetaData()


def _serial() -> Column[int]:
    # SQLite counts by itself only in a column of exactly this type.
    return Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


def required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def history_table(name: str, *columns: Column[Any], unique: tuple[str, ...]) -> Table:
    """A table whose rows belong to a history. `time` is when it happened, `recorded` when it was stored."""
    return Table(
        name,
        metadata,
        _serial(),
        required("visitor", String),
        required("site", String),
        required("version", BigInteger),
        required("time", Double),
        required("recorded", Double),
        *columns,
        UniqueConstraint(*unique, name=f"{name}_once"),
        Index(f"{name}_by_history", "visitor", "site", "version"),
        info={"unique": unique},
    )


def _events(name: str, *columns: Column[Any]) -> Table:
    """A history table with one row for each `uid`, so that recording an event again adds nothing."""
    return history_table(name, required("uid", BigInteger), *columns, unique=("uid",))


def _by_page(name: str, *columns: Column[Any], key: tuple[str, ...] = ("page",)) -> Table:
    """A history table with one row for each page key, or for each block of a page."""
    own = required("page", String), required("url", String)
    return history_table(name, *own, *columns, unique=("visitor", "site", *key))


# Who may use the proxy, and the installation's own state.

visitors = Table(
    "visitors",
    metadata,
    required("name", String, primary_key=True),
    Column("password_hash", String),
    # A mark that changes whenever the visitor has anything forgotten: see `history.fence`.
    Column("forgot", Double),
)
Index("visitors_who_forgot", visitors.c.forgot)

devices = Table(
    "devices",
    metadata,
    required("id", String, primary_key=True),
    required("visitor", String),
    required("name", String),
    required("port", Integer),
    required("added", Double),
    Column("phone", Boolean),
    # Of a paired device.
    Column("address", String),
    Column("token_hash", String),
    # Of a WireGuard device. Its own private key is shown once and never kept.
    Column("public_key", String),
    Column("listener_key", String),
    UniqueConstraint("visitor", "name", name="devices_named_once"),
    UniqueConstraint("port", name="devices_port_once"),
)

pairing_codes = Table(
    "pairing_codes",
    metadata,
    required("code_hash", String, primary_key=True),
    required("visitor", String),
    required("expires", Double),
)

# The dashboard's one-time sign-in links, and the cookies that they are traded for.
sign_ins = Table(
    "sign_ins",
    metadata,
    required("fingerprint", String, primary_key=True),
    required("visitor", String),
    required("is_link", Boolean),
    required("expires", Double),
)

# One row, which changes whenever a password or a device does.
access_stamp = Table(
    "access_stamp",
    metadata,
    required("id", Integer, primary_key=True, autoincrement=False),
    required("stamp", BigInteger),
)

# Values made once for an installation, such as the key that signs page views.
secrets = Table("secrets", metadata, required("name", String, primary_key=True), required("value", String))

# One row: the last reading of the machine's clock. See `history.clock`.
clock = Table(
    "clock",
    metadata,
    required("id", Integer, primary_key=True, autoincrement=False),
    *(required(name, Double) for name in ("seen", "trusted", "held")),
)


# The histories, and the tables whose rows belong to one.

histories = Table(
    "histories",
    metadata,
    required("visitor", String, primary_key=True),
    required("site", String, primary_key=True),
    required("epoch", BigInteger),
    required("version", BigInteger),
    required("written", Double),
    # A digest of the state that its models were last fitted to.
    Column("fitted", BigInteger),
)

tunnels = history_table(
    "tunnels",
    required("host", String),
    required("reason", String),
    required("device", String),
    required("program", String),
    Column("until", Double),
    unique=("visitor", "site", "host", "device", "program"),
)

visits = _events(
    "visits",
    required("url", String),
    required("device", String),
    required("phone", Boolean),
    Column("source", String),
    Column("anchor", String),
    Column("skipped", JSON(none_as_null=True)),
    required("step", String),
)
Index("visits_by_time", visits.c.visitor, visits.c.time, visits.c.site)
# Without this index, a site's latest visits would be looked for among the visits to all sites.
Index("visits_on_site_by_time", visits.c.visitor, visits.c.site, visits.c.time)

# What each request for a remembered page did. `cookies` are hashes of the names of those that it changed.
answers = _events("answers", required("url", String), required("kind", String), required("cookies", JSON))

# Each day on which the visitor opened something that is not yet remembered. It is known only by a keyed hash.
sightings = history_table(
    "sightings",
    required("view", BigInteger),
    required("digest", String),
    required("day", Integer),
    unique=("visitor", "site", "digest", "day"),
)

pages = _by_page(
    "pages",
    required("title", String),
    required("heading", String),
    required("is_content", Boolean),
    required("terms", JSON),
)
Index("pages_by_time", pages.c.visitor, pages.c.time)
Index("pages_on_site_by_time", pages.c.visitor, pages.c.site, pages.c.time)

observations = _events(
    "observations",
    required("url", String),
    required("view", BigInteger),
    required("evidence", String),
    required("wanted", JSON),
    required("signatures", JSON),
    Column("template", String),
)

# What became of our edits on each page view. See `profile.receptions`.
receptions = _events("receptions", *(required(name, String) for name in ("url", "fate", "kind", "block")))

# Each link that was followed from a list. `target` is its URL, or a keyed hash of one that is not remembered.
links_taken = _events(
    "links_taken",
    required("url", String),
    required("target", String),
    required("places", JSON),
    required("heading", String),
    required("is_personal", Boolean),
)

# Keyed hashes of the items that each list or thread has shown. See `profile.editions`.
editions = _by_page("editions", required("view", BigInteger), required("marks", String), required("fresh", Integer))

# Where the visitor stopped reading each long page. `paragraph` is null once they have finished.
stops = _by_page("stops", required("phone", Boolean), Column("paragraph", JSON(none_as_null=True)))

plans = _by_page("plans", required("plan", JSON))

# What training has fitted. It can all be fitted again from the other tables.
models = history_table("models", required("name", String), required("data", JSON), unique=("visitor", "site", "name"))
Index("models_by_name", models.c.visitor, models.c.name)

choices = history_table(
    "choices",
    required("kind", String),
    required("subject", String),
    required("url", String),
    required("label", String),
    required("value", JSON),
    unique=("visitor", "site", "kind", "subject"),
)

# Each time that the visitor asked for a page as the site sent it.
originals = _events("originals", required("url", String))

# Each reason for which the site's pages were passed on as they came. `time` is that of the last such page.
passes = history_table("passes", required("reason", String), unique=("visitor", "site", "reason"))

# The portal's copy of each block. `time` is that of the last attempt, and `fetched` that of the last success.
clippings = _by_page(
    "clippings",
    required("block", String),
    required("label", String),
    required("markup", String),
    Column("fetched", Double),
    required("fault", String),
    key=("page", "block"),
)

ratings = _by_page(
    "ratings", required("block", String), Column("rating", Integer), Column("is_hub", Boolean), key=("page", "block")
)

readings = _events(
    "readings",
    required("url", String),
    required("phone", Boolean),
    required("is_content", Boolean),
    required("amounts", JSON),
    required("blocks", JSON),
    required("labels", JSON),
)
Index("readings_by_time", readings.c.visitor, readings.c.time)

layouts = _by_page("layouts", required("viewport", JSON), required("heights", JSON))

savings = _events("savings", required("url", String), required("taps", Integer), required("screens", Double))
Index("savings_by_time", savings.c.visitor, savings.c.time, savings.c.taps, savings.c.screens)

shop_views = _events("shop_views", required("stage", String), required("url", String), required("cart", String))
Index("shop_views_by_time", shop_views.c.visitor, shop_views.c.time)
Index("shop_views_by_shop", shop_views.c.visitor, shop_views.c.site, shop_views.c.time)

# The visitor's word on whether a visit to a shop ended in a purchase. `uid` is that of a view in the visit.
errand_labels = _events("errand_labels", required("bought", Boolean))


def _earlier(table: Table) -> Table:
    common = ("id", "visitor", "site", "version", "time", "recorded")
    own = (
        Column(column.name, column.type, nullable=column.nullable) for column in table.c if column.name not in common
    )
    return _events(f"earlier_{table.name}", *own)


# For each of these tables, the rows that newer ones have replaced: see `history.replaced`.
EARLIER = {table: _earlier(table) for table in (pages, ratings, choices, layouts)}


HISTORY_TABLES = [table for table in metadata.tables.values() if "unique" in table.info]
