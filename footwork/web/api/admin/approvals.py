"""The list of approvals, a page at a time or whole."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import AwareDatetime, BaseModel, Field

from footwork.app.admin.accounts import names_by_id
from footwork.app.admin.reports import APPROVAL_COLUMNS, approval_rows, as_csv
from footwork.core.event_wording import value_rows
from footwork.store.ledger import ApprovalFilter
from footwork.web.api.admin.forms import Typed, csv_response
from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(prefix="/approvals", route_class=JsonRoute)
PAGE = 25
# At the very ends of the calendar, a moment cannot be put in another time zone.
_Moment = Annotated[AwareDatetime, Field(gt=datetime(1, 1, 3, tzinfo=UTC), lt=datetime(9999, 12, 29, tzinfo=UTC))]


class Search(BaseModel):
    user: Typed | None = None
    site: Typed = ""
    since: _Moment | None = None
    before: _Moment | None = None
    older_than: Typed | None = None

    def among(self, names: dict[str, str]) -> ApprovalFilter:
        owners = [each for each in names if self.user in (None, each)]
        return ApprovalFilter(owners, self.site.strip(), self.since, self.before)


@router.post("")
def page(search: Search, chats: OwnChats) -> object:
    names = names_by_id(chats.store)
    found = chats.store.ledger.latest_approved(search.among(names), PAGE + 1, search.older_than)
    return {
        "people": [{"id": owner, "name": name} for owner, name in names.items()],
        "hasAccounts": chats.store.users.exist(),
        "hasOlder": len(found) > PAGE,
        "entries": [
            {
                "id": each.id,
                "at": each.at,
                "name": names[each.owner],
                "how": each.how,
                "where": each.origin,
                "what": each.headline or each.action,
                "values": value_rows(each.values),
            }
            for each in found[:PAGE]
        ],
    }


@router.post("/csv")
def download(search: Search, chats: OwnChats) -> Response:
    names = names_by_id(chats.store)
    return csv_response(as_csv(APPROVAL_COLUMNS, approval_rows(chats.store, names, search.among(names))))
