"""Accounts, and an owner for each chat."""

import sqlalchemy as sa
from alembic import op

from footwork.store.migrations import first_ledger

revision = "005"
down_revision = "004"


def upgrade() -> None:
    _make_room_for_workers()
    op.create_table(
        "users",
        sa.Column("id", sa.String(36), primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("is_admin", sa.Boolean, nullable=False),
        sa.Column("state", sa.String(20), nullable=False, server_default="active"),
        sa.Column("password_hash", sa.Text),
        sa.Column("identity", sa.Text, unique=True),
        sa.Column("subject", sa.Text),
        sa.Column("stamp", sa.String(32), nullable=False, server_default=""),
    )
    op.create_table(
        "sign_ins",
        sa.Column("key", sa.String(64), primary_key=True),
        sa.Column("user_id", sa.String(36), sa.ForeignKey("users.id"), nullable=False),
        sa.Column("stamp", sa.String(32), nullable=False),
        sa.Column("ends_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.add_column("chats", sa.Column("owner", sa.Text, nullable=False, server_default=""))
    has_words = sa.text("words IS NOT NULL")
    op.create_index("ix_events_with_words", "events", ["chat_id"], sqlite_where=has_words, postgresql_where=has_words)
    _add_ledger_and_rules()
    op.drop_index("ix_chats_updated_at", "chats")
    op.create_index("ix_chats_newest", "chats", ["owner", "updated_at", "id"])


def _make_room_for_workers() -> None:
    op.add_column("chats", sa.Column("held_by", sa.String(36)))
    op.add_column("chats", sa.Column("stop_asked", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("batches", sa.Column("briefing", sa.Text))
    op.add_column("batch_rows", sa.Column("holder", sa.String(36)))
    op.add_column("batch_rows", sa.Column("report", sa.Text))
    op.create_index("ix_batch_rows_held", "batch_rows", ["holder", "status"])
    op.create_table(
        "workers",
        sa.Column("process", sa.String(36), primary_key=True),
        sa.Column("takes_work", sa.Boolean, nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "listeners",
        sa.Column("process", sa.String(36), primary_key=True),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("port", sa.Integer, nullable=False),
        sa.Column("addresses", sa.Text, nullable=False),
    )


def _add_ledger_and_rules() -> None:
    spend = op.create_table(
        "spend",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("month", sa.String(7), primary_key=True),
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("calls", sa.BigInteger, nullable=False),
        sa.Column("dollars", sa.Double, nullable=False),
        sa.Column("unpriced_input", sa.BigInteger, nullable=False),
        sa.Column("unpriced_output", sa.BigInteger, nullable=False),
    )
    approvals = op.create_table(
        "approvals",
        sa.Column("id", sa.String(36), primary_key=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False, index=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("chat_id", sa.String(36), nullable=False),
        sa.Column("run", sa.String(36)),
        sa.Column("how", sa.String(20), nullable=False),
        sa.Column("kind", sa.String(20), nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("sent", sa.Text, nullable=False),
    )
    op.create_table(
        "budgets",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("dollars", sa.Double),
    )
    op.create_table(
        "model_prices",
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("input", sa.Double, nullable=False),
        sa.Column("output", sa.Double, nullable=False),
    )
    op.create_table(
        "reachable_hosts",
        sa.Column("entry", sa.Text, primary_key=True),
    )
    first_ledger.fill(op.get_bind(), spend, approvals)
