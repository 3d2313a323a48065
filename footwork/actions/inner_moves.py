"""The scrolls and presses that an action makes by itself. Each is approved, and what it sends is held, as ever."""

from dataclasses import replace

from footwork.actions.action import Action, ActionContext, Before
from footwork.actions.approval_check import approve, close_record
from footwork.actions.click_hover_drag import Click, click
from footwork.browser.approvals.describe_target import aim_at
from footwork.browser.approvals.intent import Intent
from footwork.browser.input import mouse
from footwork.browser.input.target import Target
from footwork.browser.observe.settle import begin_action

_CLICK = Action("click", Click, click, "input", "click")


async def begin_scrolling(context: ActionContext) -> None:
    """For an action that otherwise only reads, so that what the page now fetches is not put down to the one before."""
    await begin_action(context.session)
    await approve(replace(context, action=replace(context.action, effect="moves")))
    context.session.latest = None


async def press_unless_it_commits(context: ActionContext, ref: str) -> bool:
    """Click as the model would, and let the page settle. Returns whether it was pressed."""
    session = context.session
    target = await Target.find(session, ref)
    aim = await aim_at(session.tab, target.frame, ref=ref, whole=True)
    if Intent("press", aim.control).may_change:
        return False
    close_record(session, Before.of(session), None, None)
    await begin_action(session)
    await approve(replace(context, action=_CLICK, arguments=Click(ref=ref), inspected=target.control))
    await mouse.click(target)
    # No card must show the page before.
    session.latest = None
    session.writes.cards.forget()
    await context.settle()
    return True
