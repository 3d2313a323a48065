title: Report
icon: page
description: Name a topic. I will read up on it on the web, and write you a report with its sources.

order: round_robin
max_replies: 3

agents:
  - name: drafting
    kind: team
    title: Drafting the report
    description: Researches a topic and writes a draft.
    prompt: drafting.md
    team:
      order: round_robin
      max_turns: 8
      agents:
        - name: researcher
          kind: surfer
          title: Researching
          description: Gathers facts from the web, with their addresses.
          prompt: researcher.md
          memory: true

        - name: writer
          kind: assistant
          title: Writing
          description: Turns the facts into a draft.
          prompt: writer.md
          finishes: true

  - name: editor
    kind: assistant
    title: Editing
    description: Reads the draft as a stranger would, and passes it or sends it back.
    prompt: editor.md
    sees: [drafting]
    finishes: true

starters:
  - label: Brief me on a topic
    message: Write a one-page report on heat pumps for older houses, with sources.
    icon: article
  - label: Weigh up a choice
    message: Write a short report that compares leasing and buying an electric car, with sources.
    icon: pen
