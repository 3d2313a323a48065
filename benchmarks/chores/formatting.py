"""Rich text in a form that is the same whichever way it was entered."""

import re

from markdownify import markdownify


def as_markdown(html: str) -> str:
    # Escaped, so that a typed "##" or "-" does not pass for a heading or a list.
    text = markdownify(html, heading_style="ATX", bullets="-", escape_misc=True).replace("\N{NO-BREAK SPACE}", " ")
    # An empty paragraph is no fault, nor is a space at the end of a line.
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" +$", "", text, flags=re.MULTILINE)).strip()
