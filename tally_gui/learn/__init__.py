"""The Learn page: BPE training, merge by merge. `Study` holds the scene, and each pane shows its moment."""
