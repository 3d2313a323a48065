title: Files and sums
icon: calculator
description: Give me a file or a sum. I will work it out, convert it, or make a chart or a spreadsheet of it.

order: round_robin
max_replies: 10

agents:
  - name: coder
    kind: assistant
    title: Writing code
    description: Writes Python or shell code, and gives the answer.
    prompt: coder.md
    memory: true

  - name: executor
    kind: code_executor
    title: Running the code
    description: Runs the coder's code in a sandbox.

starters:
  - label: Chart a loan
    message: Chart what is still owed each month on a loan of 20,000 over five years at 6% a year.
    icon: chart
  - label: Make a spreadsheet
    message: Make an Excel calendar for next year, with a sheet for each month.
    icon: table
  - label: Work something out
    message: How many Fridays the 13th are there in each of the next ten years?
    icon: code
