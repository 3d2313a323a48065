"""A person who oversees the gate in a test."""

from footwork.core.events import ApprovalAnswered, PersonSaid
from footwork.policy.oversight import Oversight


class Overseer:
    """Is also the chat's journal. Set `decide` to a function, plain or async, from a request to a decision."""

    def __init__(self, *named):
        self.events = []
        self.screenshots = []
        self.asked = []
        self.decide = lambda request: "approved"
        self.oversight = Oversight(approver=self, journal=self)
        for address in named:
            self.types(address)

    def has_judge(self, verdict):
        """It gives this verdict on everything, or the function's. Returns the list of what it is shown."""
        shown = []

        async def judge(items):
            shown.append(items)
            return [verdict(item) if callable(verdict) else verdict for item in items]

        self.oversight.judge = judge
        return shown

    def types(self, text, files=()):
        self.emit(PersonSaid(text=text, files=list(files)))

    def emit(self, event):
        if event.stored:
            self.events.append(event)
        self.oversight.trust.hear(event)
        self.oversight.site_rules.hear(event)

    def keep_screenshot(self, jpeg):
        self.screenshots.append(jpeg)
        return str(len(self.screenshots) - 1)

    async def approves(self, request):
        if self.oversight.trust.allows(request.kind, request.origin):
            return True
        self.asked.append(request)
        self.emit(request)
        decision = self.decide(request)
        decision = decision if isinstance(decision, str) else await decision
        self.emit(ApprovalAnswered(approval=request.id, decision=decision))
        return decision != "declined"
