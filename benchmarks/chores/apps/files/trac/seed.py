"""Adds two components and some tickets."""

from trac.env import Environment
from trac.ticket.model import Component, Ticket

environment = Environment("helpdesk")
for name in ("Building", "Network"):
    component = Component(environment)
    component.name = name
    component.insert()
tickets = [
    ("Door sticks", "Building", "tom", "new"),
    ("Lamp hums", "Building", "priya", "new"),
    ("Kettle leaks", "Building", "tom", "new"),
    ("Blind is torn", "Building", "lena", "assigned"),
    ("Wi-Fi is slow", "Network", "tom", "assigned"),
    ("Socket is dead", "Network", "lena", "assigned"),
    ("VPN drops", "Network", "tom", "closed"),
    ("Switch is noisy", "Network", "tom", "accepted"),
    ("Network cupboard will not lock", "Building", "tom", "assigned"),
    ("Guest access expires early", "Network", "tom", "new"),
    ("Phones echo", "Network", "priya", "accepted"),
]
for floor, (summary, component, owner, status) in enumerate(tickets, 1):
    ticket = Ticket(environment)
    ticket.populate({"summary": summary, "description": f"It is on floor {floor}.", "reporter": "tom"})
    ticket.populate({"component": component, "owner": owner, "status": status})
    if status == "closed":
        ticket["resolution"] = "fixed"
    ticket.insert()
