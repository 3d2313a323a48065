"""Real masks and editors, bundled with no global, and checked by their own state."""

import html
import re

import pytest

from tests.support.site import Reply
from tests.support.surfing import Surfer

_ONLY_LOOPBACK = {"Content-Security-Policy": "default-src 'self' 'unsafe-inline' data: blob:"}
_LETTER = """## Opening hours

We open at **nine** and *close* at five. See [the map](https://example.com/map).

- Tea & <b>cake</b>
- 2*3*4 scones

1. Knock
2. Wait

Thank you."""
_LETTER_AS_HTML = (
    "<h2>Opening hours</h2><p>We open at <strong>nine</strong> and <em>close</em> at five. "
    'See <a href="https://example.com/map">the map</a>.</p><ul><li>Tea & ‹b>cake‹/b></li><li>2*3*4 scones</li></ul>'
    "<ol><li>Knock</li><li>Wait</li></ol><p>Thank you.</p>"
)


async def show(surfer: Surfer, name: str) -> None:
    page = f"""<!doctype html><meta charset=utf-8><title>{name}</title><link rel=stylesheet href=/{name}.css>
        <body><div id=editor style="width:640px;height:400px"></div><script src=/{name}.js></script>"""
    await surfer.do("navigate", url=surfer.site.add("/", Reply(page, headers=_ONLY_LOOPBACK)))


async def held(surfer: Surfer, name: str = "") -> str:
    return str(await surfer.session.tab.page.evaluate("(name) => held(name)", name))


async def held_html(surfer: Surfer) -> str:
    """Without what each editor writes in its own way."""
    markup = re.sub(r'\n| (rel|target)="[^"]*"', "", await held(surfer))
    markup = re.sub(r"<li><p>(.*?)</p></li>", r"<li>\1</li>", markup)
    return html.unescape(markup.replace("&lt;", "‹")).replace("\xa0", " ")


def only_textbox(surfer: Surfer) -> str:
    (ref,) = re.findall(r"^textbox .*\[ref=(\w+)\]$", surfer.view, re.MULTILINE)
    return str(ref)


async def read(surfer: Surfer, ref: str, part: int = 1) -> str:
    return "\n".join((await surfer.do("read", ref=ref, part=part)).result.split("\n")[2:-1])


async def test_masks_and_controlled_fields(surfer: Surfer) -> None:
    await show(surfer, "masks")
    for name, text, value in [
        ("Phone", "2025550143", "2025550143"),
        ("Phone", "(303) 555-0199", "3035550199"),
        ("Phone", "", ""),
        ("Price", "12", "12.00"),
        ("Price", "1200.5", "1200.50"),
        ("Price", "-7", "-7.00"),
        ("Day", "24/03/2031", "2031-03-24"),
        ("Mobile", "2025550143", "2025550143"),
        ("Sum", "1200", "1200"),
        ("Fee", "1234.5", "1234.5"),
        ("Fee", "", ""),
        ("Code", "ab12", "AB12"),
        ("Slow", "Second line", "Second line"),
    ]:
        await surfer.do("type", ref=surfer.ref(name), text=text)
        assert await held(surfer, name) == value
    for name, text in [("Phone", "20255501439"), ("Sum", "-5"), ("Count", "1.5"), ("Price", "1.239")]:
        outcome = await surfer.attempt("type", ref=surfer.ref(name), text=text)
        assert not outcome.ok, outcome.result
        assert outcome.ends_batch


@pytest.mark.parametrize("name", ["quill", "prosemirror", "tinymce", "draft"])
async def test_rich_text(surfer: Surfer, name: str) -> None:
    await show(surfer, name)
    ref = only_textbox(surfer)
    assert 'value="# **Old** title ⏎ ⏎ - Old item"' in surfer.view
    await surfer.do("type", ref=ref, text="2*3*4 and __init__")
    assert await held_html(surfer) == "<p>2*3*4 and __init__</p>"
    await surfer.do("type", ref=ref, text="First line\nSecond line")
    assert await read(surfer, ref) == "First line\nSecond line"

    await surfer.do("type", ref=ref, text=_LETTER)
    markdown, markup = _LETTER, _LETTER_AS_HTML
    assert (await held_html(surfer), await read(surfer, ref)) == (markup, markdown)
    for old, new, old_markup, new_markup in [
        ("nine", "ten", "nine", "ten"),
        (
            "at **ten** and *close*",
            "by **six** and *shut*",
            "at <strong>ten</strong> and <em>close",
            "by <strong>six</strong> and <em>shut",
        ),
        (" hours", "", " hours", ""),
        ("five", "**five**", "five", "<strong>five</strong>"),
        ("the map", "directions", "the map", "directions"),
        ("com/map)", "com/way)", "com/map", "com/way"),
        ("2. Wait", "2. Wait\n3. Enter", "Wait</li>", "Wait</li><li>Enter</li>"),
        ("## Opening", "## Opening\n\nFrom May.", "</h2>", "</h2><p>From May.</p>"),
        ("From May.\n\n", "", "<p>From May.</p>", ""),
    ]:
        await surfer.do("edit", ref=ref, old=old, new=new)
        markdown, markup = markdown.replace(old, new), markup.replace(old_markup, new_markup)
        assert (await held_html(surfer), await read(surfer, ref)) == (markup, markdown)
    await surfer.do("edit", ref=ref, old="by six and", new="by seven and")
    await surfer.do("type", ref=ref, text="ish", at_caret=True)
    assert await held_html(surfer) == markup.replace("six", "sevenish")
    await surfer.do("type", ref=ref, text="")
    assert await read(surfer, ref) == ""


async def test_an_edit_leaves_the_markup_around_it_to_the_byte(surfer: Surfer) -> None:
    await show(surfer, "tinymce")
    ref = only_textbox(surfer)
    await surfer.do("type", ref=ref, text="See [the map](https://example.com/) now\n\n| A | B |\n| - | - |\n| 1 | |")
    before = await held(surfer)
    await surfer.do("edit", ref=ref, old="the map", new="directions")
    await surfer.do("edit", ref=ref, old="| 1 |  |", new="| 1 | Tom |")
    assert await held(surfer) == before.replace("the map", "directions").replace("<td>&nbsp;", "<td>Tom")


async def test_a_code_editor_at_the_root_of_a_component(surfer: Surfer) -> None:
    await show(surfer, "codemirror6")
    await surfer.session.tab.page.evaluate("""() => { const host = document.createElement("div");
        document.body.prepend(host);
        host.attachShadow({ mode: "open" }).append(document.querySelector(".cm-editor")) }""")
    await surfer.do("wait")
    assert await read(surfer, only_textbox(surfer)) == "old()"


@pytest.mark.parametrize("name", ["monaco", "codemirror5", "codemirror6", "ace"])
async def test_code(surfer: Surfer, name: str) -> None:
    await show(surfer, name)
    ref = only_textbox(surfer)
    assert surfer.screen.splitlines()[-1] == f'textbox "Script" value="old()" [ref={ref}]'
    assert surfer.screen.count("[ref=") == 1
    code = "".join(f"function f{n}(a) {{\n\tif (a) {{ // 🎉 'x\n  return [{n}];  \n\n}}\n" for n in range(600))
    await surfer.do("type", ref=ref, text=code)
    assert await held(surfer) == code
    assert "".join([await read(surfer, ref, part) for part in (1, 2, 3)]) == code
    await surfer.do("edit", ref=ref, old="return [17];", new="call({\n(")
    await surfer.do("type", ref=ref, text="1", at_caret=True)
    await surfer.do("press", key="ArrowLeft", count=2)
    await surfer.do("type", ref=ref, text="[", at_caret=True)
    assert await held(surfer) == code.replace("return [17];", "call({\n[(1")
