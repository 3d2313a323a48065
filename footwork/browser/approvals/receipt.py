"""A run's receipt: each approved change, whether it left the browser, and the site's own notice."""

import re

from footwork.browser.approvals.action_record import Approval, Record
from footwork.browser.observe.snapshot import Observation
from footwork.browser.observe.view_as_text import one_line, without_cards
from footwork.core.events import SiteReply
from footwork.policy.oversight import Oversight

_LONGEST_REPLY = 400
_UNFINISHED = re.compile(r"(?:…|\.\.\.)$|^\W*(?:loading|please wait)\b", re.IGNORECASE)


class Receipt:
    def __init__(self, oversight: Oversight) -> None:
        self._oversight = oversight

    def enter(self, record: Record, approval: Approval) -> None:
        """Called again whenever more is known. A sign-in changes nothing, and is left out."""
        if record.is_sign_in:
            return
        if approval.reply is None:
            asked, url = approval.asked, self._oversight.secrets.hide_in_address(record.page)
            approval.reply = SiteReply(
                url=url, action=asked.action, text="", headline=asked.headline, values=asked.values, outcome="unseen"
            )
            self._oversight.receipt.append(approval.reply)
        if approval.asked.subject == "drafts":
            approval.reply.outcome = "draft"
        elif approval.answers and not any(approval.answers):
            approval.reply.outcome = "error"
        elif record.wrote and not record.is_unwatched:
            approval.reply.outcome = "sent" if record.is_plainly_sent and not approval.is_unclear else "unclear"
        elif not record.is_confirmation:
            approval.reply.outcome = "unseen"

    def hear(self, record: Record, seen: Observation) -> None:
        """Until the agent next acts, since "Please wait" may yet give way to the real reply."""
        approval = record.approval or record.standing
        if not approval or not approval.reply or seen.tab_id != record.tab:
            return
        page = seen.page
        told = [each for each in page.banners if each not in record.notices or each in page.messages]
        # Any other live region counts only if it has just changed. On a new page it is more often a counter.
        if not told and page.document_id == record.document:
            told = [*(each for each in page.notices if each not in record.notices), *page.messages]
        told += [seen.dialog.message] if seen.dialog and seen.dialog.kind == "alert" else []
        whole = list(dict.fromkeys(each for each in told if re.search(r"\w", each) and not _UNFINISHED.search(each)))
        # A toast is often inside a live region, and both say the same.
        distinct = [each for each in whole if not any(each in other for other in whole if other != each)]
        if distinct:
            text = without_cards(self._oversight.secrets.hide(" · ".join(distinct)))
            approval.reply.text = one_line(text, _LONGEST_REPLY)
