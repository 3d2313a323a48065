"""What the person or the judge has said of kinds of request, for all of that person's chats."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine, delete, select
from sqlalchemy.dialects import postgresql, sqlite

from footwork.core.events import Shape
from footwork.core.wording import shorten
from footwork.policy.site_rules import Rule
from footwork.store.database import commit, fetch, fetch_values, is_postgres, lock_until_commit, wipe_deleted
from footwork.store.tables import site_rules

MOST_JUDGEMENTS = 1000
_LONGEST_WORDS = 300
_IS_JUDGED = site_rules.c.rule != "harmless"
_NEWEST_FIRST = site_rules.c.kept_at.desc(), site_rules.c.id.desc()
_MEANINGS: dict[Rule, str] = {
    "harmless": "You said that it changes nothing",
    "read": "Judged to only look something up",
    "background": "Judged to be the page's own housekeeping",
    "change": "Judged to change something",
}


@dataclass(frozen=True)
class KeptRule:
    id: int
    site: str
    words: str
    rule: Rule
    kept_at: datetime

    @property
    def meaning(self) -> str:
        return _MEANINGS[self.rule]

    def describe(self) -> str:
        return f"{self.meaning}: {self.site}  {self.words}"


class SiteRuleRows:
    """One user's stored rules about requests. No other's can be read or deleted through it."""

    def __init__(self, engine: Engine, owner: str) -> None:
        self._engine = engine
        self._owner = owner
        self._own = site_rules.c.owner == owner

    def about(self, shape: Shape) -> Rule | None:
        query = select(site_rules.c.rule).where(self._own, site_rules.c.fingerprint == _fingerprint(shape))
        return next(iter(fetch_values(self._engine, query)), None)

    def keep(self, shape: Shape, rule: Rule) -> None:
        """The person's own word is never replaced by a judgement, nor dropped to make room."""
        said = {"words": _storable(shape.words), "rule": rule, "kept_at": datetime.now(UTC)}
        insert = (postgresql.insert if is_postgres(self._engine) else sqlite.insert)(site_rules)
        upsert = insert.values(
            owner=self._owner, fingerprint=_fingerprint(shape), site=_storable(shape.site), **said
        ).on_conflict_do_update(index_elements=["owner", "fingerprint"], set_=said, where=_IS_JUDGED)
        oldest = select(site_rules.c.id).where(self._own, _IS_JUDGED).order_by(*_NEWEST_FIRST).offset(MOST_JUDGEMENTS)
        with self._engine.begin() as connection:
            lock_until_commit(connection, f"site rules of {self._owner}")
            connection.execute(upsert)
            connection.execute(delete(site_rules).where(site_rules.c.id.in_(oldest)))

    def letting_pass(self) -> list[KeptRule]:
        """Those that spare a card: the person's own and then the judge's, each newest first."""
        query = select(site_rules).where(self._own, site_rules.c.rule != "change").order_by(_IS_JUDGED, *_NEWEST_FIRST)
        rows = fetch(self._engine, query)
        return [KeptRule(row.id, row.site, row.words, row.rule, row.kept_at.replace(tzinfo=UTC)) for row in rows]

    def delete(self, *ids: int) -> None:
        commit(self._engine, delete(site_rules).where(self._own, site_rules.c.id.in_(ids)))

    def delete_all(self) -> None:
        commit(self._engine, delete(site_rules).where(self._own))
        wipe_deleted(self._engine)


def _fingerprint(shape: Shape) -> str:
    return hashlib.sha256(json.dumps([shape.site, shape.key]).encode()).hexdigest()


def _storable(text: str) -> str:
    return "".join(each for each in shorten(text, _LONGEST_WORDS) if each.isprintable())
