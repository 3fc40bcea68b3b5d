"""Digests, seals and sealed folders. The audit counts nothing: it checks the bytes that it is handed."""
