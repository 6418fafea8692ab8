"""The time that the explorer takes to redraw, in Chromium: `python -m benchmarks.explorer`."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from django.template import Context, Engine
from playwright.sync_api import Page, Route, sync_playwright

from exercises.figures import parse_figure

ROOT = Path(__file__).parents[1]
HEAD = """<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="/css/base.css"><link rel="stylesheet" href="/explorer/explorer.css">
<script type="module" src="/explorer/explorer.js"></script><main style="width: 44rem">"""
FIGURE = """
[model]
distribution = "Gamma(shape=a, rate=b)"
parameters = {{ a = "(0, inf)", b = "(0, inf)" }}
[sample]
size = {size}
truth = {{ a = 3, b = 0.5 }}
"""
# Each frame moves a slider, then forces the style and layout that the browser would do next.
DRAG = """async () => {
  const slider = document.querySelector("[type=range]"), times = [];
  for (let frame = 0; frame < 240; frame++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    slider.value = +slider.min + ((slider.max - slider.min) * (frame % 60)) / 60;
    slider.dispatchEvent(new Event("input"));
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}"""


def frame_times(page: Page, size: int) -> list[float]:
    picture = parse_figure(FIGURE.format(size=size))
    template = Engine(dirs=[str(ROOT / "templates")]).get_template("explorer/explorer.html")
    html = HEAD + template.render(Context({"picture": picture}, use_l10n=False))

    def serve(route: Route) -> None:
        if path := urlsplit(route.request.url).path.lstrip("/"):
            route.fulfill(path=ROOT / "courseapp/static" / path)
        else:
            route.fulfill(body=html, content_type="text/html")

    page.route("**/*", serve)
    page.goto("http://localhost/")
    page.locator("[data-drawn]").wait_for()
    times: list[float] = page.evaluate(DRAG)
    return times


def main() -> None:
    print(f"{'Observations':14}{'median ms':>10}{'99%':>8}{'target':>8}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in (10, 200, 2000):
            median, tail = np.percentile(frame_times(browser.new_page(), size), [50, 99])
            print(f"{size:<14}{median:10.1f}{tail:8.1f}{16:8}")


if __name__ == "__main__":
    main()
