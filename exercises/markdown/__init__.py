"""Markdown with mathematics, as safe HTML for MathJax to typeset."""

from exercises.markdown.lectures import Figure, Heading, Lecture, Practice, parse_lecture
from exercises.markdown.prose import render_inline, render_markdown

__all__ = [
    "Figure",
    "Heading",
    "Lecture",
    "Practice",
    "parse_lecture",
    "render_inline",
    "render_markdown",
]
