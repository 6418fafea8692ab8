"""A lecture: prose with a title, contents and blocks, between figures and practice questions."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from typing import Any

from mistune import BlockParser, BlockState, Markdown
from mistune.directives import BaseDirective, DirectivePlugin, FencedDirective
from mistune.util import striptags

from exercises.markdown.prose import PLUGINS, Renderer, convert, render_inline

BLOCKS = ("definition", "example", "theorem", "remark")

# Raw HTML is escaped, so only the renderer can have written these.
_EMBED = re.compile(r"<embed-([0-9]+)>")
_TITLE = re.compile(r"<h1>(.*?)</h1>\n", re.DOTALL)
_HEADING = re.compile(r"<h([23])>(.*?)</h\1>", re.DOTALL)


@dataclass(frozen=True)
class Figure:
    caption: str  # HTML
    source: str  # TOML


@dataclass(frozen=True)
class Practice:
    exercise: str  # a slug


@dataclass(frozen=True)
class Heading:
    level: int
    anchor: str
    html: str


@dataclass(frozen=True)
class Lecture:
    title: str  # plain text; empty if there is no first-level heading
    contents: tuple[Heading, ...]
    pieces: tuple[str | Figure | Practice, ...]  # a string is HTML


class _Directives(DirectivePlugin):
    def __call__(self, directive: BaseDirective, md: Markdown) -> None:
        for name in BLOCKS:
            directive.register(name, self.parse)
        for name in ("figure", "practice"):
            directive.register(name, self.parse_embed)

    def parse(self, block: BlockParser, m: re.Match[str], state: BlockState) -> dict[str, Any]:
        return {
            "type": "aside",
            "attrs": {"kind": self.parse_type(m), "title": self._title(m, state)},
            "children": list(self.parse_tokens(block, self.parse_content(m), state)),
        }

    def parse_embed(self, _: BlockParser, m: re.Match[str], state: BlockState) -> dict[str, Any]:
        embeds: list[Figure | Practice] = state.env["embeds"]
        if self.parse_type(m) == "figure":
            source = state.env["formulas"].as_source(self.parse_content(m))
            embeds.append(Figure(self._title(m, state), source))
        else:
            embeds.append(Practice(self.parse_title(m).strip()))
        return {"type": "embed", "attrs": {"index": len(embeds) - 1}}

    def _title(self, m: re.Match[str], state: BlockState) -> str:
        return render_inline(state.env["formulas"].as_source(self.parse_title(m)))


class _LectureRenderer(Renderer):
    def aside(self, text: str, kind: str, title: str) -> str:
        label = f'<p class="block-title"><span class="eyebrow">{kind.title()}</span> {title}</p>'
        return f'<div class="block {kind}">{label}\n{text}</div>\n'

    def embed(self, index: int) -> str:
        return f"<embed-{index}>"


_MARKDOWN = Markdown(
    _LectureRenderer(escape=True), plugins=[*PLUGINS, FencedDirective([_Directives()], ":")]
)


@lru_cache(maxsize=128)
def parse_lecture(text: str) -> Lecture:
    embeds: list[Figure | Practice] = []
    html = convert(_MARKDOWN, text, embeds=embeds)
    title = _TITLE.search(html)
    html, contents = _anchor_headings(_TITLE.sub("", html, count=1))
    pieces = [embeds[int(piece)] if i % 2 else piece for i, piece in enumerate(_EMBED.split(html))]
    return Lecture(_plain(title[1]) if title else "", contents, tuple(pieces))


def _anchor_headings(html: str) -> tuple[str, tuple[Heading, ...]]:
    headings: list[Heading] = []
    uses: Counter[str] = Counter()

    def anchored(match: re.Match[str]) -> str:
        name = "-".join(["on", *re.findall(r"\w+", _plain(match[2]).lower())])
        uses[name] += 1
        anchor = name if uses[name] == 1 else f"{name}.{uses[name]}"
        headings.append(Heading(int(match[1]), anchor, match[2]))
        return f'<h{match[1]} id="{anchor}">{match[2]}</h{match[1]}>'

    return _HEADING.sub(anchored, html), tuple(headings)


def _plain(html: str) -> str:
    return unescape(striptags(html))
