import gzip
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from loomatch.compat.cases import SUITES
from loomatch.compat.report.junit import render_junit
from loomatch.compat.report.markdown import render_markdown
from loomatch.compat.report.page import render_page
from loomatch.compat.report.text import render_text

MARKUP_TEXT = "</td></style><script>document.title='run'</script><img src=x> ]]> & | `[a](b)` " + "long" * 40
SCREEN_HEIGHT = 700


@pytest.fixture
def failing_record(offline_run):
    """A record of every suite with 400 failures, of which the 200th exceeds its tolerance the most."""
    record = offline_run.read_record()
    names = {suite["name"] for suite in record["suites"]}
    record["suites"] += [
        record["suites"][0] | {"name": suite.name, "title": suite.title, "reference": suite.reference.name}
        for suite in SUITES
        if suite.name not in names
    ]
    rows = [(case, row) for case in record["cases"] for row in case["comparisons"] if row["tolerance_used"] is not None]
    for index, (case, row) in enumerate(rows[:400]):
        multiple = 1e9 if index == 199 else 2.0 + index
        mismatch = {"index": "3", "ours": "-1.2345678901234567", "reference": "-1.25", "error": 1 / multiple}
        row.update(status="fail", tolerance_used=multiple, max_abs_error=1 / multiple, message="Out of tolerance.")
        row["worst"], case["status"] = [mismatch | {"tolerance_used": multiple}] * 5, "fail"
    record["summary"]["failed"], record["worst_command"] = 400, rows[199][0]["command"]
    return record


@pytest.fixture
def markup_record(offline_run):
    record = offline_run.read_record()
    case, worst = record["cases"][20], [{"index": "3", "ours": MARKUP_TEXT, "reference": "-1.25"}]
    case.update(title=MARKUP_TEXT, id=MARKUP_TEXT, status="fail", command=MARKUP_TEXT)
    case["comparisons"][0].update(status="fail", quantity=MARKUP_TEXT, message=f"{MARKUP_TEXT}\x1b\x00", worst=worst)
    record["summary"]["failed"] = 1
    return record


def test_reports_depend_only_on_the_record(offline_run):
    directory, record = offline_run.root / "compat-out", offline_run.read_record()
    assert render_page(record) == (directory / "compat.html").read_text("utf-8")
    assert render_markdown(record) == (directory / "compat.md").read_text("utf-8")
    assert render_junit(record) == (directory / "compat.xml").read_bytes()


def test_release_record_still_renders():
    record = json.loads(gzip.decompress((Path(__file__).with_name("release_0_1_0") / "compat.json.gz").read_bytes()))
    assert all(
        f"{record['summary']['passed']} pass" in render(record)
        for render in (render_page, render_markdown, render_text)
    )


def test_markup_in_text_is_escaped(markup_record):
    [test] = ElementTree.fromstring(render_junit(markup_record)).findall("*/testcase[failure]")
    assert test.get("name") == MARKUP_TEXT
    assert MARKUP_TEXT in test.find("failure").text
    assert render_page(markup_record).count("<script>") == 1
    assert "\x1b" not in render_text(markup_record)
    markdown = pytest.importorskip("markdown_it").MarkdownIt("commonmark").enable("table")
    tree = ElementTree.fromstring(f"<root>{markdown.render(render_markdown(markup_record))}</root>")
    name, _, _, command = ("".join(cell.itertext()) for cell in tree.find("table/tbody/tr"))
    assert (name, command) == (f"{MARKUP_TEXT}: {MARKUP_TEXT}", MARKUP_TEXT)


def test_worst_failure_is_listed_first(failing_record):
    for render, marker in ((render_text, "Rerun: "), (render_markdown, "| ` ")):
        assert render(failing_record).split(marker)[1].startswith(failing_record["worst_command"])


@pytest.fixture(scope="module")
def open_page(tmp_path_factory):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    path = tmp_path_factory.mktemp("page") / "compat.html"
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_record(record, width=1280, **options):
            path.write_text(render_page(record), "utf-8")
            page, urls = browser.new_page(viewport={"width": width, "height": SCREEN_HEIGHT}, **options), []
            page.on("request", lambda request: urls.append(request.url))
            page.goto(path.as_uri())
            assert urls == [path.as_uri()]
            return page

        yield open_record


@pytest.mark.parametrize("width", [1280, 400])
def test_worst_failure_and_suites_fit_two_screens_without_javascript(open_page, failing_record, width):
    page = open_page(failing_record, width, java_script_enabled=False)
    box = page.locator("#summary-by-suite").bounding_box()
    assert box["y"] + box["height"] <= 2 * SCREEN_HEIGHT
    assert failing_record["run"]["date"] in page.locator("header").inner_text()
    worst = page.locator("#worst-failure").inner_text()
    assert "1.0e+9× the tolerance" in worst
    assert failing_record["worst_command"] in worst
    assert not page.locator("#toolbar").is_visible()
    assert page.locator("html").bounding_box()["height"] < 10 * SCREEN_HEIGHT
    page.locator(".failure summary").first.click()
    assert page.locator(".failure pre").first.is_visible()
    page.emulate_media(media="print")
    assert page.locator("html").bounding_box()["height"] > 50 * SCREEN_HEIGHT  # collapsed content is printed


def test_filter_sort_and_collapse(open_page, failing_record):
    page = open_page(failing_record)
    visible_rows = page.locator(".comparisons tbody tr:not([hidden])")
    assert visible_rows.count() == failing_record["summary"]["comparisons"]
    page.select_option("#status", "fail")
    assert visible_rows.count() == 400
    page.select_option("#status", "")
    page.fill("#filter", "KERNELS/map_correlated matrix")
    assert (visible_rows.count(), visible_rows.is_visible()) == (1, True)
    page.fill("#filter", "")
    page.select_option("#order", "error")
    assert "error 5.0e-1" in page.locator(".failure summary").first.inner_text()
    page.locator(".suites th button", has_text="Fail").click()
    counts = [int(text or 0) for text in page.locator(".suites td:nth-child(4)").all_inner_texts()]
    assert counts == sorted(counts, reverse=True)
    page.click("#collapse")
    assert page.locator("details[open]").count() == 0


def test_page_shows_markup_as_text_without_horizontal_overflow(open_page, markup_record):
    page = open_page(markup_record, 400)
    assert page.title().startswith("Failed")
    assert MARKUP_TEXT in page.locator("#worst-failure").inner_text()
    page.click("#expand")
    for width in (400, 800, 1280):
        page.set_viewport_size({"width": width, "height": SCREEN_HEIGHT})
        assert page.evaluate("document.documentElement.scrollWidth") == width
    targets = "[...document.links].map(link => link.getAttribute('href').slice(1))"
    assert page.evaluate(f"{targets}.filter(id => !document.getElementById(id))") == []
