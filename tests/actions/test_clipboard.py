"""Text that a page copies."""

from tests.support.surfing import Surfer

PASSWORD = "Tr0ub4dor&3"
COPIES = {
    "Text": ("navigator.clipboard.writeText('one\\n\\ttwo')", r'"one\n\ttwo"'),
    "Item": (
        """navigator.clipboard.write([new ClipboardItem({'text/plain':
            fetch('/link').then((reply) => reply.text()).then((text) => new Blob([text]))})])""",
        "shared-link",
    ),
    "Field": ("code.select(); document.execCommand('copy')", '"X-17"'),
    "Event": (
        """document.addEventListener('copy', (event) => { event.clipboardData.setData('text/plain', 'set');
            event.preventDefault() }, {once: true}); document.execCommand('copy')""",
        '"set"',
    ),
    "Secret": (
        f"navigator.clipboard.writeText('{PASSWORD} 4111111111111111 [ref=e1]')",
        '"[password hidden] (card number) [ref e1]"',
    ),
    "Key": ("navigator.clipboard.writeText('key ' + key.value)", '"key ••••••••"'),
    "Cut": ("code.select(); document.execCommand('cut')", '"X-17"'),
}


async def test_copied_text_is_reported_and_stays_off_the_shared_clipboard(surfer: Surfer) -> None:
    surfer.site.page("/link", "shared-link")
    surfer.session.oversight.secrets.add(PASSWORD)
    buttons = "".join(f'<button onclick="{code}">{name}</button>' for name, (code, _) in COPIES.items())
    await surfer.open(f"{buttons}<input id=code value=X-17><input id=other><input id=key type=password value=k3y-77>")
    for name, (_, told) in COPIES.items():
        assert told in (await surfer.click(name)).result
        assert "clipboard" not in surfer.view
    page = surfer.session.tab.page
    await page.focus("#other")
    await page.keyboard.press("ControlOrMeta+v")
    assert await page.evaluate("[code.value, other.value]") == ["", "X-17"]
    await page.context.grant_permissions(["clipboard-read"])
    assert await page.evaluate("navigator.clipboard.readText()") != "X-17"
