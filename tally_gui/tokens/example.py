"""A short text with something for every part of the page."""

TOUR = (
    "A tokenizer never sees words. It splits text into pieces, then merges the bytes of each piece into "
    "tokens. Common words are one token; idempotency and antidisestablishmentarianism take several.\n"
    "\n"
    "Numbers are cut in threes: 1234567.89 on 2026-03-14.\n"
    "Other scripts cost more: 東京都渋谷区, Здравствуйте, नमस्ते दुनिया, and 🦜 takes three.\n"
    "مرحبا بالعالم\n"
    "\n"
    "Some costs cannot be seen. This pass\u200bword holds a zero-width space, this p\u0430yment a Cyrillic "
    "letter, and this re\u0301sume\u0301 two loose accents.    Spare   spaces count too.  \n"
    "\n"
    "{\n"
    '  "customer": "Zo\\u00eb M\\u00fcller",\n'
    '  "items": [\n'
    '    {"sku": "LAMP-48213", "price": 64.90}\n'
    "  ]\n"
    "}\n"
    "\n"
    "def total(items):\n"
    '    return sum(item["price"] for item in items)<|endoftext|>\n'
)
