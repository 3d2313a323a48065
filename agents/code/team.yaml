title: Programming
icon: code
description: For when you want a program to keep. Describe it, and I will plan it, write it and test it.

order: model
order_prompt: order.md
max_replies: 8

agents:
  - name: planner
    kind: assistant
    title: Planning
    description: Says what to build and how to test it. Speaks first, and gives the answer once the tests have passed.
    prompt: planner.md
    finishes: true
    memory: true

  - name: coder
    kind: assistant
    title: Writing code
    description: Writes the program and its tests, and mends them.
    prompt: coder.md
    memory: true

  - name: reviewer
    kind: assistant
    title: Reviewing the code
    description: Reads new code for faults and missing cases.
    prompt: reviewer.md

  - name: executor
    kind: code_executor
    title: Running the code
    description: Runs the coder's latest code in a sandbox.
    runs_code_from: [coder]

starters:
  - label: Build a converter
    message: Build a command-line tool that turns CSV into JSON and infers each column's type. Test it.
    icon: code
  - label: Build a checker
    message: Write a Python function that checks IBANs, with tests for valid and invalid ones.
    icon: code
