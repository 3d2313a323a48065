"""One file for each app, with its set-up, its data and its chores. What runs inside an app is under files/."""

from benchmarks.chores.apps import dokuwiki, nicegui, streamlit, tryton

APPS = [each.APP for each in (nicegui, tryton, dokuwiki, streamlit)]
