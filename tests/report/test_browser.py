"""The report of the main job, in a real browser."""

import shutil
from pathlib import Path

import pytest

import surething

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=[*FLAGS, "--disable-sync", "--no-first-run"])


@pytest.fixture(scope="module")
def analysis():
    return surething.analyze(Path(__file__).parents[2] / "examples" / "faces.csv", by="face")


@pytest.fixture(scope="module", params=["analysis", "awkward"])
def visit(request, browser, tmp_path_factory):
    """The open page, alone in its folder, and everything that it asked for or complained of."""
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(request.getfixturevalue(request.param).to_html(), encoding="utf-8")
    page, events = browser.new_page(offline=True), []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith(("data:", path.as_uri())) or events.append(sent.url))
    page.goto(path.as_uri())
    yield page, events
    page.close()


def test_the_page_asks_for_nothing_and_raises_nothing(visit):
    page, events = visit
    assert events == []
    assert page.locator("script").count() == 0
    assert page.locator("h2").first.inner_text() == "Verdict"


def test_every_figure_is_drawn_and_described(visit):
    images = visit[0].evaluate("[...document.images].map(image => [image.naturalWidth, image.alt])")
    assert len(images) >= 5
    assert all(width > 0 and len(alt) > 20 for width, alt in images)


def test_it_reads_on_a_phone(visit):
    page, _ = visit
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate(OVERFLOW) == 0
    assert page.evaluate("Math.min(...[...document.images].map(image => image.width / image.naturalWidth))") > 0.8


def test_it_prints_whole(visit):
    page, _ = visit
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 672, "height": 1000})  # A4, inside the margins
    assert page.evaluate(OVERFLOW) == 0
    assert page.evaluate("[...document.querySelectorAll('table')].every(table => table.checkVisibility())")
    assert page.pdf().startswith(b"%PDF")
