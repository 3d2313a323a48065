"""The tour in which a file is fetched and code works on it. Every figure in its answer comes from the code's output."""

import re

from footwork.models.scripted import Moves, Shown, act, call, say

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
