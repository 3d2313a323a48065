title: Long projects
icon: flag
description: >-
  For a long task with several parts. I make a plan, tick off each step, and plan again if I get stuck. This takes
  longer and costs more than Web. It is built on Magentic-One.

order: magentic_one

agents:
  - name: web_surfer
    kind: surfer
    title: Using the browser
    description: >-
      Uses a real browser to search, read pages, fill in forms and download files.
      Also keeps what the person asks to have remembered.
    prompt: web_surfer.md
    memory: true

  - name: coder
    kind: assistant
    title: Writing code
    description: Writes Python for this chat's files, to add up, convert, chart or make a file.
    prompt: coder.md
    memory: true

  - name: executor
    kind: code_executor
    title: Running the code
    description: Runs the coder's code in a sandbox, as soon as it is written. It cannot write code.

starters:
  - label: Research and chart
    message: Find the population of the five largest cities in Spain, and chart them.
    icon: search
  - label: Work out a cost
    message: Find today's price of petrol in Ireland, and work out what 12,000 km costs at 6 litres per 100 km.
    icon: compare
