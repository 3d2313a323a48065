"""The page of budgets and spending, and each person's own figures."""

from datetime import UTC, datetime

from fastapi import APIRouter, Response
from pydantic import BaseModel

from footwork.app.admin import rules
from footwork.app.admin.accounts import names_by_id
from footwork.app.admin.reports import SPEND_COLUMNS, as_csv, spend_rows, spending
from footwork.policy.prices import STAND_IN_PRICE
from footwork.store.ledger import EVERYBODY, month_of
from footwork.web.api.admin.forms import Typed, csv_response
from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(prefix="/spend", route_class=JsonRoute)
for_everybody = APIRouter()


class BudgetForm(BaseModel):
    user: Typed | None = None
    dollars: Typed


class PriceForm(BaseModel):
    model: Typed
    reading: Typed
    writing: Typed


@for_everybody.post("/own-spend")
def own_spend(chats: OwnChats) -> object:
    store = chats.store
    spent = store.ledger.spent(month=month_of(datetime.now(UTC)), owner=store.owner)
    return {"dollars": sum(each.dollars for each in spent), "budget": store.rules.budget_of(store.owner)}


@router.post("")
def describe(chats: OwnChats) -> object:
    store = chats.store
    names, budgets, active = names_by_id(store), store.rules.budgets(), {each.id for each in store.users.all()}
    spent = spending(store, names)
    unpriced = {model: None for each in spent for model in each.guessed_models}
    return {
        "month": month_of(datetime.now(UTC)),
        "budget": budgets.get(EVERYBODY),
        "hasAccounts": bool(active),
        "people": [
            {
                "id": owner,
                "name": name,
                "isActive": owner in active,
                "hasOwnBudget": owner in budgets,
                "budget": store.rules.budget_of(owner),
            }
            for owner, name in names.items()
        ],
        "spent": [{"month": each.month, "user": each.owner, "dollars": each.dollars} for each in spent],
        "prices": [{"model": model, "price": price} for model, price in (unpriced | store.rules.prices()).items()],
        "standIn": STAND_IN_PRICE,
    }


@router.post("/csv")
def download(chats: OwnChats) -> Response:
    names = names_by_id(store := chats.store)
    return csv_response(as_csv(SPEND_COLUMNS, spend_rows(store, names, spending(store, names))))


@router.post("/budget")
def set_budget(form: BudgetForm, chats: OwnChats) -> object:
    owner = EVERYBODY if form.user is None else chats.store.users.get(form.user).id
    return {"budget": rules.set_budget(chats.store.rules, owner, form.dollars)}


@router.post("/price")
def set_price(form: PriceForm, chats: OwnChats) -> object:
    return rules.set_price(chats.store.rules, form.model, form.reading, form.writing)
