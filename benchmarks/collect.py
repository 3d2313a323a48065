"""How long collect takes on AG Grid, and whether every cell is right. Run: python -m benchmarks.collect"""

import asyncio
import sys
import tempfile
import time
from pathlib import Path

import psutil

from footwork.browser.chromium.pool import BrowserPool
from footwork.core.settings import Settings
from footwork.store.workspace import Workspace
from tests.actions.grids.test_grids import show
from tests.support.collecting import collected, parts
from tests.support.npm import bundle
from tests.support.overseeing import Overseer
from tests.support.site import serve
from tests.support.surfing import Surfer

_ROWS = 1000
_TARGET_SECONDS = 15
# The grid is wide enough for five.
_COLUMNS = (5, 12, 30)


def _processor_seconds() -> float:
    """Of this process and the browser's, which says more than the clock does on a busy machine."""
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:2]) for each in (own, *own.children(recursive=True)))


async def _measure(surfer: Surfer, width: int) -> bool:
    columns, rows = parts(_ROWS, width)
    await show(surfer, "ag-grid", columns, rows)
    began, used = time.monotonic(), _processor_seconds()
    table, _ = await collected(surfer)
    seconds, used, is_right = time.monotonic() - began, _processor_seconds() - used, table == [columns, *rows]
    print(f"{_ROWS} rows, {width} columns: {seconds:.1f} s, {used:.1f} s of CPU, {'right' if is_right else 'WRONG'}")
    return is_right and seconds < _TARGET_SECONDS


async def main() -> int:
    pool = BrowserPool(Settings())
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(bundle(Path(__file__).parents[1] / "tests/actions/grids")) as site,
    ):
        workspace = Workspace(Path(folder, "workspace"))
        session = pool.session(workspace, Overseer(site.url).oversight)
        try:
            met = [await _measure(Surfer(session, workspace, site), width) for width in _COLUMNS]
        finally:
            await session.close()
            await pool.close()
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
