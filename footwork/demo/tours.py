"""The tours: scripts that play the model on the practice site. Every fact in an answer is read off the page."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from footwork.models.scripted import Moves, Script, Shown, act, call, say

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
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
_ADDRESS = r"(http://\S+)"
_SATURDAY = 5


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
    answer = (
        f"{everything} come to **{in_all}**, and **{regions[0][0]}** sold the most.\n\n| Region | Total |\n|---|--:|"
    )
    yield act(call("finish", answer=answer + rows))


@dataclass(frozen=True)
class Tour:
    name: str
    label: str
    request: str
    """The message that starts it."""
    icon: str
    moves: Callable[[str, Shown], Moves]

    def script(self, site: str) -> Script:
        return partial(self.moves, site)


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


def _book(site: str, shown: Shown) -> Moves:
    shown = yield act(call("navigate", url=f"{site}/book"), saying="I will see what the booking form needs.")
    yield say("The form needs the number of people, and I have not been told that.")
    question = "How many people are coming on the walk? Any number from 1 to 8 will do."
    while (people := _people((shown := (yield act(call("ask_user", question=question)))).latest_request)) is None:
        yield say("I could not find a number from 1 to 8 in that answer.")
        question = "I am only a script, so I need a plain number from 1 to 8. How many people are coming?"

    today = date.today()
    saturday = today + timedelta(days=(_SATURDAY - today.weekday()) % 7 or 7)
    shown = yield act(
        call("type", ref=shown.ref(r"\w+", "Name"), text="Footwork tour"),
        call("select", ref=shown.ref("combobox", "Walk"), option="Waterfall Trail"),
        call("type", ref=shown.ref(r"\w+", "Date"), text=saturday.isoformat()),
        call("type", ref=shown.ref(r"\w+", "Number of people"), text=str(people)),
        call("click", ref=shown.ref("checkbox", "Add a packed lunch")),
        saying="Thank you. Now I can fill in the form.",
    )
    shown = yield act(
        call("click", ref=shown.ref("button", "Book this walk")),
        saying="It all looks right. Before it is sent, it needs your approval.",
    )
    if "declined" in shown.results:
        yield say("The booking was declined, so I have left the form as it is.")
        yield act(call("finish", answer="Nothing was booked, because you declined. The form is still filled in."))
    reference, link = shown.search(r"WALK-\w+")[0], shown.search(_ADDRESS)[1]
    labels = ("Walk", "Date", "Starts at", "Number of people", "Total")
    facts = {label: shown.search(rf"^[ |]*{label}[\s|:]+([^|\n]+)")[1].strip() for label in labels}
    yield say(f"The site confirms the booking, with reference {reference}.")
    lines = "".join(f"\n- {label}: {value}" for label, value in facts.items())
    answer = (
        f"Your pretend walk is booked. The reference is **[{reference}]({link})**.\n{lines}\n\n"
        "To do this again with other values, press **Save as routine** below."
    )
    yield act(call("finish", answer=answer))


def _people(answer: str) -> int | None:
    numbers = {
        int(word) if word.isdecimal() else _NUMBERS.index(word) + 1
        for word in re.findall(r"-?\d{1,9}(?:[.,]\d+)?|\w+", answer.casefold())
        if (word.isdecimal() and len(word) < 10) or word in _NUMBERS
    }
    return numbers.pop() if len(numbers) == 1 and numbers <= set(range(1, len(_NUMBERS) + 1)) else None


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
        _book,
    ),
    Tour("read", "look something up", "Tour: how long does the practice site say to boil water?", "article", _read),
    Tour(
        "data",
        "chart some data",
        "Tour: download last month's orders from the practice site, total them by region and chart it.",
        "chart",
        chart_orders,
    ),
)
