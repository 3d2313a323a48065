"""A password that is awkward to hide, and ways to tell whether any of it got out."""

import re
from io import BytesIO

from PIL import Image

PASSWORD = 'Zq7xK&v|9/Wj4 "Rb8é%Ty5mN'
SIGN_IN = """<h1>Sign in</h1><form method=post action=/session>
<label>Email <input name=user></label> <label>Password <input name=password type=password></label>
<button>Continue</button></form>"""
ECHO_STYLE = "<style>.echo { color: #f0f; font: bold 20px sans-serif }</style>"


def leaks(text):
    """The runs of letters and digits, which stay the same in every encoding."""
    return re.findall("Zq7|7xK|Wj4|Rb8|Ty5|5mN", text)


def shows_echo(jpeg):
    """Test pages write the password, and nothing else, in magenta."""
    colours = Image.open(BytesIO(jpeg)).convert("RGB").getcolors(2_000_000)
    return any(red > 215 and blue > 215 and green < 70 for _, (red, green, blue) in colours)
