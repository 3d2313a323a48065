"""The tokens of the HTTP API, and the keys that make a retried start safe."""

import sqlalchemy as sa
from alembic import op

revision = "009"
down_revision = "008"


def upgrade() -> None:
    op.create_table(
        "api_tokens",
        sa.Column("key", sa.String(64), primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("may_approve", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("used_at", sa.DateTime(timezone=True)),
        sa.UniqueConstraint("owner", "name", name="uq_api_tokens_name"),
    )
    op.create_table(
        "api_starts",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("key", sa.String(64), primary_key=True),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("chat_id", sa.String(36), nullable=False),
        sa.Column("process", sa.String(36), nullable=False),
        sa.Column("run", sa.String(36)),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, index=True),
    )
