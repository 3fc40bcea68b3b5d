"""The tally window: views over the library."""
