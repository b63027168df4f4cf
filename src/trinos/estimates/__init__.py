"""Each post's cell, author, polarity and topic enter; shares, intervals and differences leave.

A side is a group of posts that gets figures. With C cells, side c is cell c, and side C + c is the rest of
its month. Pair c sets cell c against its previous month, and pair C + c sets it against that rest.
"""
