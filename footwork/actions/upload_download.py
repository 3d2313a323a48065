"""Files going to and from the chat's workspace."""

from contextlib import suppress
from functools import partial
from typing import IO

from footwork.actions.action import ActionContext, InputArguments, called, said
from footwork.browser.errors import ActionError, DriverError
from footwork.browser.input import mouse
from footwork.browser.observe.page_as_pdf import write_page
from footwork.browser.observe.view_as_text import quoted
from footwork.browser.printer import pdf_name
from footwork.browser.remote.files import check_upload
from footwork.browser.requests.downloads import TOO_LARGE, Fill, TooLargeError
from footwork.browser.requests.shown_files import ShownFile, shown_pdfs, write_shown_file
from footwork.core.arguments import Arguments
from footwork.core.errors import FootworkError
from footwork.policy.addresses import site_name

_CHOOSER_MILLISECONDS = 2000


class Upload(InputArguments):
    """Give an attached or downloaded file to a field, button or drop area."""

    ref: str
    file: str
    also: list[str] | None = None


async def upload(call: Upload, context: ActionContext) -> None:
    target = await context.find(call.ref)
    names = [call.file, *(call.also or [])]
    context.announce("Attached", "attach", f"{', '.join(map(said, names))} to {called(target.control)}")
    try:
        paths = [context.workspace.path(name) for name in names]
    except FootworkError as error:
        raise ActionError(str(error)) from None
    tab = context.session.tab
    check_upload(tab.page, paths)
    point = await target.aim()
    if target.control.entry == "file":
        _check_count(len(paths), "multiple" in target.control.flags)
        await tab.guard((await target.element()).set_input_files(paths))
    elif target.control.role == "dropzone":
        await mouse.drop_files(target, point, paths)
    elif target.control.entry == "none" and not await target.call("submitsForm"):
        await mouse.click(target)
        await context.next_move()
        if tab.chooser is None:
            # The browser's word of it can come after the page has settled.
            with suppress(DriverError):
                await tab.guard(tab.page.wait_for_event("filechooser", timeout=_CHOOSER_MILLISECONDS))
        chooser, tab.chooser = tab.chooser, None
        if chooser is None:
            raise ActionError("It was clicked, but did not ask for a file.", "Look for the page's file field.")
        _check_count(len(paths), chooser.is_multiple())
        await tab.guard(chooser.set_files(paths))
    else:
        raise ActionError("It does not take files.", "Look for the page's file field.")
    context.changed = True
    await context.settle()
    if (after := await target.read_back()) and after.value:
        context.result = f"{called(after)} now holds {quoted(after.value)}."


def _check_count(count: int, takes_several: bool) -> None:
    if count > 1 and not takes_several:
        raise ActionError("It takes only one file.")


class Download(Arguments):
    """Save a link's or picture's file, or else the open file. Buttons: just click."""

    ref: str | None = None


async def download(call: Download, context: ActionContext) -> None:
    session, tab = context.session, context.session.tab
    if call.ref:
        target = await context.find(call.ref)
        files = [ShownFile(target.control.address, target.frame)]
    else:
        files = shown_pdfs(tab) or [ShownFile.of(tab)]
    if not all(file.address.startswith(("http", "blob:", "data:")) for file in files):
        raise ActionError("It does not point to a file.", "Click it instead.")
    context.announce("Saved", "save", f"a file from {site_name(files[0].address)}")
    for file in files:
        await _keep(context, partial(write_shown_file, session, file))


class SavePdf(Arguments):
    """Save the page as a PDF."""

    name: str | None = None


async def save_pdf(call: SavePdf, context: ActionContext) -> None:
    session, tab = context.session, context.session.tab
    context.announce("Saved", "save", "the page as a PDF")
    if tab.shows_error:
        raise ActionError("The page did not load.", "Go back, or open another address.")
    is_pdf = tab.page.main_frame in tab.pdf_frames

    async def fill(file: IO[bytes]) -> str:
        name = await (write_shown_file(session, ShownFile.of(tab), file) if is_pdf else write_page(session, file))
        return pdf_name(call.name) if call.name else name

    # A print leaves them blank.
    for inner in [] if is_pdf else shown_pdfs(tab):
        await _keep(context, partial(write_shown_file, session, inner))
    await _keep(context, fill)


async def _keep(context: ActionContext, fill: Fill) -> None:
    try:
        await context.session.downloads.keep(fill)
    except TooLargeError:
        raise ActionError(f"The file is {TOO_LARGE}, so none of it was kept.", "Look for a smaller one.") from None
