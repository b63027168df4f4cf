import random

import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from pipeline import configure, post, query, run
from trinos.cli.main import app
from trinos.errors import TrinosError
from trinos.text.lookup import look_up
from trinos.workbench import open_workbench
from trinos.workspace import Workspace

HEALTH = ["vacuna", "hospital", "médico", "enfermera", "paciente", "clínica", "dosis", "fiebre", "virus"]
SPORT = ["gol", "estadio", "árbitro", "equipo", "balón", "torneo", "hincha", "camiseta", "portero"]


def month_of(month, city="Cali", authors=120, each=1, extra=(), days=28):
    """Invented posts. `extra` gives words and how many of the authors add each."""
    chance = random.Random(f"{month}{city}")
    return [
        post(
            ", ".join(chance.sample([HEALTH, SPORT][n % 2], 4) + [w for w, users in extra if n < users]),
            created_at=f"2021-{month:02}-{n % days + 1:02}T15:00:00Z",
            user_location=city,
            author=f"invented_{city}_{n}",
        )
        for n in range(authors)
        for _ in range(each)
    ]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("trends") / "home")
    configure(workspace, "k_values = [2]\nsweep_seeds = 1")
    loud = [post(f"dengue, gol, {n}", author="invented_loud") for n in range(60)]
    posts = [
        *month_of(5, extra=[("apagón", 3)]),
        *month_of(6, extra=[("apagón", 50), ("@invented_mayor", 50)]),
        *loud,
        *month_of(5, "Bogotá"),
        *month_of(6, "Bogotá", each=4),  # The same talk, only more of it.
        *month_of(5, "Pereira", authors=20),
        *month_of(6, "Pereira", extra=[("derrumbe", 60)]),
        *month_of(7, extra=[("derrumbe", 60)], days=5),
        *month_of(9, extra=[("granizo", 60)]),
        *month_of(12, authors=25),
        post("vacuna\x1b[2J\n\thospital", id="twin"),
        post("gol, estadio, árbitro", id="twin"),
        post("😍", id="wordless"),
    ]
    return run(workspace, posts)


def trinos(workspace, *arguments):
    result = CliRunner().invoke(app, [*arguments, "--home", str(workspace.home)], catch_exceptions=False)
    return [line.split("\t") for line in result.stdout.splitlines()]


def public(workspace, table):
    return pq.read_table(workspace.public / f"{table}.parquet").to_pylist()


def test_only_a_real_rise_between_comparable_months_is_listed(home):
    assert query(
        home, "select city, month(month), term, authors, previous_authors from city_rising_terms"
    ) == [("Cali", 6, "apagón", 50, 3)]
    [row] = public(home, "city_rising_terms")
    assert (row["authors"], row["previous_authors"], row["previous_share"]) == (50, None, None)


def test_monthly_terms_come_under_the_published_ids(home):
    rows = query(
        home,
        "select month(month), term, top_terms from topic_month_terms join topics using (topic_id) "
        "where rank <= 8",
    )
    assert {month for month, *_ in rows} == {5, 6, 7, 9}
    for _, term, top_terms in rows:
        assert term not in (SPORT if top_terms.split(", ")[0] in HEALTH else HEALTH)
    assert query(home, "select distinct month(month) from topic_month_terms where term = 'granizo'") == [(9,)]


def test_one_authors_term_stays_private(home):
    assert query(home, "from topic_month_terms where term = 'dengue'")
    rows = public(home, "topic_month_terms") + public(home, "term_links")
    assert "vacuna" in str(rows) and "dengue" not in str(rows)


def test_the_other_methods_fill_their_tables(home):
    assert query(home, "select method, max(component) from method_terms group by all order by all") == [
        ("lsa", 2),
        ("nmf", 2),
    ]
    shares = query(home, "select sum(share) from cluster_month_terms where rank = 1 group by month")
    assert shares == [(pytest.approx(1),)] * 4


def test_similar_works_while_a_run_holds_the_workbench(home):
    with open_workbench(home):
        terms = trinos(home, "similar", "MEDICOS", "-n", "3")
    assert len(terms) == 3 and {term for _, term in terms} < set(HEALTH) - {"médico"}


def test_similar_finds_posts_and_prints_each_on_one_line(home):
    assert all("árbitro" in row[4] for row in trinos(home, "similar", "arbitros", "--posts"))
    [first] = trinos(home, "similar", "vacuna", "hospital", "--posts", "-n", "1")
    assert first[0] == "1.000" and first[2:] == ["Cali", "2021-06", "vacuna [2J hospital"]
    near = trinos(home, "similar", "--post", first[1])
    assert len(near) == 10 and first[1] not in {row[1] for row in near}
    assert all("vacuna" in row[4] and "hospital" in row[4] for row in near[:3])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hospitla"], "fewer than 5 analysed posts.*Try: hospital"),
        (["que"], "stop word"),
        (["😍"], "no word"),
        (["\udcff"], "no word"),
        (["--post", "\udcff"], "No post has the id"),
        (["gol " * 300], "over 1,000 characters"),
        (["--post", "nothing"], "No post has the id"),
        (["--post", "wordless"], "no usable words"),
        ([], "either words or --post"),
    ],
)
def test_similar_explains_what_it_cannot_find(home, arguments, message):
    with pytest.raises(TrinosError, match=message):
        trinos(home, "similar", *arguments)


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("Policias", "policía"),
        ("#MEDELLIN", "medellín"),
        ("canciones", "canción"),
        ("trabajó", "trabajó"),
        ("trabajo", "trabajo"),
        ("Paro Nacional", "paro_nacional"),
        ("paro_nacional", "paro_nacional"),
        ("soscolombia", "#soscolombia"),
    ],
)
def test_words_are_found_as_people_type_them(typed, term):
    terms = ["#soscolombia", "canción", "medellín", "paro", "paro_nacional", "policía", "trabajo", "trabajó"]
    assert look_up(typed, terms) == ([terms.index(term)], [])


def test_compare_scores_every_method(home):
    header, *rows = (line.split() for [line] in trinos(home, "topics", "compare"))
    assert header == ["method", "npmi", "c_v", "diversity", "perplexity", "seconds"]
    assert [row[0] for row in rows if row[4] != "-"] == ["gibbs", "dynamic", "variational"]
    assert [row[0] for row in rows if row[4] == "-"] == ["clustered", "nmf", "lsa"]
    assert float(rows[0][1]) > 0.1
    with pytest.raises(TrinosError, match="lower --k"):
        trinos(home, "topics", "compare", "--k", "500")


def test_without_topics_the_tables_are_empty_and_the_commands_say_why(workspace):
    run(workspace, [post()])
    assert not public(workspace, "topic_month_terms") + public(workspace, "term_links")
    for command in (["similar", "bus"], ["topics", "compare"]):
        with pytest.raises(TrinosError, match="too few posts"):
            trinos(workspace, *command)
