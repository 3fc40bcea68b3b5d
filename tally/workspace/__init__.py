"""The workspace, which ties vocabularies, fitting and the audit together."""
