title: Classic
description: >-
  The team from AutoGen's tutorials, with its own web surfer. I ask before I change anything,
  as the Web team does, but I am slower and can do less.

agents:
  - name: web_surfer
    kind: classic_surfer
    title: Working on it
    description: Uses a real browser. Choose it whenever something must be looked up or done on the web.
    prompt: web_surfer.md

  - name: verifier
    kind: verifier
    title: Checking the work
    description: Checks finished work and gives the answer. Choose it when no browsing is needed, as for a greeting.
    prompt: verifier.md

  - name: user_proxy
    kind: user_proxy
    description: The person who asked for the chore.

starters:
  - label: Research a topic
    message: Find out what AutoGen is and who makes it, and give me the links.
    icon: search
