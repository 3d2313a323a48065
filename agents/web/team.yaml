title: Web
description: >-
  Tell me a chore and I will do it in a real browser. You can watch each step, steer me at any time, or stop me.

agents:
  - name: web_surfer
    kind: surfer
    title: Working on it
    description: Uses a real browser. Choose it whenever something must be looked up or done on the web.
    prompt: web_surfer.md

  - name: verifier
    kind: verifier
    title: Checking the work
    description: >-
      Checks finished work and gives the answer. Choose it when no browsing is needed, as for a greeting, thanks,
      or rewording what was already found.
    prompt: verifier.md

  - name: user_proxy
    kind: user_proxy
    description: The person who asked for the chore.

starters:
  - label: Research a topic
    message: Find out what the James Webb Space Telescope has discovered this year, and give me the links.
    icon: search
  - label: Compare products
    message: Compare three well-reviewed electric kettles in a table, with their prices and where to buy them.
    icon: compare
  - label: Plan a day out
    message: Find a free museum near me that is open this Sunday.
    icon: calendar
