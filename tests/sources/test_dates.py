from datetime import datetime

import pytest

SPELLINGS = [
    "2021-06-03T22:43:00.123Z",
    "2021-06-03 17:43:00-05:00",
    "2021-06-04T04:13:00+0530",
    "2021-06-03 17:43:00",
    "2021/6/3 17:43",
    "Thu Jun 03 22:43:00 +0000 2021",
    "Thu Jun 03 17:43:00 COT 2021",
    "Thu, 03 Jun 2021 22:43:00 GMT",
    "Thu Jun 03 2021 17:43:00 GMT-0500 (hora estándar de Colombia)",
    "June 3rd, 2021 at 05:43PM",
    "Jun 3, 2021 · 10:43 PM UTC",
    "jueves, 3 de junio de 2021 5:43\u00a0p.\u00a0m.",
    "5:43 p. m. · 3 jun. 2021",
    "03-jun-21 17:43",
    "3/6/21 17:43",
    "03.06.2021 17:43:00",
    "03.06.2021 17.43",
    "03.06.21, 17.43.00",
    "jueves 03.06.21 a las 5.43 p. m.",
    "2021-06-03T22.43.00Z",
    "3/6/2021 17h43",
    "3 jun 2021 18.43 -04:00",
    "20210603174300",
    "1622760180",
    "1622760180000",
    "1622760180000000000",
    "44350,738194444",
]


def x_id(moment, number=0):
    return ((int(datetime.fromisoformat(moment).timestamp() * 1000) - 1288834974657) << 22) + 4097 + number


def test_every_spelling_gives_the_same_moment(store):
    store.load([["fecha", "texto"], *zip(SPELLINGS, SPELLINGS, strict=True)])
    read = store.sql("select text, created_at::varchar from posts")
    assert dict(read) == dict.fromkeys(SPELLINGS, "2021-06-03 22:43:00+00")


def test_an_hour_alone_and_a_dotted_time_are_read_beside_the_day_or_apart(store):
    times = ["3 pm", "3PM", "3\u00a0p.\u00a0m.", "15.00", "15h00"]
    rows = [[f"15/06/2021 {time}", "", time] for time in times] + [
        ["15.06.21", time, time + "."] for time in times
    ]
    store.load([["fecha", "hora", "texto"], *rows])
    assert store.times() == ["2021-06-15 20:00:00"] * 10


def test_a_day_alone_and_midnight_stay_in_their_local_month(store):
    store.load("id,date,text\n1,2021-07-01,a\n2,20210701,a\n3,1 Jul 2021 12:00 AM,a\n4,2021-02-30,a\n5,,a")
    assert store.times() == ["2021-07-01 05:00:00"] * 3
    assert store.sql("select reason from quarantine order by line") == [("unreadable date",), ("no date",)]


@pytest.mark.parametrize(("written", "order"), [("03/06/2021 15:43", "day"), ("06/03/2021 15:43", "month")])
def test_ids_decide_order_and_zone(store, written, order):
    report = store.load([["id", "fecha", "texto"], [x_id("2021-06-03T22:43:51Z"), written, "hola"]])
    assert report.notes == [
        f"dates read {order} first (from the ids)",
        "times read as UTC-07:00 (from the ids)",
    ]
    assert store.times() == ["2021-06-03 22:43:00"]


@pytest.mark.parametrize(("agreeing", "hour"), [(19, "15"), (18, "20")])
def test_ids_decide_only_where_95_percent_agree(store, agreeing, hour):
    ids = [x_id(f"2021-06-03T{15 if n < agreeing else 11}:00:00Z", n) for n in range(20)]
    store.load([["id", "date", "text"], *([post_id, "2021-06-03 15:00:00", "hola"] for post_id in ids)])
    assert set(store.times()) == {f"2021-06-03 {hour}:00:00"}


def test_values_decide_before_the_language_of_the_headers(store):
    report = store.load("id,fecha,texto\n1,06/03/2021,a\n2,06/13/2021,b")
    assert store.times() == ["2021-06-03 05:00:00", "2021-06-13 05:00:00"]
    assert "month first (from the values); times assumed to be in America/Bogota" in str(report)


def test_an_open_order_is_refused_until_named(store):
    assert "--day-order" in store.load("fecha,texto\n13/06/2021,a\n06/13/2021,b").refused
    assert "--day-order" in store.load("date,text\n03/06/2021,a").refused
    store.load("date,text\n03/06/2021,a", day_order="month-first", zone="Europe/Madrid")
    assert store.times() == ["2021-03-05 23:00:00"]


def test_a_unix_time_that_a_spreadsheet_cut_is_not_a_date(store):
    report = store.load("timestamp;text\n1,62E+12;a\n1.6E+12;b\n1.62276018E+12;c")
    assert report.quarantined == {"unreadable date": 2}
    assert store.times() == ["2021-06-03 22:43:00"]


def test_a_time_column_completes_a_day_written_as_its_midnight(store):
    store.load("id,date,time,text\n1,2021-07-01 00:00:00,14:30,a\n2,2021-07-01 10:00:00,14:30,a", zone="UTC")
    assert store.times() == ["2021-07-01 14:30:00", "2021-07-01 10:00:00"]
