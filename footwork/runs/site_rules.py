"""A chat owner's site rules as they are stored at this moment, so that one that is taken back stops at once."""

import logging

from footwork.core.events import Shape
from footwork.policy.secrets import Secrets
from footwork.policy.site_rules import Rule, SiteRules
from footwork.store.site_rules import SiteRuleRows

_log = logging.getLogger(__name__)


class StoredSiteRules(SiteRules):
    """A request waits on these, so neither fails. Without its rule, it is only judged or asked about again."""

    def __init__(self, rows: SiteRuleRows, secrets: Secrets) -> None:
        super().__init__()
        self._rows = rows
        self._secrets = secrets

    def about(self, shape: Shape) -> Rule | None:
        try:
            return self._rows.about(shape)
        except Exception as error:
            _log.warning("A site rule could not be read (%s)", type(error).__name__)
            return None

    def keep(self, shape: Shape, rule: Rule) -> None:
        try:
            self._rows.keep(shape.model_copy(update={"words": self._secrets.hide(shape.words)}), rule)
        except Exception as error:
            _log.warning("A site rule could not be stored (%s)", type(error).__name__)
