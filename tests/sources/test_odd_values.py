import random

from trinos.sources.fields import JSON_PATHS

ODD = [
    *(
        "",
        "nan",
        "-inf",
        "1e999",
        "9" * 19,
        "9" * 400,
        "-9223372036854775808",
        "0",
        "1,2",
        "x1",
        "\0",
        "RT @",
    ),
    *("99:99", "0000-00-00", "294247-01-10", "2021-06-01 10:00 +99:99", "1 jan 999999999", "٣/٣/٢٠٢١"),
    *("[{", "{", '{"a":1}', "[1e999,1e999]", "<U+FFFFFFFF>", r"b'\xff'", "1400000000000000000"),
]


def test_any_value_in_any_field_is_stored_or_quarantined(store):
    draw = random.Random(0)
    post = {"id_str": "7", "author_id": "7", "created_at": "2021-06-01", "text": "hola"}
    records, rows = [post], [["created_at", "text", *JSON_PATHS]]
    for _ in range(1000):
        value = draw.choice([*ODD, None, 1e30, True, [], [{}], {}])
        for key in reversed(
            draw.choice([*JSON_PATHS, "data", "includes.users"]).replace("[0]", "").split(".")
        ):
            value = {key: value}
        records.append(draw.choice([post | value, {"data": post | value}]))
        rows.append(
            [draw.choice(["2021-06-01", draw.choice(ODD)]), *draw.choices(ODD, k=1 + len(JSON_PATHS))]
        )
    for content in (records, rows):
        report = store.load(content)
        assert report.read + report.notices >= 1000
        assert report.new and report.quarantined
