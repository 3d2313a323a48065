"""The chat page and its server. This is the only folder that imports Chainlit.

Start at chainlit_hooks.py, which wires everything, and then open_tab.py, which keeps one tab in step with its chat.
auth/ decides who gets in, api/ has the dialogs' routes, and render/ turns events into what the page shows.
Whatever rests on Chainlit's internals is in chainlit_patches.py.
"""
