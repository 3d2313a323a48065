title: Web
icon: globe
description: >-
  Tell me a chore and I will do it in a real browser, with code where that helps.
  You can watch each step, steer me at any time, or stop me.

# The surfer starts, and hands over only when there is something to compute.
order: handoffs

agents:
  - name: web_surfer
    kind: surfer
    title: Working on it
    description: Uses a real browser. Choose it whenever something must be looked up or done on the web.
    prompt: web_surfer.md
    handoffs: [coder]
    memory: true

  - name: coder
    kind: assistant
    title: Writing code
    description: Runs Python on this chat's files, to add up, convert, chart or make a file.
    prompt: coder.md
    handoffs: [web_surfer]
    memory: true

  - name: executor
    kind: code_executor
    title: Running the code
    description: Runs the coder's code in a sandbox.

  - name: verifier
    kind: verifier
    title: Checking the work
    description: >-
      Checks finished work and gives the answer. Choose it when no browsing is needed, as for a greeting, thanks,
      or rewording what was already found.
    prompt: verifier.md
    memory: true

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
