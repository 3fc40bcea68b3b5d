"""The Tokens page: any text under one to four vocabularies, and what explains its tokens."""
