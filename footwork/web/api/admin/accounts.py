"""The Accounts page, and the private hosts that those accounts may open."""

from fastapi import APIRouter
from pydantic import BaseModel

from footwork.app.admin import accounts
from footwork.app.admin.rules import change_hosts
from footwork.core.errors import FootworkError
from footwork.core.users import User
from footwork.store.users import Users, identity_at, name_before_removal
from footwork.web.api.admin.forms import Typed
from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(route_class=JsonRoute)


class Who(BaseModel):
    id: Typed


class Role(Who):
    admin: bool


class Named(BaseModel):
    name: Typed


class WayIn(BaseModel):
    """With no provider, the person gets a link."""

    provider: Typed = ""
    known_as: Typed = ""

    def identity(self, name: str) -> str | None:
        return identity_at(self.provider, self.known_as.strip() or name) if self.provider else None


class Newcomer(Named, WayIn):
    admin: bool = False


class Reset(Who, WayIn):
    lock_out: bool = False


class Return(Who, Named, WayIn):
    pass


class Hosts(BaseModel):
    allow: Typed = ""
    remove: Typed = ""


@router.post("/accounts")
def describe(chats: OwnChats) -> object:
    users = chats.store.users
    return {
        "accounts": [
            {
                "id": each.user.id,
                "name": each.user.name,
                "isAdmin": each.user.is_admin,
                "isYou": each.user.id == chats.store.owner,
                "identity": each.identity,
                "canSignIn": each.can_sign_in,
            }
            for each in users.accounts()
        ],
        "links": [
            {"name": each.name, "isAdmin": each.is_admin, "isNew": each.stamp is None, "endsAt": each.ends_at}
            for each in users.invitations.all()
        ],
        "removed": [{"id": each.id, "name": name_before_removal(each)} for each in users.removed(erased_too=False)],
    }


@router.post("/accounts/invite")
def invite(form: Newcomer, chats: OwnChats) -> object:
    users = chats.store.users
    if users.exist() and (identity := form.identity(form.name)):
        users.add(form.name, is_admin=form.admin, identity=identity)
        return {}
    return {"link": accounts.invite(users, form.name, is_admin=form.admin, by=chats.store.owner)}


@router.post("/accounts/withdraw")
def withdraw(form: Named, chats: OwnChats) -> object:
    accounts.withdraw(chats.store.users, form.name)
    return {}


@router.post("/accounts/reset")
def reset(form: Reset, chats: OwnChats) -> object:
    users = chats.store.users
    user = users.account_with_id(form.id).user
    identity = form.identity(user.name)
    if identity or form.lock_out:
        if user.id == chats.store.owner:
            raise FootworkError("That could lock you out; ask another admin to do it.")
        users.reset(user, identity=identity)
    return {} if identity else {"link": accounts.password_link(users, user, by=chats.store.owner)}


@router.post("/accounts/role")
def set_role(form: Role, chats: OwnChats) -> object:
    users = chats.store.users
    account = users.account_with_id(form.id)
    if not form.admin:
        _refuse_if_last(users, account.user)
    users.set_admin(account.user, form.admin)
    return {}


@router.post("/accounts/remove")
def remove(form: Who, chats: OwnChats) -> object:
    users = chats.store.users
    _refuse_if_last(users, user := users.account_with_id(form.id).user)
    users.remove(user)
    return {}


@router.post("/accounts/restore")
def restore(form: Return, chats: OwnChats) -> object:
    users = chats.store.users
    users.restore(user := _removed(users, form.id), form.name, identity=form.identity(form.name))
    return {} if form.provider else {"link": accounts.password_link(users, user, by=chats.store.owner)}


@router.post("/accounts/erase")
def erase(form: Who, chats: OwnChats) -> object:
    accounts.erase(chats.store, _removed(chats.store.users, form.id))
    return {}


@router.post("/hosts")
def hosts(form: Hosts, chats: OwnChats) -> object:
    listed = change_hosts(chats.store.rules, [form.allow], [form.remove])
    return {"hosts": listed, "hasAccounts": chats.store.users.exist()}


def _refuse_if_last(users: Users, leaving: User) -> None:
    """The store keeps one admin. On a screen it must also be one who can get in, as there may be no terminal."""
    others = [each for each in users.accounts() if each.user.is_admin and each.user.id != leaving.id]
    if others and not any(each.can_sign_in for each in others):
        raise FootworkError("No other admin can sign in yet; wait until one has chosen a password.")


def _removed(users: Users, user_id: str) -> User:
    for user in users.removed(erased_too=False):
        if user.id == user_id:
            return user
    raise FootworkError("That account is not among the removed ones; open Accounts again.")
