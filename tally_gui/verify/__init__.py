"""The Verify page, and the Seal dialog that makes what it checks."""
