"""The browser's own dialogs: alert, confirm, prompt, and the question before leaving a page."""

from footwork.actions.action import ActionContext, InputArguments, said
from footwork.browser.errors import ActionError


class AnswerDialog(InputArguments):
    """Answer an alert, confirm or prompt."""

    accept: bool
    text: str | None = None


async def answer_dialog(call: AnswerDialog, context: ActionContext) -> None:
    tab = context.session.tab
    if tab.dialog is None:
        raise ActionError("No browser dialog is open.", "For a dialog drawn in the page, click its buttons.")
    if tab.dialog.type == "beforeunload":
        context.announce("Left the page" if call.accept else "Stayed on the page", "answer the page's question")
        if call.accept:
            context.session.traffic.expect("request")
    else:
        context.announce("Answered OK to" if call.accept else "Cancelled", "answer", said(tab.dialog.message, 100))
    context.changed = True
    await tab.answer_dialog(call.accept, call.text)
    if not call.accept:
        context.session.traffic.forget(tab.page)
