"""What the admin's routes take and give alike."""

from typing import Annotated

from fastapi import Response
from pydantic import Field

# PostgreSQL cannot hold a NUL.
Typed = Annotated[str, Field(max_length=2000, pattern=r"^[^\x00]*$")]


def csv_response(content: bytes) -> Response:
    return Response(content, media_type="text/csv", headers={"content-disposition": "attachment"})
