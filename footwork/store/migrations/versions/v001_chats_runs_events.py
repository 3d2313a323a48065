"""Chats, their runs and their events."""

import sqlalchemy as sa
from alembic import op

from footwork.store.tables import KEY

revision = "001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "chats",
        sa.Column("id", sa.String(36), primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("title_words", sa.Text, nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False, index=True),
        sa.Column("memory", sa.Text),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.String(36), primary_key=True),
        sa.Column("chat_id", sa.String(36), sa.ForeignKey("chats.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("process", sa.String(36), nullable=False),
        sa.Column("status", sa.String(20), index=True),
    )
    op.create_table(
        "events",
        sa.Column("position", KEY, primary_key=True),
        sa.Column("chat_id", sa.String(36), sa.ForeignKey("chats.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("words", sa.Text),
    )
