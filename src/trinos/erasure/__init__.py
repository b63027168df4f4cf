"""Erasing posts, in two steps.

First one transaction takes them out of the warehouse's tables, blocks their return and lists them in
pending_erasures. Then `finishing` clears every file of what is listed, and empties the list last, so it
can be killed and started again.
"""
