"""Training a vocabulary: corpus -> shares -> piece counts -> merges -> recipe."""
