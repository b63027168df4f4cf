import csv
import math

import pytest
from report.reading import remake

from pipeline import query

MARKUP = "=</script><img src=x onerror=alert(1)><!--'\"\\{{7*7}}{0}$&"

_SPOT = "{0}.getCTM().e, {0}.getCTM().f"
_UNDRAWN = """[...document.querySelectorAll("[data-chart]")]
    .filter(chart => !chart.closest("details:not([open])") && !chart.querySelector(".role-mark > *"))
    .map(chart => chart.dataset.chart)"""
_COLLIDING_LABELS = """[...document.querySelectorAll(".role-axis-label, [data-chart=graph] .mark-text")]
    .flatMap(group => [...group.children]
        .filter(label => label.getAttribute("opacity") !== "0")
        .map(label => [label.textContent, label.getBoundingClientRect()])
        .filter(([, a], at, all) => all.slice(0, at).some(([, b]) =>
            a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom))
        .map(([text]) => text))"""


def assert_readable(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert page.evaluate(_UNDRAWN) == []
    assert page.evaluate(_COLLIDING_LABELS) == []
    assert page.get_by_text("undefined").count() + page.get_by_text("NaN", exact=True).count() == 0


def choose(page, part, label):
    page.select_option(f"{part} select", label=label)
    page.wait_for_selector("body[aria-busy=false]")


def shares(page, chart):
    """The figures written in a heat map, top to bottom and left to right."""
    texts = page.locator(f"[data-chart={chart}] .mark-text.role-mark text").all_text_contents()
    return [int(text.removesuffix("\xa0%")) for text in texts]


def tooltip(page, mark):
    page.locator(mark).last.hover(force=True)
    return page.locator("#vg-tooltip-element.visible").inner_text()


def test_each_selector_redraws_with_the_published_figures(demo, visit):
    page = visit(demo.review)
    assert_readable(page)
    [(topic, label)] = query(demo, "select topic_id, label from topics where label like '%lluvia%'")
    label = label.replace("_", " ")
    percent = (
        "select list(100 * cell.share order by topics.share desc, month) "
        "from city_month_topics as cell join topics using (topic_id) where city = 'Cali'"
    )

    choose(page, "#by-city", "Cali")
    assert shares(page, "city_by_topic") == pytest.approx(query(demo, percent)[0][0], abs=0.51)

    choose(page, "#by-topic", label)
    [(peak,)] = query(demo, "select 100 * max(share) from city_month_topics where topic_id = ?", topic)
    assert max(shares(page, "topic_by_city")) == pytest.approx(peak, abs=0.51)
    assert label in tooltip(page, "[data-chart=topic_by_city] .mark-rect.role-mark path")

    assert "lluvia" in page.locator("#drift tbody:visible").inner_text()

    choose(page, "#mood", "julio de 2021")
    labels = page.locator("[data-chart=ranking] .role-axis-label").last.locator("text")
    assert labels.all_text_contents()[-1] == "Cali"

    choose(page, "#typical", label)
    typical = query(demo, "select text from example_posts where topic_id = ? order by rank", topic)
    shown = page.locator("#typical blockquote:visible").all_inner_texts()
    assert [text.splitlines()[0] for text in shown] == [text for (text,) in typical]


def test_the_real_report_reads_on_a_phone(real_run, visit):
    page = visit(real_run.report, width=360)
    assert_readable(page)
    cities = (
        page.locator("[data-chart=topic_by_city] .role-axis-label").last.locator("text").all_text_contents()
    )
    assert (cities[0], cities[-1]) == ("Todos los lugares", "Otros lugares")
    # Each line of the graph joins two words that the results link.
    words = page.locator("[data-chart=graph] .mark-text").last.locator("text")
    places = words.evaluate_all(f"all => all.map(word => [word.textContent, {_SPOT.format('word')}])")
    lines = page.locator("[data-chart=graph] line").evaluate_all(
        f"all => all.map(line => [{_SPOT.format('line')}, line.x2.baseVal.value, line.y2.baseVal.value])"
    )

    def word_at(x, y):
        return min(places, key=lambda place: math.dist(place[1:], (x, y)))[0]

    drawn = {(word_at(x, y), word_at(x + dx, y + dy)) for x, y, dx, dy in lines}
    assert len(drawn) == 45
    spaced = "select replace(term, '_', ' '), replace(other, '_', ' ') from term_links"
    assert set(map(frozenset, drawn)) <= set(map(frozenset, query(real_run, spaced)))


@pytest.mark.parametrize("name", ["one_month", "too_few_posts"])
def test_a_small_corpus_reads_on_a_phone(scene, visit, name):
    assert_readable(visit(scene(name).report, width=360))


def test_withheld_partial_and_poorly_covered_months_look_different(scene, visit):
    page = visit(scene("one_city").report)
    assert_readable(page)
    [chart] = page.locator("[data-chart=mood]").all()
    points = [
        (point.get_attribute("fill") == "white", "A" in point.get_attribute("d"))
        for point in chart.locator(".mark-symbol path").all()
    ]
    solid, hollow_circle, hollow_diamond = (False, True), (True, True), (True, False)
    assert points == [solid, solid, solid, hollow_circle, hollow_diamond]
    assert chart.get_by_text("×").count() == 1
    # January to February, and April to May: March is withheld, and June is not compared.
    assert chart.locator(".mark-line path[d*=L]").count() == 2


def test_forty_cities_over_five_years_read_on_a_phone(scene, visit):
    page = visit(scene("forty_cities_five_years").report, width=360)
    page.click("#more-cities summary")
    page.wait_for_selector("#more-cities figure:last-child svg")
    assert page.locator("[data-chart=mood] svg").count() == 41
    assert_readable(page)


def test_markup_quotes_and_formulas_stay_text(demo, visit, tmp_path):
    def spoil(db):
        db.execute("insert into quarantine values ('', 1, 'no text')")
        db.execute("insert into set_aside values ('', 'ids', '')")
        db.execute("insert into misclassified_posts values ('', '', 'neutral', 'positive', 1)")
        columns = db.execute(
            "select table_name, column_name from duckdb_columns() where not internal and column_name in ? "
            "and not (column_name = 'label' and table_name like '%classifie%')",
            [["city", "label", "term", "other", "text", "post_id", "file"]],
        ).fetchall()
        for table, column in columns:
            # Every JavaScript object has a property of this name, which is also a Spanish word.
            spoiled = f"if({column} in ('Pereira', 'lluvia'), 'constructor', ? || {column})"
            db.execute(f"update {table} set {column} = {spoiled}", [MARKUP])

    spoiled = remake(demo, tmp_path, spoil)
    page = visit(spoiled.review)
    assert page.evaluate(_UNDRAWN) == []
    assert page.locator(".opening p").first.inner_text().startswith(f"En {MARKUP}Cartagena,")
    for part in ("#typical", "#misclassified", "#mentions", "#set-aside", "#corpus", "#topics"):
        assert MARKUP in page.locator(part).inner_text()
    assert page.locator("[data-chart=ranking]").get_by_text("constructor").count() == 1
    assert MARKUP in tooltip(page, "[data-chart=topic_by_city] .mark-rect.role-mark path")
    assert page.locator("img").count() == 0

    for file in spoiled.public.glob("*.csv"):
        cells = [cell for row in csv.reader(file.read_text("utf-8-sig").splitlines()) for cell in row]
        assert not any(cell.startswith("=") for cell in cells), file.name
