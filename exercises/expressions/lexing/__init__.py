"""Text to tokens. Every notation becomes the same tokens, each with its place in the text."""
