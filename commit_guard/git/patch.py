"""To be deleted once scripts/fuzz.py no longer names it."""
