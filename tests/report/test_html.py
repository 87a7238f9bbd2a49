import os
import re
import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

import rocval as rv

NAME = "<script>document.title='$x$'</script>"


@pytest.fixture
def report(cohort):
    data = cohort | {NAME: cohort["total"]}
    return rv.validate("y", [NAME, "risk"], data=data, risk="risk", adjust="age", n_resamples=99)


def test_a_notebook_gets_a_fragment_whose_styles_stay_inside_it(jungle):
    fragment = jungle._repr_html_()

    [sheet] = re.findall(r"<style>(.*?)</style>", fragment, re.DOTALL)
    rules = re.findall(r"([^{}]+)\{", re.sub(r"/\*.*?\*/|\([^{}]*\)", "", sheet))
    selectors = [part.strip() for rule in rules for part in rule.split(",")]
    assert len(selectors) > 40
    assert [s for s in selectors if not s.startswith((".rocval", "@media", "@container"))] == []
    assert not re.search(r"<(html|body|nav|script)|id=\"section", fragment)
    assert "mathjax_ignore" in fragment


@pytest.mark.parametrize(
    "asked",
    [
        {"y_score": "total", "cutoff": [4, 7], "prevalence": 0.02},
        {"y_score": "total", "cutoff": 5, "direction": "lower", "cluster": "site"},
        {"y_score": "risk", "choose_cutoff": "youden", "sample_weight": "weight"},
        {"y_score": "total", "norms": {(0, 5): 0.2, (6, 12): 0.5}, "time": "days", "horizon": 300},
    ],
)
def test_every_kind_of_report_draws_its_figures(cohort, asked):
    page = rv.validate("y", data=cohort, **asked).to_html()

    figures = list(map(ElementTree.fromstring, re.findall(r"<svg.*?</svg>", page, re.DOTALL)))
    assert len(figures) >= 3
    for figure in figures:
        assert re.search(r"\d", figure.get("aria-label"))
        assert not re.search("nan|None|undefined", figure.get("aria-label"))
    assert max(Counter(re.findall(r' id="(.*?)"', page)).values()) == 1


def test_wordy_levels_leave_room_for_the_figures(cohort):
    levels = [f"{'a wordy rating ' * 5}{total}" for total in range(13)]
    ratings = [levels[total] for total in cohort["total"]]

    page = rv.validate(cohort["y"], ratings, levels[8], levels=levels).to_html()

    labels = re.findall(r">([^<]*)</text>", page)
    assert "a word...ing 8" in labels
    assert max(len(label) for label in labels if "a w" in label) < 30


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("needs Chromium: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()


def test_in_a_browser(report, page, tmp_path):
    file, requests, complaints = tmp_path / "report.html", [], []
    report.save(file)
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    page.goto(file.as_uri())

    assert (requests, complaints) == ([file.as_uri()], [])
    assert NAME in page.title()
    assert NAME in page.locator("h1").inner_text()
    assert page.locator("script").count() == 0
    assert page.get_by_role("img").count() == page.locator("figcaption").count() == 6
    for width, is_side_by_side in [(1300, True), (360, False)]:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        first, second, *_ = (h.bounding_box() for h in page.locator(".rv-grid h3").all())
        assert (first["y"] == second["y"]) == is_side_by_side
        assert page.locator(".rv-finding strong").first.bounding_box()["y"] < 800
        assert min(svg.bounding_box()["width"] for svg in page.locator("svg").all()) > 300

    # On A4, where nothing can be scrolled.
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") == 680
    assert not page.locator("nav").is_visible()
