"""Looking into a text's tokens: where they go, why it splits as it does, and what a vocabulary holds."""
