"""Data that ships with tally. Read it with `importlib.resources`."""
