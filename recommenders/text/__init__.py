"""Turning text into keys and tokens."""
