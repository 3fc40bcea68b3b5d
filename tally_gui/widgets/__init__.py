"""Small widgets that every page shares. A `tone` is the name of a colour in `theme.Colours`."""
