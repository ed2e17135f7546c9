"""Deciding whether a candidate is a credential."""
