"""Providers' requests: reading and writing them, how they are framed, and the models and prices."""
