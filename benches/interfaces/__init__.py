"""The public calls and subcommands, through every container, on data that nobody tuned to.

These cost over ten times a quick kernel, and have to:

- A file starts a private DuckDB, which takes some 30 ms, and every byte of a CSV is parsed.
- Each item of a list is a Python object, and each row of text has to be hashed.
- Each distinct label is checked and sorted in Python, which shows where there are 100,000 ids.
- Under a millisecond, a call's time is that of resolving its arguments and asking the frame.
"""
