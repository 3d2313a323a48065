"""Routines and tasks that run by the clock."""

import sqlalchemy as sa
from alembic import op

from footwork.store.tables import KEY

revision = "004"
down_revision = "003"


def upgrade() -> None:
    op.create_table(
        "schedules",
        sa.Column("id", KEY, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        sa.Column("chat_id", sa.String(36), sa.ForeignKey("chats.id", ondelete="SET NULL")),
        sa.Column("plan", sa.Text, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("settled_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("activity", sa.String(20), nullable=False),
        sa.Column("news", sa.Text, nullable=False),
        sa.Column("standing", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "schedule_results",
        sa.Column("schedule_id", KEY, sa.ForeignKey("schedules.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("chat_id", sa.String(36), sa.ForeignKey("chats.id", ondelete="CASCADE"), nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
    )
