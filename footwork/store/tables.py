"""Today's schema. Every change to it needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)
from sqlalchemy.sql import false

metadata = MetaData()
# A number that counts up. SQLite counts only in a column called INTEGER, which on PostgreSQL ends at two billion.
KEY = BigInteger().with_variant(Integer, "sqlite")

users = Table(
    "users",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("is_admin", Boolean, nullable=False),
    Column("state", String(20), nullable=False, server_default="active"),
    Column("password_hash", Text),
    Column("identity", Text, unique=True),
    Column("subject", Text),
    Column("stamp", String(32), nullable=False, server_default=""),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("key", String(64), primary_key=True),
    Column("user_id", ForeignKey("users.id"), nullable=False),
    Column("stamp", String(32), nullable=False),
    Column("ends_at", DateTime(timezone=True), nullable=False),
)

api_tokens = Table(
    "api_tokens",
    metadata,
    Column("key", String(64), primary_key=True),
    Column("owner", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("may_approve", Boolean, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("used_at", DateTime(timezone=True)),
    UniqueConstraint("owner", "name", name="uq_api_tokens_name"),
)

# By the hash of an idempotency key. A row is made before its chat, and outlasts it.
api_starts = Table(
    "api_starts",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("key", String(64), primary_key=True),
    Column("fingerprint", String(64), nullable=False),
    Column("chat_id", String(36), nullable=False),
    Column("process", String(36), nullable=False),
    Column("run", String(36)),
    Column("created_at", DateTime(timezone=True), nullable=False, index=True),
)

invitations = Table(
    "invitations",
    metadata,
    Column("folded_name", Text, primary_key=True),
    Column("key", String(64), nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("is_admin", Boolean, nullable=False),
    Column("stamp", String(32)),
    Column("made_by", String(36)),
    Column("ends_at", DateTime(timezone=True), nullable=False),
)

chats = Table(
    "chats",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("title", Text, nullable=False),
    Column("title_words", Text, nullable=False),
    Column("updated_at", DateTime(timezone=True), nullable=False),
    Column("memory", Text),
    Column("owner", Text, nullable=False, server_default=""),
    # The process that may run in it, and whether another wants that run stopped.
    Column("held_by", String(36)),
    Column("stop_asked", Boolean, nullable=False, server_default=false()),
    Index("ix_chats_newest", "owner", "updated_at", "id"),
)

runs = Table(
    "runs",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("chat_id", ForeignKey("chats.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("process", String(36), nullable=False),
    # Null while the run is under way.
    Column("status", String(20), index=True),
)

events = Table(
    "events",
    metadata,
    Column("position", KEY, primary_key=True),
    Column("chat_id", ForeignKey("chats.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("data", Text, nullable=False),
    # What a search looks through, in folded case because SQL folds only ASCII.
    Column("words", Text),
)
# Few events have words, and a search must not read all the others.
_HAS_WORDS = events.c.words.is_not(None)
Index("ix_events_with_words", events.c.chat_id, sqlite_where=_HAS_WORDS, postgresql_where=_HAS_WORDS)

memories = Table(
    "memories",
    metadata,
    Column("id", KEY, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    # People delete by number, so a number must never pass to another memory.
    sqlite_autoincrement=True,
)

site_rules = Table(
    "site_rules",
    metadata,
    Column("id", KEY, primary_key=True),
    Column("owner", Text, nullable=False),
    # Of the site and the kind of request, which a page can make too long for an index.
    Column("fingerprint", String(64), nullable=False),
    Column("site", Text, nullable=False),
    Column("words", Text, nullable=False),
    Column("rule", String(20), nullable=False),
    Column("kept_at", DateTime(timezone=True), nullable=False),
    UniqueConstraint("owner", "fingerprint", name="uq_site_rules_shape"),
    sqlite_autoincrement=True,
)

batches = Table(
    "batches",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("chat_id", ForeignKey("chats.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("fingerprint", String(64), nullable=False, index=True),
    Column("plan", Text, nullable=False),
    # The one that is working on it, if any.
    Column("process", String(36)),
    Column("briefing", Text),
    # The latest that worked on it.
    Column("run", String(36)),
    Column("created_at", DateTime(timezone=True), nullable=False),
)

batch_rows = Table(
    "batch_rows",
    metadata,
    Column("batch_id", ForeignKey("batches.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("fingerprint", String(64), nullable=False, index=True),
    Column("status", String(20), nullable=False),
    Column("inputs", Text, nullable=False),
    Column("outputs", Text, nullable=False),
    Column("problem", Text, nullable=False),
    # The one process that may send it, and what a worker has said of it.
    Column("holder", String(36)),
    Column("report", Text),
    Column("was_sent_earlier", Boolean, nullable=False, server_default=false()),
    # As in `sent_marks.Mark`, once it is being sent.
    Column("turn", BigInteger, index=True),
    Column("replaced", String(64)),
    Column("subject", String(64)),
    Index("ix_batch_rows_held", "holder", "status"),
)

# What stays of a row that was sent when its chat is deleted.
sent_marks = Table(
    "sent_marks",
    metadata,
    Column("fingerprint", String(64), primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("status", String(20), nullable=False),
    Column("turn", BigInteger, index=True),
    Column("replaced", String(64)),
    Column("subject", String(64)),
)

workers = Table(
    "workers",
    metadata,
    Column("process", String(36), primary_key=True),
    Column("takes_work", Boolean, nullable=False),
    Column("seen_at", DateTime(timezone=True), nullable=False),
)

listeners = Table(
    "listeners",
    metadata,
    Column("process", String(36), primary_key=True),
    Column("host", Text, nullable=False),
    Column("port", Integer, nullable=False),
    Column("addresses", Text, nullable=False),
)

schedules = Table(
    "schedules",
    metadata,
    Column("id", KEY, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("chat_id", ForeignKey("chats.id", ondelete="SET NULL")),
    Column("plan", Text, nullable=False),
    Column("paused", Boolean, nullable=False),
    Column("settled_at", DateTime(timezone=True), nullable=False),
    Column("activity", String(20), nullable=False),
    Column("news", Text, nullable=False),
    Column("standing", Text),
    sqlite_autoincrement=True,
)

schedule_results = Table(
    "schedule_results",
    metadata,
    Column("schedule_id", ForeignKey("schedules.id", ondelete="CASCADE"), primary_key=True),
    Column("chat_id", ForeignKey("chats.id", ondelete="CASCADE"), nullable=False),
    Column("answer", Text, nullable=False),
    Column("at", DateTime(timezone=True), nullable=False),
)

# The ledger. It has no foreign keys, since it outlasts chats, and begins before there are accounts.
spend = Table(
    "spend",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("month", String(7), primary_key=True),
    Column("model", Text, primary_key=True),
    Column("calls", BigInteger, nullable=False),
    Column("dollars", Double, nullable=False),
    # The tokens of the calls that came with no price.
    Column("unpriced_input", BigInteger, nullable=False),
    Column("unpriced_output", BigInteger, nullable=False),
)

approvals = Table(
    "approvals",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("at", DateTime(timezone=True), nullable=False, index=True),
    Column("owner", Text, nullable=False),
    Column("chat_id", String(36), nullable=False),
    Column("run", String(36)),
    Column("how", String(20), nullable=False),
    Column("kind", String(20), nullable=False),
    Column("origin", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("sent", Text, nullable=False),
    Column("headline", Text, nullable=False, server_default=""),
    Column("details", Text, nullable=False, server_default="[]"),
)

budgets = Table(
    "budgets",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("dollars", Double),
)

model_prices = Table(
    "model_prices",
    metadata,
    Column("model", Text, primary_key=True),
    Column("input", Double, nullable=False),
    Column("output", Double, nullable=False),
)

reachable_hosts = Table(
    "reachable_hosts",
    metadata,
    Column("entry", Text, primary_key=True),
)
