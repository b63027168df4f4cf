"""The demo's invented posts."""

DEMO_COLLECTION = "invented sample"
