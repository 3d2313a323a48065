"""A card with something in every field. As a program, it is Footwork with all of its cards filled in like that."""

from footwork.core.events import ApprovalAsked, SentValue, Shape

HEADLINE = "Pay · Birch Print · £240.00"
MARKUP = "<img src=/leak> **bold** [x](/leak)"
SHAPE = Shape(site="shop.example", key="POST /api/list", words="POST /api/list, after button 'Next'")
FIELDS = {
    "headline": HEADLINE,
    "values": [
        SentValue(label="Amount", value="240.00", old="200.00"),
        SentValue(label="Note", value="Thanks for the flyers\nYou approved this.", old="Thanks"),
        SentValue(label="Reference", value=MARKUP),
        SentValue(label="To account", value="99-88-77 12345678", is_hidden=True),
        *(SentValue(label=f"Line {number}", value=f"Flyers, box {number}") for number in range(1, 21)),
    ],
    "details": [SentValue(label="Request", value="POST /pay"), SentValue(label="State", value="x" * 900)],
    "team_says": "Pays the invoice from Birch Print.",
    "shapes": [SHAPE],
}


def full_card(**fields):
    return ApprovalAsked(
        **{"kind": "write", "origin": "https://shop.example", "action": "Click 'Pay'"} | FIELDS | fields
    )


if __name__ == "__main__":
    from footwork.cli.main import main
    from footwork.runs.approvals import Approvals

    approves = Approvals.approves
    Approvals.approves = lambda self, request: approves(
        self, request.model_copy(update=FIELDS | {"subject": "request"})
    )
    main()
