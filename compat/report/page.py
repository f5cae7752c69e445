"""The report as one self-contained HTML page, which is complete without its script."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, tostring

from . import result_sections as sections
from .markup import build_definition_list, build_details, build_element, build_table
from .record import (
    format_counts,
    format_provenance,
    get_title,
    get_verdict,
    is_audit,
    iter_rows,
    list_notices,
    summarize_suites,
)
from .result_sections import Elements

NOTATION = (
    "x is the value under test and r the reference's. The absolute error is |x − r|, and the relative error "
    "|x − r| / max(|r|, 1). Shapes, and the positions of NaN and infinities, must agree before any tolerance applies."
)
SOURCE_NOTE = "A live reference was evaluated during this run, and a recorded one was read from the fixtures."


def render_page(record: Any) -> str:
    failure_name = "Difference" if is_audit(record) else "Failure"
    overview = _build_sections(
        {
            f"{'Largest' if is_audit(record) else 'Worst'} {failure_name.lower()}": sections.build_worst_failure(
                record
            ),
            "Summary by suite": sections.build_suite_table(record),
        }
    )
    details = _build_sections(
        {
            "Differences of definition": sections.build_definition_section(record),
            f"{failure_name}s": sections.build_failure_list(record),
            "Skipped": sections.build_skipped_list(record),
            "Results by case": sections.build_case_tables(record),
            "Every comparison": sections.build_comparison_tables(record),
            **{
                item.suite["facts_title"]: sections.build_info_table(item)
                for item in summarize_suites(record)
                if item.suite["facts_title"]
            },
            "Tolerance used": sections.build_charts(record),
            "Scope, data and method": _build_methods(record),
            "Versions": _build_versions(record),
            "Tolerances": _build_tolerances(record),
            "Exclusions": _build_exclusions(record),
            "Reproduction": _build_reproduction(record),
        }
    )
    head = build_element(
        "head",
        build_element("meta", charset="utf-8"),
        build_element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        build_element("link", rel="icon", href="data:,"),
        build_element("title", f"{get_verdict(record)}: {get_title(record)}"),
        build_element("style", _read_asset("page.css")),
    )
    links = (build_element("a", section[0].text, href=f"#{section.get('id')}") for section in details)
    body = build_element(
        "body",
        _build_header(record),
        *overview,
        build_element("nav", *links),
        _build_toolbar(record),
        *details,
        build_element("script", _read_asset("page.js")),
    )
    return f"<!doctype html>\n{tostring(build_element('html', head, body, lang='en'), 'unicode', method='html')}\n"


def _read_asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _build_sections(contents: Mapping[str, Iterable[Element | None]]) -> list[Element]:
    return [
        build_element(
            "section", build_element("h2", title), *children, id="-".join(title.lower().replace(",", "").split())
        )
        for title, elements in contents.items()
        if (children := list(elements))
    ]


def _build_header(record: Any) -> Element:
    return build_element(
        "header",
        build_element("h1", get_title(record)),
        build_element("p", build_element("strong", get_verdict(record)), " ", format_counts(record), id="verdict"),
        build_element("p", format_provenance(record), id="provenance"),
        class_="fail" if record["summary"]["failed"] else "pass",
    )


def _build_toolbar(record: Any) -> Element:
    """The script unhides these controls."""

    def build_select(label: str, identifier: str, options: Mapping[str, str]) -> Element:
        items = (build_element("option", text, value=value) for value, text in options.items())
        return build_element("select", *items, id=identifier, aria_label=label)

    statuses = {"": "Any status", "fail": "Fail", "skipped": "Skipped", "pass": "Pass"}
    orders = {"rank": "Failures by tolerance used", "error": "Failures by error", "case": "Failures by case"}
    return build_element(
        "div",
        build_element(
            "input", type="search", id="filter", placeholder="Filter by case or quantity", aria_label="Filter"
        ),
        build_select(
            "Status", "status", statuses | ({"definition": "Different definition"} if is_audit(record) else {})
        ),
        build_select("Order of failures", "order", orders) if record["summary"]["failed"] else None,
        build_element("button", "Expand all", id="expand"),
        build_element("button", "Collapse all", id="collapse"),
        build_element("output", id="match-count"),
        id="toolbar",
        hidden="",
    )


def _build_methods(record: Any) -> Elements:
    suite_details = []
    for suite in record["suites"]:
        items = {
            "Reference": f"{suite['reference']}, {suite['source']}",
            "Data": suite["data"],
            "Method": suite["method"],
        }
        suite_details.append(build_details(suite["title"], build_definition_list(items)))
    yield build_details("By suite", *suite_details)


def _build_versions(record: Any) -> Elements:
    def format_versions(versions: dict[str, str]) -> str:
        return ", ".join(f"{name} {version}" for name, version in versions.items())

    run = record["run"]
    items = {
        "Run": f"{format_provenance(record)}, on {run['platform']}, in {run['seconds']} s",
        "Under test": format_versions(run["versions"]),
    }
    for suite in record["suites"]:
        if suite["versions"]:
            items[f"{suite['reference']}, {suite['source']}"] = format_versions(suite["versions"])
    yield build_definition_list(items)
    yield from (build_element("p", text) for text in (SOURCE_NOTE, *list_notices(record)))


def _build_tolerances(record: Any) -> Elements:
    suite_counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case, row in iter_rows(record):
        if row["values"]:
            suite_counts[row["criterion"]][case["suite"]] += 1
    rows = ([criterion, counts.total(), ", ".join(counts)] for criterion, counts in suite_counts.items())
    yield build_element("p", NOTATION)
    yield build_details(f"{len(suite_counts)} criteria", build_table(["Criterion", "Comparisons", "Suites"], rows))


def _build_exclusions(record: Any) -> Elements:
    rows = [
        [case["id"], row["quantity"], row["excluded"], row["exclusion"]]
        for case, row in iter_rows(record)
        if row["excluded"]
    ]
    yield (
        build_table(["Case", "Quantity", "Values", "Reason"], rows)
        if rows
        else build_element("p", "No value was excluded.")
    )


def _build_reproduction(record: Any) -> Elements:
    yield build_element("pre", record["run"]["command"])
    yield build_element("p", "docs/verifying.md explains how to install R. This page is rendered from compat.json.")
