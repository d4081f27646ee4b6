"""Every kind of page in Chromium, at the widths of a desktop and a phone."""

import shutil

import pytest

import sim
from sim.cli import invoke
from tests.helpers import FIXTURES

api = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")

QUIET = ["--disable-quic", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
WIDTHS = (1280, 360)


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """One study of each kind, and their index."""
    top = tmp_path_factory.mktemp("studies")
    (top / "log.csv").write_text("winner,rounds\n1,9\n2,12\n")
    (top / "gate.toml").write_text("[[check]]\ntarget = 'pig'\nmetric = 'win.seat.1'\nmax = 0.1\n")
    sim.run("heist", bots="heuristic", games=1000, out=top / "run", name="<i>Monday</i>")
    sim.run("heist", bots="heuristic", games=1000, set={"max_rounds": 3}, out=top / "short")
    sim.diff(top / "run", top / "short", out=top / "diff")
    sim.compare("pig", tries=["goal=50"], games=500, out=top / "compare")
    sim.sweep("pig", {"goal": "20..40:10"}, games=200, out=top / "sweep")
    sim.gate(top / "gate.toml", out=top / "gate")
    sim.playtests("pig", top / "log.csv", bots="hold", games=300, out=top / "playtests")
    sim.cards(FIXTURES / "fair.py", bots="random", games=200, effort=0.02, out=top / "cards")
    assert invoke(["studies", str(top)]) == 0
    return top


@pytest.fixture(scope="module")
def browser():
    with api.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.mark.parametrize("width", WIDTHS)
def test_the_index_leads_to_each_page_whose_contents_and_tables_work_and_fit(shelf, browser, width):
    page, errors = browser.new_page(viewport={"width": width, "height": 700}), []
    page.on("console", lambda message: errors.append(message.text))
    page.goto((shelf / "index.html").as_uri())
    assert page.get_by_text("<i>Monday</i>", exact=True).count() == 1
    assert page.locator("li a").count() == 8
    for number in range(8):
        page.goto((shelf / "index.html").as_uri())
        page.locator("li a").nth(number).click()
        page.wait_for_url("**/report.html")
        for link in page.locator("nav a").all():
            link.click()
            api.expect(page.locator(link.get_attribute("href"))).to_be_in_viewport()
        for fold in page.locator("body > details:has(table)").all():
            if fold.get_attribute("open") is None:
                fold.locator("summary").click()
            assert fold.locator("table").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
    assert errors == []


@pytest.mark.parametrize("width", WIDTHS)
def test_an_example_game_is_stepped_through_by_mouse_and_by_keys(shelf, browser, width):
    page = browser.new_page(viewport={"width": width, "height": 700})
    page.goto((shelf / "run/report.html").as_uri())
    game = page.locator(".game").first
    game.locator("summary").click()
    shown, steps = game.locator(".step:visible"), game.locator(".step").count()
    first = shown.locator("pre").inner_text()
    assert "    | " in first  # the board
    for word, place in (("next", 2), ("next", 3), ("back", 2), ("last", steps), ("first", 1)):
        shown.get_by_text(word, exact=True).click()
        assert f"{place} of {steps}" in shown.inner_text()
        assert (shown.locator("pre").inner_text() == first) == (place == 1)
    page.keyboard.press("ArrowRight")
    assert f"2 of {steps}" in shown.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
