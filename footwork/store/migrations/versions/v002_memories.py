"""What people have asked to have remembered."""

import sqlalchemy as sa
from alembic import op

from footwork.store.tables import KEY

revision = "002"
down_revision = "001"


def upgrade() -> None:
    op.create_table(
        "memories",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sqlite_autoincrement=True,
    )
