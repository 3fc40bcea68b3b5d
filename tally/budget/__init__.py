"""Fitting segments into a context window. It knows counters, and no vocabulary."""
