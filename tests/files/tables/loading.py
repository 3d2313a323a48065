"""Running the code that a preview suggests."""

import re
from contextlib import chdir

import pandas as pd


def load(folder, preview, sheet=0):
    names = {"pd": pd}
    with chdir(folder):
        exec(re.findall(r"^<load>\n(.*?)\n</load>$", preview, re.S | re.M)[sheet], names)
    return names["df"]
