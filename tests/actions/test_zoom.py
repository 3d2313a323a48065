"""Looking closer."""

from io import BytesIO

from PIL import Image

from tests.support.surfing import Surfer

# On the screen these stripes, each half a pixel wide, are an even grey.
STRIPES = "".join(f"<rect x={x} width=0.5 height=40 />" for x in range(80))


def picture(surfer: Surfer) -> Image.Image:
    return Image.open(BytesIO(surfer.picture)).convert("L")


async def test_the_next_picture_is_the_part_drawn_sharp_with_no_secret(surfer: Surfer) -> None:
    await surfer.open(f"""<input aria-label=Card value=4111111111111111 style="color: red; background: black">
        <p style="height: 3000px"></p><svg role=button aria-label=Chart width=80 height=40>{STRIPES}</svg>""")
    await surfer.do("zoom", region=[10, 10, 150, 26])
    assert "zoomed in" in surfer.view
    assert picture(surfer).size == (1120, 128)
    assert sum(picture(surfer).histogram()[:40]) == 0

    found = (await surfer.do("find", text="Chart")).result
    await surfer.do("zoom", ref=surfer.ref("Chart", found))
    darkest, lightest = picture(surfer).crop((300, 200, 400, 210)).getextrema()
    assert darkest < 40 < 215 < lightest

    assert "zoomed in" not in await surfer.look()
    assert picture(surfer).size == (1280, 800)
    for wrong in ({}, {"region": [1, 2, 3]}, {"region": [50, 50, 10, 10]}, {"region": [2000, 0, 2100, 50]}):
        assert not (await surfer.attempt("zoom", **wrong)).ok
