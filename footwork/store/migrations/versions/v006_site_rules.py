"""What need not be asked about on a site, and the rest of a card in the ledger."""

import sqlalchemy as sa
from alembic import op

from footwork.store.tables import KEY

revision = "006"
down_revision = "005"


def upgrade() -> None:
    op.create_table(
        "site_rules",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("words", sa.Text, nullable=False),
        sa.Column("rule", sa.String(20), nullable=False),
        sa.Column("kept_at", sa.DateTime(timezone=True), nullable=False),
        sa.UniqueConstraint("owner", "fingerprint", name="uq_site_rules_shape"),
        sqlite_autoincrement=True,
    )
    op.add_column("approvals", sa.Column("headline", sa.Text, nullable=False, server_default=""))
    op.add_column("approvals", sa.Column("details", sa.Text, nullable=False, server_default="[]"))
