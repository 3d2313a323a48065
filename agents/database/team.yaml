title: Database
icon: database
description: Attach a database file (SQLite) and ask about what is in it. I can only read it, never change it.

agents:
  - name: analyst
    kind: assistant
    title: Searching the database
    description: Answers questions from the attached SQLite database.
    prompt: analyst.md
    memory: true
    tools: [list_tables, search_database, query_database]

  - name: user_proxy
    kind: user_proxy
    description: The person who asked.

starters:
  - label: See what is in it
    message: What is in the attached database? Show me a few rows of each table.
    icon: search
  - label: Look for gaps
    message: Check the attached database for duplicate rows and missing values.
    icon: compare
