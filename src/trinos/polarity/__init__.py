"""Tokens enter; negative, neutral or positive leaves."""
