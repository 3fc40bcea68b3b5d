"""Teaching BPE: a scene says what to look at, a moment is that scene worked out, and lessons set scenes."""
