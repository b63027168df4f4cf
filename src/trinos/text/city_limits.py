"""Which towns and which points belong to each configured city."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from trinos.errors import TrinosError
from trinos.settings import City
from trinos.text.gazetteer import Town, country_towns, find_country, find_town, world_towns
from trinos.text.place_spelling import fold

Floats = NDArray[np.float64]

# An answer is a configured city's position in the list, or one of these.
OTHER = -1
UNKNOWN = -2

KM_PER_DEGREE = 111.2
# The gazetteer has no borders, so a town's core is a disc that holds its people at this density.
PEOPLE_PER_KM2 = 12_000
SMALLEST_CORE_KM = 1.0
# In core radii: a smaller "town" this close is a district; outskirts end this far out.
DISTRICT_REACH = 0.8
OUTSKIRTS_REACH = 2.0
# No outline reaches this far, and a town further away that shares an alias is only a namesake.
METROPOLIS_KM = 60


class CityLimits:
    """The configured cities, found in the gazetteer.

    `centres` holds each city's own town, and `owners` maps the id of every town that counts as
    part of a city (itself, its districts, its aliases, those within its radius) to that city.
    """

    def __init__(self, cities: Sequence[City]) -> None:
        self.cities = cities
        self.centres = [find_town(city.name, find_country(city.country)) for city in cities]
        countries = sorted({town.country for town in self.centres})
        self.towns = [town for country in countries for town in country_towns(country)]
        self.towns += [town for town in world_towns() if town.country not in countries]
        self._longitudes = np.array([town.longitude for town in self.towns])
        self._latitudes = np.array([town.latitude for town in self.towns])
        self.owners: dict[int, int] = {}
        for index, centre in enumerate(self.centres):
            if (first := self.owners.setdefault(centre.id, index)) != index:
                raise TrinosError(
                    f'cities: "{cities[first].name}" and "{cities[index].name}" are the same town. Keep one.'
                )
        self._with_ground = list(self.centres)
        for index, (city, centre) in enumerate(zip(cities, self.centres, strict=True)):
            aliases = set(map(fold, city.aliases))
            for town in self._around(centre, METROPOLIS_KM):
                if fold(town.name) in aliases and town.id not in self.owners:
                    self.owners[town.id] = index
                    self._with_ground.append(town)
            for town in self._around(centre, DISTRICT_REACH * _core_km(centre)):
                if town.region == centre.region and town.population < centre.population:
                    self.owners.setdefault(town.id, index)
        covering = self._by_radius(self._longitudes, self._latitudes)
        for row in np.flatnonzero(covering != OTHER):
            self.owners.setdefault(self.towns[row].id, int(covering[row]))

    def locate(self, longitudes: Floats, latitudes: Floats) -> NDArray[np.int32]:
        """The city of each point: OTHER outside them all, UNKNOWN if it is missing or no real position."""
        # Nobody posts from below 60° south, which is where swapping sends most of the Americas.
        swapped = (latitudes < -60) | (latitudes > 90)
        x, y = np.where(swapped, latitudes, longitudes), np.where(swapped, longitudes, latitudes)
        real = (np.abs(x) <= 180) & (y >= -60) & (y <= 90) & ((x != 0) | (y != 0))
        x, y = x[real], y[real]
        found = self._by_radius(x, y)
        # Outlines are surer than discs, so they are applied last.
        for town in sorted(self._with_ground, key=lambda town: bool(town.local("outline"))):
            index = self.owners[town.id]
            radius = self.cities[index].radius_km if town == self.centres[index] else None
            reach = radius or (METROPOLIS_KM if town.local("outline") else OUTSKIRTS_REACH * _core_km(town))
            rows = _rows_within(town, reach, x, y)
            found[rows[self._holds(town, x[rows], y[rows])]] = index
        answers = np.full(len(real), UNKNOWN, np.int32)
        answers[real] = found
        return answers

    def _around(self, town: Town, km: float) -> list[Town]:
        return [self.towns[row] for row in _rows_within(town, km, self._longitudes, self._latitudes)]

    def _by_radius(self, x: Floats, y: Floats) -> NDArray[np.int32]:
        """The nearest city whose configured radius covers each point."""
        found, nearest = np.full(len(x), OTHER, np.int32), np.full(len(x), np.inf)
        for index, (city, centre) in enumerate(zip(self.cities, self.centres, strict=True)):
            if city.radius_km:
                km = _km(centre, x, y)
                closer = (km <= city.radius_km) & (km < nearest)
                found[closer], nearest[closer] = index, km[closer]
        return found

    def _holds(self, town: Town, x: Floats, y: Floats) -> NDArray[np.bool_]:
        """Whether each point is in the town's outline or, without one, nearest to it in core radii."""
        if outline := town.local("outline"):
            return _inside(outline, x, y)
        distance = _km(town, x, y) / _core_km(town)
        held = distance <= OUTSKIRTS_REACH
        for rival in self._around(town, 2 * OUTSKIRTS_REACH * _core_km(town) + 10):
            if self.owners.get(rival.id) == self.owners[town.id]:
                continue
            if outline := rival.local("outline"):
                held &= ~_inside(outline, x, y)
            else:
                held &= distance <= _km(rival, x, y) / _core_km(rival)
        return held


def _core_km(town: Town) -> float:
    return max(SMALLEST_CORE_KM, (town.population / PEOPLE_PER_KM2 / np.pi) ** 0.5)


def _km(town: Town, x: Floats, y: Floats) -> Floats:
    """Distances on a flat map centred on the town, which is close enough at a city's scale."""
    east, north = (x - town.longitude) * np.cos(np.radians(town.latitude)), y - town.latitude
    return KM_PER_DEGREE * np.sqrt(east * east + north * north)


def _rows_within(town: Town, km: float, x: Floats, y: Floats) -> NDArray[np.intp]:
    band = km / KM_PER_DEGREE
    rows = np.flatnonzero((y >= town.latitude - band) & (y <= town.latitude + band))
    return rows[_km(town, x[rows], y[rows]) <= km]


def _inside(outline: list[list[float]], x: Floats, y: Floats) -> NDArray[np.bool_]:
    """A point is inside when a line due east from it crosses the outline an odd number of times."""
    inside = np.zeros(len(x), np.bool_)
    for (x0, y0), (x1, y1) in zip(outline, outline[1:] + outline[:1], strict=True):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * ((x1 - x0) / (y1 - y0)))
    return inside
