"""axe-core's verdict on a page as it stands, in both themes."""

from functools import cache
from pathlib import Path

from tests.support.npm import install

_HERE = Path(__file__).parent
# What Chainlit's menu does, which an open dialog puts out of reach.
_SET_THEME = """name => {
  const root = document.documentElement;
  root.classList.remove("light", "dark");
  root.classList.add(name);
  for (const [variable, value] of Object.entries(window.theme?.[name] ?? {})) root.style.setProperty(variable, value);
  for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
}"""
_FAULTS = """async only => {
  const options = { resultTypes: ["violations"], preload: false, ...only };
  const { violations } = await axe.run(document, options);
  return violations.flatMap(({ id, nodes }) =>
    nodes
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 300)} ${failureSummary}`),
  );
}"""


@cache
def _source():
    install(_HERE)
    return (_HERE / "node_modules" / "axe-core" / "axe.min.js").read_text(encoding="utf-8")


async def set_theme(page, name):
    await page.emulate_media(color_scheme=name)
    await page.evaluate(_SET_THEME, name)


async def serious_faults(page):
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(f"() => {{ {_source()} }}")
    await set_theme(page, "dark")
    # Only colours differ between the themes.
    faults = await page.evaluate(_FAULTS, {"runOnly": ["color-contrast", "link-in-text-block"]})
    await set_theme(page, "light")
    return [f"dark, {each}" for each in faults] + await page.evaluate(_FAULTS, {})


async def is_accessible(page):
    faults = await serious_faults(page)
    assert not faults, "\n".join(faults)
