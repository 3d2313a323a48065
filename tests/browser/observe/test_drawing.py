"""Changes that no text shows."""

import pytest

from tests.support.surfing import Surfer

DOT = "<svg height=200 onclick=\"dot.setAttribute('cx', event.offsetX)\"><circle id=dot cx=9 cy=50 r=3 /></svg>"
REMADE = '<svg onclick="this.innerHTML = `<circle onclick=0 cx=${event.offsetX} cy=82 r=5 />`"></svg>'
CANVAS = "<canvas onclick=\"getContext('2d').fillRect(event.offsetX, 50, 4, 4)\"></canvas>"


@pytest.mark.parametrize("page", [DOT, CANVAS], ids=["svg", "canvas"])
async def test_a_redrawn_picture_is_a_change(surfer: Surfer, page: str) -> None:
    await surfer.open(page)
    first, again = [await surfer.do("click_at", x=100, y=90) for _ in range(2)]
    assert (first.changed, again.changed) == (True, False)
    assert "Only the picture changed" in first.result


async def test_a_shape_that_is_made_anew_under_the_mouse_is_a_change(surfer: Surfer) -> None:
    await surfer.open(REMADE)
    assert all([(await surfer.do("click_at", x=x, y=90)).changed for x in (100, 130)])


async def test_carets_hover_styles_and_animations_are_no_change(surfer: Surfer) -> None:
    await surfer.open("""<style>button:hover {background:red} @keyframes spin {to {rotate:1turn}}</style>
        <input title=Name><button onclick="this.dataset.at = Date.now()">Dead</button>
        <p style="width:50px;margin:40px;animation:spin 3s infinite">Busy</p><canvas id=c></canvas>
        <script>let x = 0; (function draw() { const pen = c.getContext("2d"); pen.clearRect(0, 0, 300, 150);
          pen.fillRect(++x % 280, 9, 9, 9); requestAnimationFrame(draw) })()</script>""")
    # The page runs on while a model thinks.
    await surfer.session.tab.page.evaluate("new Promise(requestAnimationFrame)")
    for name in ["Name", "Dead", "Name"]:
        assert not (await surfer.click(name)).changed


async def test_a_shape_has_a_place_and_its_move_is_told(surfer: Surfer) -> None:
    await surfer.open("""<body style=margin:0><svg width=300 height=200 style=display:block>
        <rect fill=red x=10 y=10 width=20 height=20 onmousedown="window.onmouseup = (event) =>
          this.setAttribute('x', event.clientX - 10)" /></svg>""")
    assert 'clickable "" hint="rect red" at=20,20 [' in surfer.view
    outcome = await surfer.do("drag", start=surfer.ref(""), end="120,20")
    assert outcome.changed
    assert outcome.result == 'Dragged clickable hint="rect red" to 120,20. Moved: clickable hint="rect red" to 120,20.'
    assert outcome.title == "Dragged an item on the page to a spot on the page"


async def test_a_new_hint_is_told(surfer: Surfer) -> None:
    await surfer.open("<p class=reply style='width:20px;height:20px' onclick=\"classList.add('active')\"></p>")
    assert 'Changed: clickable hint="reply active" (was "reply").' in (await surfer.click("")).result
    assert "reply" not in surfer.step.title + surfer.step.detail


async def test_hovering_at_a_point(surfer: Surfer) -> None:
    await surfer.open('<canvas onmousemove="document.title = [event.clientX, event.clientY]"></canvas>')
    await surfer.do("hover", ref="50,60")
    assert "Page: 50,60" in surfer.view


async def test_a_drag_from_selected_text_still_moves_the_mouse(surfer: Surfer) -> None:
    await surfer.open("""<p style="margin:0;font-size:40px">Some words to drag across</p>
        <script>onmouseup = (event) => document.title = event.clientX</script>""")
    for start, end in [(20, 300), (100, 350), (100, 400)]:
        await surfer.do("drag", start=f"{start},30", end=f"{end},30")
        assert f"Page: {end}\n" in surfer.view
