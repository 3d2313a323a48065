title: Table analyst
description: Give me a table and ask one question after another. I load it once, and build on what I have worked out.

order: round_robin
max_replies: 15

agents:
  - name: coder
    kind: assistant
    title: Writing code
    description: Works on tables with Python, and gives the answer.
    prompt: coder.md
    memory: true

  - name: executor
    kind: code_executor
    title: Running the code
    description: Runs the coder's code in a Jupyter kernel, in a sandbox.
    keeps_variables: true

starters:
  - label: Get to know a table
    message: I have a table to go through. Ask me for it, then tell me what it holds and what looks wrong in it.
    icon: table
  - label: Try it on made-up sales
    message: Make up a year of daily sales for three shops, and chart them by month. I will ask more about them.
    icon: chart
