"""Markdown to HTML. Raw HTML in the text is escaped, and links to scripts are disarmed."""

from functools import lru_cache
from typing import Any

from mistune import BlockState, HTMLRenderer, Markdown
from mistune.plugins.formatting import strikethrough
from mistune.plugins.table import table, table_in_list, table_in_quote

from exercises.markdown.formulas import Formulas

PLUGINS = (strikethrough, table, table_in_list, table_in_quote)


class Renderer(HTMLRenderer):
    """Puts formulas back where they are running text. The state's `env` holds them."""

    def render_token(self, token: dict[str, Any], state: BlockState) -> str:
        html = super().render_token(token, state)
        if token["type"] in ("text", "inline_html", "block_html"):
            formulas: Formulas = state.env["formulas"]
            return formulas.as_math(html)
        return html

    def table(self, text: str) -> str:
        # A wide table scrolls by itself, and the keyboard must be able to scroll it.
        return f'<div class="scrolls" tabindex="0"><table>\n{text}</table></div>\n'


def convert(markdown: Markdown, text: str, **env: object) -> str:
    formulas = Formulas(text)
    state = BlockState()
    state.env.update(env, formulas=formulas)
    html, _ = markdown.parse(formulas.shielded, state)
    return formulas.as_text(str(html))


_MARKDOWN = Markdown(Renderer(escape=True), plugins=PLUGINS)


@lru_cache(maxsize=8192)
def render_markdown(text: str) -> str:
    """Safe HTML, with each formula intact inside a `<span class="math">`."""
    return convert(_MARKDOWN, text)


def render_inline(text: str) -> str:
    """The same, without the paragraph around a single line: for titles and labels."""
    html = render_markdown(text).strip()
    return html[3:-4] if html.startswith("<p>") and html.count("<p>") == 1 else html
