"""Taking `read` and `find` through the rows that a virtual list has not drawn, and saying what they did not cover."""

from dataclasses import dataclass, field

from footwork.actions.action import ActionContext
from footwork.actions.gather_rows import PROBLEMS
from footwork.actions.inner_moves import begin_scrolling
from footwork.browser.observe.row_lists import end_sweep, sweep
from footwork.browser.observe.snapshot import Item
from footwork.browser.observe.whole_page import Unreached
from footwork.core.wording import count

MOST_ROWS = 5000
MOST_SECONDS = 20


@dataclass
class Reached:
    gaps: list[str] = field(default_factory=list)
    """What was not covered."""
    matches: list[Item] = field(default_factory=list)
    """The rows that hold the text. Each list is left at its best one."""


async def scroll_through(
    context: ActionContext, unreached: Unreached, text: str = "", most: int = 0, *, grows: bool = False
) -> Reached:
    """With `text`, it stops at a row in which that is a whole cell. If it `grows`, it takes endless lists too."""
    session, clock, reached = context.session, context.session.traffic.clock, Reached()
    await begin_scrolling(context)
    give_up_at = clock.now() + MOST_SECONDS
    for frame, index in [*unreached.partly_drawn, *((frame, None) for frame in unreached.growing if grows)]:
        total = int(await session.call("choosePartlyDrawn", frame, index=index))
        async for progress in sweep(session, frame, loads_more=grows and not unreached.has_pages, text=text, most=most):
            exact = next((each for each in progress.matches if each.flags), None)
            if exact or progress.count >= MOST_ROWS or clock.now() > give_up_at:
                break
        swept = await end_sweep(session, frame, at=exact or next(iter(progress.matches), None), text=text)
        reached.matches += progress.matches
        if not progress.is_done:
            stated = f" of {total:,}" if total > progress.count else ""
            reached.gaps.append(f"a scrolling list beyond its first {count(progress.count, 'row')}{stated}")
        elif swept.problem:
            reached.gaps.append(f"part of a scrolling list, because {PROBLEMS[swept.problem]}")
    return reached


def not_covered(unreached: Unreached, gaps: list[str]) -> list[str]:
    """A line for the model, unless all was covered."""
    lists = [*gaps, *["a list's other pages or further rows"] * unreached.has_pages]
    lists += ["rows that a list may load when scrolled to its end"] * bool(unreached.growing and not gaps)
    parts = [f"{'; '.join(lists)} (collect takes a whole list)"] if lists else []
    parts += ["what is painted on a canvas (see the screenshot)"] * unreached.has_canvas
    parts += ["some of the frames"] * unreached.has_frames
    return [f"Not covered: {'; '.join(parts)}."] if parts else []
