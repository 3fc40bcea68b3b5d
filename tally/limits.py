"""How large an input may be. Each limit is far above real use, and refusing is quick."""

FILE_BYTES = 256 * 2**20
"""Any file that is read whole: a workspace with its linked files, a request, an unpacked zip."""

SEGMENTS = 100_000

JSON_DEPTH = 200

TOKENS = 2**31 - 1
"""A window, reserve, quota or overhead."""

LEARN_CORPUS_BYTES = 2**20
"""A text whose training is kept merge by merge, to be stepped through."""

LEARN_MERGES = 5_000
