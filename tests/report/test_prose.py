import json
import re
from datetime import date
from importlib.resources import files
from string import Formatter

import pytest
from report import scenes
from report.reading import opening, prose, remake

from pipeline import query
from trinos.demo import DEMO_COLLECTION
from trinos.report.wording import Wording

ENGLISH = re.compile(
    r"\b(the|of|and|with|than|posts?|authors?|months?|other|topic|none|passed)\b", re.IGNORECASE
)


def test_the_demo_opens_with_its_latest_planted_change(demo):
    [(before, after)] = query(
        demo,
        "select baseline, value from changes where city = 'Cartagena' and month = '2021-10-01' "
        "and comparison = 'previous_month' and measure = 'net'",
    )
    first, *others = opening(demo.report)
    assert first.startswith("En Cartagena, en octubre de 2021, el ánimo empeoró")
    figures = re.search(r"de (\S+) a (\S+) puntos", first.replace("−", "-")).groups()
    assert list(map(int, figures)) == [round(100 * before), round(100 * after)]
    assert re.search(r"El tema «[^»]*lluvia[^»]*» subió", first)
    assert {re.match(r"En (\w+)", paragraph)[1] for paragraph in others} == {"Medellín", "Cali"}


@pytest.mark.parametrize(
    ("unflagged", "expected"),
    [
        ("true", "No se detectó ningún cambio de un mes a otro"),
        ("month = '2021-10-01'", "En octubre de 2021 no se detectó ningún cambio"),
        ("measure = 'net'", "En Cartagena, en octubre de 2021, los trinos negativos subieron del"),
        ("measure <> 'topic_share'", "En Cartagena, en octubre de 2021, el tema «"),
    ],
)
def test_the_opening_tells_only_what_is_flagged(demo, tmp_path, unflagged, expected):
    edited = remake(
        demo, tmp_path, lambda db: db.execute(f"update changes set flagged = false where {unflagged}")
    )
    paragraphs = opening(edited.report)
    assert paragraphs[0].startswith(expected)
    assert (len(paragraphs) == 1) == (unflagged == "true")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("one_city", "No se detectó ningún cambio"),
        ("one_month", "Solo hay un mes de datos"),
        ("too_few_posts", "Todavía no hay cifras que se puedan publicar"),
    ],
)
def test_with_nothing_to_tell_the_opening_says_why_in_spanish(scene, name, expected):
    assert opening(scene(name).report)[0].startswith(expected)
    assert ENGLISH.findall(prose(scene(name).report)) == []


def test_a_tiny_corpus_says_why_it_has_no_figures_or_topics(scene):
    text = prose(scene("too_few_posts").report)
    assert "Cada lugar y mes tiene menos de 30 autores" in text
    assert "No hay temas" in text


def test_the_real_file_reports_no_change_between_its_collections(real_run):
    first, why, *others = opening(real_run.report)
    assert "no se pueden comparar" in first
    assert "los meses no son consecutivos" in why
    assert not ENGLISH.search(why)
    assert all("que en los demás lugares" in paragraph for paragraph in others)


def test_rising_terms_are_those_of_the_planted_shifts(demo):
    assert re.search(
        r"Cartagena, oct 2021 [\w, ]*lluvia.* Medellín, ago 2021 [\w, ]*feria", prose(demo.report)
    )


def test_drift_highlights_only_the_newcomers_in_at_most_eight_months(demo, tmp_path):
    def drift(db):
        db.execute("delete from topic_month_terms")
        db.execute(
            "insert into topic_month_terms by name select 1 as topic_id, "
            "'2017-01-01'::date + to_months(n) as month, "
            "rank, if(rank = 1, 'siempre', 'mes' || n) as term, 50 as authors "
            "from range(60) as months (n), range(1, 3) as ranks (rank)"
        )

    marked = re.findall(r"<mark>(\w+)</mark>", remake(demo, tmp_path, drift).report.read_text("utf-8"))
    assert marked == [f"mes{n}" for n in (9, 17, 26, 34, 43, 51, 59)]


def test_what_became_of_the_topics_is_told_from_the_second_run(demo, tmp_path):
    def rerun(db):
        db.execute(
            "insert into topic_lineage by name select 2 as run_id, "
            "unnest(['continued', 'continued', 'split', 'born', 'born', 'merged']) as event"
        )

    assert "informe anterior" not in prose(demo.report)
    expected = "informe anterior: 2; nuevos: 3; fusionados o retirados: 1."
    assert expected in prose(remake(demo, tmp_path, rerun).report)


def test_only_invented_posts_are_called_so(scene, tmp_path):
    def invent(db):
        db.execute("update posts set collection = ?", [DEMO_COLLECTION])

    workspace = scene("one_month")
    assert "Datos inventados" not in prose(workspace.report)
    assert "Datos inventados. Este informe" in prose(remake(workspace, tmp_path, invent).report)[:200]


def test_counted_shares_and_starter_scores_are_named_for_what_they_are(demo):
    text = prose(demo.report)
    assert "subestiman las diferencias" in text
    assert "No se ha medido cuánto acierta" in text
    assert "Acertó" not in text
    assert "No son una muestra de los habitantes" in text


def test_the_setting_gives_an_english_page_and_more_posts_give_no_larger_one(scene, workspace):
    scenes.one_city(workspace, authors=800, settings='report_language = "en"')
    text = prose(workspace.report)
    assert "January 2021 to June 2021" in text
    assert "Based on 4,0" in text
    assert "shares as classified, which understate differences" in text
    for page in ("report", "review"):
        small, large = (getattr(w, page).stat().st_size for w in (scene("one_city"), workspace))
        assert large < 1.04 * small < 1_200_000


def test_both_languages_have_the_same_texts_and_fields():
    def fields(language):
        return {
            (section, name): {field[1:3] for field in Formatter().parse(str(text)) if field[1]}
            for section, texts in Wording(language).texts.items()
            for name, text in texts.items()
            if section != "phrases"
        }

    assert fields("es") == fields("en")


def test_every_check_has_a_spanish_description():
    suites = [file for file in files("trinos.expectations").iterdir() if file.name.endswith(".json")]
    english = {
        check["description"] for suite in suites for check in json.loads(suite.read_bytes())["expectations"]
    }
    assert len(english) > 10
    assert english - set(Wording("es").texts["phrases"]) == set()


def test_numbers_and_dates_follow_the_language():
    def sample(say):
        numbers = [say.number(1234567.891, 2), say.percent(0.256), say.percent(0.004), say.number(None)]
        return [*numbers, say.points(-0.2), say.points(0.2), say.points(-0.001), say.day(date(2021, 9, 3))]

    assert sample(Wording("es")) == [
        "1.234.567,89", "26\xa0%", "0,4\xa0%", "–", "−20", "+20", "0", "3 de septiembre de 2021"
    ]  # fmt: skip
    assert sample(Wording("en")) == [
        "1,234,567.89",
        "26%",
        "0.4%",
        "–",
        "−20",
        "+20",
        "0",
        "3 September 2021",
    ]


def test_phrases_are_spaced_but_tags_and_given_names_are_kept():
    say = Wording("es")
    assert say.terms("paro_nacional, #sos_cali, río") == "paro nacional, #sos_cali, río"
    assert say.terms("Plan_B") == "Plan_B"
    assert say.terms("Topic 7") == "Tema 7"
