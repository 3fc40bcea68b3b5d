"""The token view, which every page uses to show text.

Qt's own editors change CRs and no-break spaces, count in UTF-16 and lay out whole lines. This one keeps
the text as bytes and looks only at what is on screen:

    bytes -> blocks (buffer) -> cells -> rows -> shapes -> token boxes -> painting
"""
