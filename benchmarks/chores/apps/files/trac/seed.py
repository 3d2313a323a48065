"""Adds a few tickets."""

from trac.env import Environment
from trac.ticket.model import Ticket

environment = Environment("helpdesk")
for floor, summary in enumerate(("Door sticks", "Lamp hums", "Kettle leaks", "Blind is torn"), 1):
    ticket = Ticket(environment)
    ticket.populate({"summary": summary, "description": f"It is on floor {floor}.", "reporter": "tom"})
    ticket["status"] = "new"
    ticket.insert()
