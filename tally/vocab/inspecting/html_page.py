"""A text and its tokens as a web page that needs nothing else, and runs no script."""

from collections.abc import Iterator, Sequence
from html import escape

from tally import limits
from tally.display import plural, printable, to_text
from tally.errors import LimitError
from tally.vocab.inspecting.parts import Progress, ignore_progress, parts_of
from tally.vocab.tokenizer import Tokenizer

_MARKUP_PER_BYTE = 32
"""About the most that a byte of text grows to."""

_HEAD = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ margin: 2em; font: 14px Inter, system-ui, sans-serif; }}
main {{ display: grid; grid: auto / auto-flow minmax(0, 1fr); gap: 2em; }}
h1 {{ font-size: 18px; }}
h2 {{ font-size: 14px; }}
pre {{ font: 13px/1.9 "JetBrains Mono", monospace; white-space: pre-wrap; overflow-wrap: anywhere; }}
pre {{ unicode-bidi: plaintext; }}
span {{ padding: 2px 0; border-radius: 3px; background: #3f7fe038; }}
span:nth-child(4n+2) {{ background: #e69f0038; }}
span:nth-child(4n+3) {{ background: #8d6fd938; }}
span:nth-child(4n) {{ background: #5fb53a38; }}
span[title*=" "] {{ text-decoration: underline dotted; }}
span:hover {{ outline: 1px solid; }}
</style>
<h1>{title}</h1>
<p>Point at a token to see its id. Dots mark a character that takes several.</p>
<main>
"""


def html_page(
    title: str,
    data: bytes,
    tokenizers: Sequence[tuple[str, Tokenizer]],
    *,
    specials: bool = False,
    progress: Progress = ignore_progress,
) -> str:
    """A column for each tokenizer, under the name given with it."""
    most = limits.FILE_BYTES // _MARKUP_PER_BYTE // max(1, len(tokenizers))
    if len(data) > most:
        raise LimitError(f"a web page can hold {most:,} bytes of this text. Select a part to export.")
    page, done = [_HEAD.format(title=escape(printable(title)))], 0
    for name, tokenizer in tokenizers:
        count = plural(tokenizer.count_bytes(data, specials=specials), "token")
        page.append(f"<section><h2>{escape(printable(name))}: {count}</h2><pre>")
        for part in parts_of(tokenizer, data, specials):
            progress(done, len(data) * len(tokenizers))
            page.append("".join(_spans(tokenizer, part, specials)))
            done += len(part)
        page.append("</pre></section>\n")
    return "".join(page) + "</main>\n"


def _spans(tokenizer: Tokenizer, data: bytes, specials: bool) -> Iterator[str]:
    """Tokens that share a character share a span."""
    start, ids = 0, []
    for piece in tokenizer.pieces(data, specials=specials):
        for token in piece.tokens:
            ids.append(token.id)
            if token is piece.tokens[-1] or (
                start < token.end < len(data) and data[token.end] & 0xC0 != 0x80
            ):
                yield f'<span title="{" ".join(map(str, ids))}">{_shown(data[start : token.end])}</span>'
                start, ids = token.end, []
    yield _shown(data[start:])  # Some tokenizers give no token to white space.


def _shown(data: bytes) -> str:
    text = to_text(data)
    if not text.isprintable():
        text = "".join(character if character in "\n\t" else printable(character) for character in text)
    return escape(text, quote=False)
