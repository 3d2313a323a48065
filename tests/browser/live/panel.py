"""The live view, as a person uses it."""

from playwright.async_api import expect

from footwork.browser.tab import SCREEN

_COLOUR = """(canvas, [x, y]) => {
  const [r, g, b, a] = canvas.getContext("2d").getImageData(x, y, 1, 1).data;
  return a ? [r, g, b].map((part) => (part > 127 ? "f" : "0")).join("") : null;
}"""


class Panel:
    def __init__(self, page):
        self.page = page
        self.root = page.get_by_role("complementary", name="Live view")
        self.canvas = self.root.locator("canvas")
        self.address = self.root.get_by_role("textbox", name="Address")
        self.prompt = self.root.get_by_role("dialog")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    async def says(self, words):
        await expect(self.root.get_by_role("status")).to_contain_text(words)

    async def take_over(self):
        await self.button("Take over").click()
        await self.says("You have the browser")

    async def place(self, x, y):
        """Where a point of the remote page is in the person's window."""
        box = await self.canvas.bounding_box()
        scale = box["width"] / SCREEN[0]
        return box["x"] + x * scale, box["y"] + y * scale

    async def click(self, x, y, **how):
        await self.page.mouse.click(*await self.place(x, y), **how)

    async def shows(self, colour, x=1000, y=700):
        """The colour is rounded to three digits that are each 0 or f."""
        await self.page.wait_for_function(
            f"([canvas, point, colour]) => ({_COLOUR})(canvas, point) === colour",
            arg=[await self.canvas.element_handle(), [x, y], colour],
        )
