"""Gives each location its city: from coordinates, else the post's place, else the profile."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from trinos.settings import OTHER_CITY, City
from trinos.text.city_limits import OTHER, UNKNOWN, CityLimits
from trinos.text.place_names import PlaceNames

Answers = NDArray[np.int32]

SOURCES = ["coordinates", "place", "profile"]

# Old phone clients wrote the position into the profile, latitude first: "ÜT: 4.65,-74.08".
_POSITION = re.compile(r"(?<![\d.])(-?\d{1,3}\.\d+) ?[,;] ?(-?\d{1,3}\.\d+)(?![\d.])")
_SEPARATOR = "\x1f"


def assign_cities(locations: pa.Table, cities: Sequence[City]) -> pa.Table:
    """The `city` and `city_source` of each row. The first source that identifies a town decides.

    `locations` has longitude, latitude, place, place_type, place_country, place_longitude,
    place_latitude and user_location, all nullable. Raises TrinosError for a city that the gazetteer
    cannot single out, even when there are no rows.
    """
    limits, names = _limits(tuple(cities)), partial(place_names, tuple(cities))
    answers = np.full(len(locations), UNKNOWN, np.int32)
    sources = np.zeros(len(locations), np.int8)
    profiles = _strings(locations, "user_location")
    readers: list[Callable[[NDArray[np.bool_]], Answers]] = [
        lambda _: _locate(limits, locations, "longitude", "latitude"),
        lambda rows: _from_place(limits, names, locations.filter(rows)),
        lambda rows: _from_text(limits, lambda text: names().city(text), profiles.filter(rows)),
    ]
    for source, read in enumerate(readers):
        undecided = answers == UNKNOWN
        answers[undecided], sources[undecided] = read(undecided), source
    labels = pa.array([*(city.name for city in cities), OTHER_CITY])
    return pa.table(
        {
            "city": labels.take(np.where(answers < 0, len(cities), answers)),
            "city_source": pa.array(SOURCES).take(pa.array(sources, mask=answers == UNKNOWN)),
        }
    )


@lru_cache(maxsize=4)
def place_names(cities: tuple[City, ...]) -> PlaceNames:
    """It takes a second to build, so it waits until a name has to be read."""
    return PlaceNames(_limits(cities))


_limits = lru_cache(maxsize=4)(CityLimits)


def _strings(table: pa.Table, column: str) -> pa.Array:
    return table[column].cast(pa.large_string()).fill_null("").combine_chunks()


def _locate(limits: CityLimits, table: pa.Table, *columns: str) -> Answers:
    return limits.locate(*(table[column].cast(pa.float64()).to_numpy() for column in columns))


def _from_place(limits: CityLimits, names: Callable[[], PlaceNames], places: pa.Table) -> Answers:
    kinds, texts = pc.utf8_lower(_strings(places, "place_type")), _strings(places, "place")

    def of_kind(*wanted: str) -> NDArray[np.bool_]:
        return pc.is_in(kinds, pa.array(wanted, kinds.type)).to_numpy(zero_copy_only=False)

    def read(key: str) -> int:
        kind, country, name = key.split(_SEPARATOR, 2)
        # A venue's own name says nothing of where it is: "Hotel Cartagena, Bogotá".
        name = name.partition(",")[2] if kind == "poi" else name
        if kind == "country" or not name:
            return UNKNOWN
        return names().city(name, country.upper() if len(country) == 2 else None, is_region=kind == "admin")

    separator = pa.scalar(_SEPARATOR, kinds.type)
    keys = pc.binary_join_element_wise(kinds, _strings(places, "place_country"), texts, separator)
    by_name = _from_text(limits, read, keys)
    by_centre = _locate(limits, places, "place_longitude", "place_latitude")
    # Only a small place is where its centre is: the middle of Bogotá's bounding box is open moorland.
    small, town = of_kind("poi", "neighborhood"), of_kind("city")
    answers = np.where((small | (town & (by_name == UNKNOWN))) & (by_centre != UNKNOWN), by_centre, by_name)
    named = pc.not_equal(texts, "").to_numpy(zero_copy_only=False)
    return np.where(town & named & (answers == UNKNOWN), OTHER, answers)


def _from_text(limits: CityLimits, read: Callable[[str], int], texts: pa.Array) -> Answers:
    """Reads each distinct text once: as a position if it holds one, else as a name."""
    encoded = texts.dictionary_encode()
    distinct = encoded.dictionary.to_pylist()
    positions = np.full((len(distinct), 2), np.nan)
    for row, text in enumerate(distinct):
        if position := _POSITION.search(text):
            positions[row] = float(position[2]), float(position[1])
    answers = limits.locate(*positions.T)
    for row in np.flatnonzero(answers == UNKNOWN).tolist():
        if distinct[row]:
            answers[row] = read(distinct[row])
    return answers[encoded.indices.to_numpy()]
