"""The Budget page: segments on the left, the selected one's tokens in the middle, the plan on the right."""
