"""Text that crowds together the places where split patterns make their decisions."""

from hypothesis import strategies as st

FRAGMENTS = [
    *" \n\r\t\x0b\x1c\x00'/.,!=_-\"",
    *"\x85\xa0\u1680\u2003\u2028\u202f\u205f\u3000\ufeff\u200d\u0301",
    *"aZsſé7٣½ǅʰ猫请のカ。、，я한م🦜\u1c89\U000323b0\u0295",
    *["  ", "\r\n", "\n\n", "'s", "'LL", "'re", " the", "Hello", "HTTPServer", "12345", "👍🏽"],
    *["<|endoftext|>", "<|fim_prefix|>", "<|start|>", "<|"],
]

texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=30).map("".join)
any_bytes = st.lists(st.sampled_from(FRAGMENTS).map(str.encode) | st.binary(max_size=3), max_size=30).map(
    b"".join
)


def noise(random, fragments):
    """A long text of the same kind, which hypothesis would be slow to draw."""
    return "".join(random.choices(FRAGMENTS, k=fragments))
