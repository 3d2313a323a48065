"""Who may read a colleague's chat, and each account's lasting part of TEAM@USER.

From here on a team or a routine can be for chosen people, which an older Footwork would show to everybody.
"""

from collections import Counter

import sqlalchemy as sa
from alembic import op

revision = "011"
down_revision = "010"


def upgrade() -> None:
    op.create_table(
        "chat_readers",
        sa.Column("chat_id", sa.String(36), sa.ForeignKey("chats.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("reader", sa.String(36), sa.ForeignKey("users.id"), primary_key=True, index=True),
        sa.Column("shared_at", sa.DateTime(timezone=True), nullable=False),
    )
    handles = op.create_table(
        "handles",
        sa.Column("user_id", sa.String(36), sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("handle", sa.Text, nullable=False, unique=True),
    )
    accounts = op.get_bind().execute(sa.text("SELECT id, name FROM users ORDER BY name")).all()
    names = {each.id: each.name.partition("~")[0] for each in accounts}
    holders, given = Counter(names.values()), Counter[str]()
    rows = []
    for user_id, name in names.items():
        given[name] += 1
        # Nothing tells which holder of a name a stored reference meant, so then it leads to none of them.
        rows.append({"user_id": user_id, "handle": name if holders[name] == 1 else f"{name}~{given[name] + 1}"})
    op.bulk_insert(handles, rows)
