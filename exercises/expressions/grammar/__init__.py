"""Tokens to a tree. Each module reads one kind of phrase, and `parser` ties them together."""
