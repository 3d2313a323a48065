"""Inviting people, links for a new password, and what becomes of removed accounts."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from footwork.core.errors import FootworkError
from footwork.core.users import WITHOUT_ACCOUNT, User
from footwork.store.chats import Store
from footwork.store.invitations import Invitation
from footwork.store.users import StoredUser, Users, key_of, name_before_removal, same_name

INVITATION_PAGE = "/invitation"
_TO_JOIN, _TO_RESET = timedelta(days=7), timedelta(days=1)


class DeadLinkError(FootworkError):
    def __init__(self) -> None:
        super().__init__("This link has been used, has run out or was withdrawn. Ask your admin for a new one.")


@dataclass(frozen=True)
class Link:
    name: str
    path: str = field(repr=False)
    ends_at: datetime


def invite(users: Users, name: str, *, is_admin: bool = False, by: str | None = None) -> Link:
    """`by` is the admin with whose rights the link ends. A command has none."""
    if not users.exist():
        raise FootworkError("Make your own account first, since the first account gets all the chats so far.")
    return _issue(users, Invitation(users.check_free(name), datetime.now(UTC) + _TO_JOIN, is_admin), by)


def password_link(users: Users, user: User, *, by: str | None = None) -> Link:
    """The present way in works until the link is used."""
    account = users.account_with_id(user.id)
    ends_at = datetime.now(UTC) + (_TO_RESET if account.can_sign_in else _TO_JOIN)
    return _issue(users, Invitation(account.user.name, ends_at, stamp=account.stamp), by)


def _issue(users: Users, invitation: Invitation, by: str | None) -> Link:
    secret = secrets.token_urlsafe(32)
    users.invitations.put(same_name(invitation.name), key_of(secret), invitation, by)
    # A browser does not send what follows the #, so no proxy logs it.
    return Link(invitation.name, f"{INVITATION_PAGE}#{secret}", invitation.ends_at)


def withdraw(users: Users, name: str) -> None:
    if not users.invitations.withdraw(same_name(name)):
        raise FootworkError(f"There is no open link for {name}; it may have been used already.")


def invitation_of(users: Users, secret: str) -> Invitation:
    if invitation := users.invitations.with_key(key_of(secret)):
        return invitation
    raise DeadLinkError


def accept(users: Users, secret: str, password_hash: str) -> StoredUser:
    invitation = invitation_of(users, secret)
    if not users.invitations.use_up(key_of(secret)):
        raise DeadLinkError
    if invitation.stamp is None:
        added = users.add(invitation.name, is_admin=invitation.is_admin, password_hash=password_hash)
        return users.account_with_id(added.id)
    account = users.account_named(invitation.name)
    if account and (changed := users.reset_if_unchanged(account.user, invitation.stamp, password_hash)):
        return changed
    raise DeadLinkError


def erase(store: Store, removed: User) -> None:
    store.of(removed.id).erase()
    store.users.note_erased(removed)


def names_by_id(store: Store, only: str | None = None) -> dict[str, str]:
    """A removed account keeps its row, and what was done before there were accounts is the first admin's."""
    removed = store.users.removed()
    everybody = [*store.users.all(), *removed] or [WITHOUT_ACCOUNT]
    wanted = [each for each in everybody if only is None or same_name(only) == same_name(name_before_removal(each))]
    if not wanted:
        raise FootworkError(f"There has never been an account named {only!r}.")
    return {each.id: name_before_removal(each) + " (removed)" * (each in removed) for each in wanted}
