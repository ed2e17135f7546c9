"""Turning secrets into Findings: only new ones, masked, and marked if allowed."""
