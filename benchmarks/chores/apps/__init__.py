"""One file for each app, with its set-up, its data and its chores. What runs inside an app is under files/."""

from benchmarks.chores.apps import (
    dokuwiki,
    jupyterlab,
    nicegui,
    redmine,
    roundcube,
    streamlit,
    trac,
    tryton,
    wagtail,
    wordpress,
)

APPS = [
    each.APP
    for each in (nicegui, tryton, dokuwiki, streamlit, trac, redmine, roundcube, wagtail, wordpress, jupyterlab)
]
