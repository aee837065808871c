"""The places of followed links, the items of lists, and where reading stopped."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    by_page = ("visitor", "site", "page")
    text, number, flag = sa.String(), sa.BigInteger(), sa.Boolean()
    link = {"url": text, "target": text, "places": sa.JSON(), "heading": text}
    _history_table("links_taken", ("uid",), uid=number, **link, is_personal=flag)
    _history_table("editions", by_page, page=text, url=text, view=number, marks=text, fresh=sa.Integer())
    _history_table("stops", by_page, page=text, url=text, phone=flag)
    op.add_column("stops", sa.Column("paragraph", sa.JSON()))


def _history_table(name: str, unique: tuple[str, ...], **columns: Any) -> None:
    common: dict[str, Any] = {"visitor": sa.String(), "site": sa.String(), "version": sa.BigInteger()}
    common |= {"time": sa.Double(), "recorded": sa.Double()}
    op.create_table(
        name,
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        *(sa.Column(column, kind, nullable=False) for column, kind in (common | columns).items()),
        sa.UniqueConstraint(*unique, name=f"{name}_once"),
    )
    op.create_index(f"{name}_by_history", name, ["visitor", "site", "version"])
