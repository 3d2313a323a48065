"""The links by which a person chooses their password."""

import sqlalchemy as sa
from alembic import op

revision = "010"
down_revision = "009"


def upgrade() -> None:
    op.create_table(
        "invitations",
        sa.Column("folded_name", sa.Text, primary_key=True),
        sa.Column("key", sa.String(64), nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("is_admin", sa.Boolean, nullable=False),
        sa.Column("stamp", sa.String(32)),
        sa.Column("made_by", sa.String(36)),
        sa.Column("ends_at", sa.DateTime(timezone=True), nullable=False),
    )
