"""The tours: scripts that play the model on the practice site. Every fact in an answer is read off the page."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from footwork.core.events import Job
from footwork.demo.booking_tour import book_a_walk
from footwork.demo.sheet_tour import sheet_job
from footwork.models.scripted import Moves, Script, Shown, act, call, say
from footwork.policy.practice_site import PRACTICE_SITE

_CODE = """\
import matplotlib.pyplot as plt
import pandas as pd

orders = pd.read_csv({name!r})
totals = orders.groupby("Region")["Dollars"].sum().sort_values(ascending=False)
for region, dollars in totals.items():
    print(f"{{region}}: ${{dollars:,}}")
print(f"All {{len(orders)}} orders: ${{totals.sum():,}}")

chart = totals.plot.bar(rot=0, color="#12756f", figsize=(7, 4))
chart.set(title="Last month's orders by region", ylabel="Dollars")
chart.margins(y=0.1)
chart.bar_label(chart.containers[0], fmt="${{:,.0f}}")
plt.savefig("orders-by-region.png", dpi=150, bbox_inches="tight")
"""
_ADDRESS = r"(http://\S+)"


def chart_orders(site: str, shown: Shown) -> Moves:
    shown = yield act(call("navigate", url=f"{site}/sales"), saying="First I need the orders.")
    shown = yield act(call("click", ref=shown.ref("link", "Download as CSV")))
    # In a chat that has the file already, this one gets another name.
    name = shown.search(r"Downloaded .(orders[^\n]*?\.csv)")[1]
    yield act(call("transfer_to_coder", todo=f"Total the dollars in {name} by region, and chart them."))
    shown = yield say(f"I will add them up and draw the chart.\n\n```python\n{_CODE.format(name=name)}```")

    output = shown.text.rpartition("```")[2]
    totals = re.findall(r"^(\w+|All \d+ orders): (\$[\d,]+)$", output, re.MULTILINE)
    if not totals or "orders-by-region.png" not in output.partition("Files saved")[2]:
        why = re.search(r"([^\n>]+) Write no more code", output)
        yield say("The code did not run to its end, so I have no totals.")
        reason = why[1] if why else "The step above says why the code did not finish."
        yield act(call("finish", answer=f"I downloaded the orders, but could not total or chart them. {reason}"))
        return
    *regions, (everything, in_all) = totals
    yield say(f"{regions[0][0]} sold the most, with {regions[0][1]}. The chart is saved.")
    rows = "".join(f"\n| {region} | {dollars} |" for region, dollars in regions)
    answer = f"{everything} come to **{in_all}**, and **{regions[0][0]}** sold the most. Scroll up for the chart."
    yield act(call("finish", answer=f"{answer}\n\n| Region | Total |\n|---|--:|{rows}"))


@dataclass(frozen=True)
class Tour:
    name: str
    label: str
    request: str
    """The message that starts it."""
    icon: str
    moves: Callable[[str, Shown], Moves] | None = None
    job: Callable[[], Job] | None = None
    """For a tour that needs no team, and so has no moves."""
    takes_corrections: bool = False
    """A message that is typed at its card goes to its script. Any other message ends a tour."""

    @property
    def script(self) -> Script:
        assert self.moves
        return partial(self.moves, PRACTICE_SITE)


def _shop(site: str, shown: Shown) -> Moves:
    shown = yield act(call("navigate", url=site), saying="I will start at the shop's front page.")
    shown = yield act(call("click", ref=shown.ref("link", "Shop")))
    shown = yield act(
        call("select", ref=shown.ref("combobox", "Category"), option="Lanterns"),
        call("select", ref=shown.ref("combobox", "Sort by"), option="Price: low to high"),
        call("click", ref=shown.ref("checkbox", "In stock only")),
        call("click", ref=shown.ref("button", "Apply")),
        saying="The shop has filters, so I will ask for lanterns in stock, cheapest first.",
    )
    name = shown.search(r'link "(\w+ Lantern)"')[1]
    shown = yield act(call("click", ref=shown.ref("link", name)), saying=f"The {name} comes first. I will check it.")
    price, left, link = (shown.search(pattern)[1] for pattern in (r"(\$\d+)", r"(\d+) left", _ADDRESS))
    brightness, battery = shown.search(r"\d+ lumens")[0], shown.search(r"\d+ hours")[0]
    yield say(f"The cheapest lantern in stock is the {name}, at {price}.")
    answer = (
        f"The cheapest lantern in stock is the **[{name}]({link})**, at **{price}**. [1]\n\n"
        f"It gives {brightness}, runs for {battery}, and {left} are left. [2]"
    )
    quotes = [{"url": link, "text": text} for text in (f"{price} In stock {left} left", f"Brightness {brightness}")]
    yield act(call("finish", answer=answer, quotes=quotes))


def _read(site: str, shown: Shown) -> Moves:
    shown = yield act(call("navigate", url=f"{site}/articles"), saying="I will look through the articles.")
    shown = yield act(call("click", ref=shown.ref("link", "Making stream water")))
    shown = yield act(call("scroll", direction="down"), call("read"), saying="It is long, so I will read it whole.")
    link = shown.search(_ADDRESS)[1]
    advice = next(line for line in shown.results.splitlines() if "rolling boil" in line).replace("**", "").strip()
    yield say("The article answers this in its part about boiling.")
    answer = f"[The article on safe water]({link}) says [1]:\n\n> {advice}"
    yield act(call("finish", answer=answer, quotes=[{"url": link, "text": advice}]))


TOURS = (
    Tour(
        "shop", "shop around", "Tour: find the cheapest lantern that is in stock at the practice shop.", "shop", _shop
    ),
    Tour(
        "book",
        "fill in a form",
        "Tour: book the Waterfall Trail for next Saturday on the practice site, with a packed lunch.",
        "calendar",
        book_a_walk,
        takes_corrections=True,
    ),
    Tour("read", "look something up", "Tour: how long does the practice site say to boil water?", "article", _read),
    Tour(
        "data",
        "chart some data",
        "Tour: download last month's orders from the practice site, total them by region and chart it.",
        "chart",
        chart_orders,
    ),
    Tour(
        "sheet",
        "work through a sheet",
        "Tour: book a walk on the practice site for every row of a sheet.",
        "table",
        job=sheet_job,
    ),
)


def tour_named(name: str | None) -> Tour | None:
    return next((tour for tour in TOURS if tour.name == name), None)


def tour_asked_for(message: str) -> Tour | None:
    return next((tour for tour in TOURS if tour.request == message.strip()), None)
