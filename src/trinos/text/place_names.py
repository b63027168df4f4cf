"""Reads a typed location, such as "Medallo, Antioquia 🇨🇴", and says which city it names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from trinos.text.city_limits import OTHER, UNKNOWN, CityLimits
from trinos.text.gazetteer import PLACES, Town, areas, listed
from trinos.text.place_spelling import fold, phrases, slips

# X allows 30 characters in a profile and older clients 160; anything far longer is not a location.
LONGEST_TEXT = 300
LONGEST_NAME_WORDS = 6
# Smaller towns' names are too often plain words: inside a sentence, and abroad, they need support.
KNOWN_AT_HOME = 30_000
KNOWN_ABROAD = 150_000
# Towns this large are also known by their names in other languages.
TRANSLATED = 1_000_000
# A shorter name is one keystroke from too many words.
SHORTEST_MISSPELT = 8

_ORDINARY, _INSIDE, _OUTSIDE = (set(listed(PLACES[key])) for key in ("ordinary", "inside", "outside"))
_LINKS = {"y", "e", "o", "and", "city"}
_ADDRESS = re.compile(r"https?://\S+|www\.\S+|\w@\S+|\b\w+\.(?:com|net|org)\b\S*", re.IGNORECASE)
_FLAG = re.compile("[🇦-🇿]{2}")


class Mention(NamedTuple):
    name: str
    apart: bool  # set off by punctuation, other places or a word such as "en": not part of a sentence


class PlaceNames:
    def __init__(self, limits: CityLimits) -> None:
        self._owners = limits.owners
        self._centres = {town.id for town in limits.centres}
        self._home = {town.country for town in limits.centres}
        self._areas = areas()
        self._weak = set(_ORDINARY)
        self._districts: dict[str, set[int]] = defaultdict(set)
        self._towns: dict[str, list[Town]] = defaultdict(list)
        for town in limits.towns:
            self._add_town(town)
        for city, centre in zip(limits.cities, limits.centres, strict=True):
            for alias in city.aliases:
                self._towns[fold(alias)].append(centre)
            self._add_spellings(centre, fold(city.name.partition(",")[0]))
        self._names = {*self._towns, *self._areas, *self._districts}
        self._first_words = {name.partition(" ")[0] for name in self._names}

    def _add_town(self, town: Town) -> None:
        own, at_home = fold(town.name), town.country in self._home
        names = {own}
        if town.population >= (KNOWN_AT_HOME if at_home else TRANSLATED):
            # Lower-case entries are machine transliterations, and short ones are often other words.
            others = [name for name in town.other_names if name.isascii() and not name.islower()]
            last_word = town.name.rpartition(" ")[2] if at_home else None
            keys = (fold(name) for name in others if len(name) > 5 or name == last_word)
            names.update(key for key in keys if town.country not in self._areas.get(key, ()))
            airports = {name.lower() for name in others if at_home and len(name) == 3 and name.isupper()}
            self._weak |= airports
            names |= airports
        elif at_home:
            names.add(f"el {own}")
        if town.local("names") or town.local("short"):
            short = listed(town.local("short"))
            self._weak.update(short)
            names.update(short, listed(town.local("names")))
        if town.id in self._centres:
            for name in listed(town.local("districts")):
                self._districts[name].add(self._owners[town.id])
        elif town.id in self._owners:
            self._districts[own].add(self._owners[town.id])
        for name in names:
            self._towns[name].append(town)

    def _add_spellings(self, centre: Town, name: str) -> None:
        """The configured name, in other scripts, run together with its region or country, and misspelt."""
        self._towns[name].append(centre)
        scripts = {key for key in map(fold, centre.other_names) if not key.isascii()}
        joined = {name + area for area, codes in self._areas.items() if centre.is_in(codes) and len(area) > 3}
        joined |= {spelling.replace(" ", "") for spelling in (name, *listed(centre.local("names")))}
        misspelt = slips(name) if len(name) >= SHORTEST_MISSPELT else set()
        for spelling in (scripts | joined | misspelt) - self._towns.keys() - self._areas.keys():
            self._towns[spelling].append(centre)
            if spelling in misspelt:
                self._weak.add(spelling)

    def city(self, text: str, country: str | None = None, is_region: bool = False) -> int:
        """The city's position; OTHER for another town or for several; UNKNOWN when no town is named."""
        if len(text) > LONGEST_TEXT:
            return UNKNOWN
        flags = {"".join(chr(ord(c) - ord("🇦") + ord("A")) for c in flag) for flag in _FLAG.findall(text)}
        mentions = list(self._mentions(_ADDRESS.sub(",", _FLAG.sub(",", text))))
        towns, stated = self._towns_and_areas(mentions)
        if country:
            stated = {code for code in stated if code[:2] == country} | {country}
        cities = set()
        for mention in towns:
            town = max(self._towns[mention.name], key=lambda town: self._fit(town, stated, flags))
            if is_region and town.region not in PLACES["city_regions"]:
                continue
            countries = {code[:2] for code in stated or (flags if mention.name in _ORDINARY else ())}
            if self._is_meant(mention, town, town.country in countries, alone=len(towns) == 1):
                elsewhere = countries and town.country not in countries
                cities.add(OTHER if elsewhere else self._owners.get(town.id, OTHER))
        return UNKNOWN if not cities else cities.pop() if len(cities) == 1 else OTHER

    def _mentions(self, text: str) -> Iterator[Mention]:
        """The longest known names, from left to right."""
        parts = phrases(text)
        words = [word for part in parts for word in part]
        edges = {0, *accumulate(map(len, parts))}
        edges.update(at + step for at, word in enumerate(words) if word in _LINKS for step in (0, 1))
        spans, start = [], 0
        while start < len(words):
            longest = min(len(words), start + LONGEST_NAME_WORDS) if words[start] in self._first_words else 0
            ends = (end for end in range(longest, start, -1) if " ".join(words[start:end]) in self._names)
            end = next(ends, start)
            # Two letters are a code only at the end of a phrase: "Miami FL", but not "en la costa".
            if end > start and (len("".join(words[start:end])) > 2 or (end in edges and start > 0)):
                spans.append((start, end))
            start = max(end, start + 1)
        starts, stops = edges | {end for _, end in spans}, edges | {start for start, _ in spans}
        for start, end in spans:
            before = (
                set() if start in edges else {words[start - 1], " ".join(words[max(0, start - 2) : start])}
            )
            if not before & _OUTSIDE:
                apart = (start in starts or bool(before & _INSIDE)) and end in stops
                yield Mention(" ".join(words[start:end]), apart)

    def _towns_and_areas(self, mentions: list[Mention]) -> tuple[list[Mention], set[str]]:
        """The mentions that may be towns, and the codes of the regions and countries stated."""
        towns: list[Mention] = []
        stated: set[str] = set()
        for position, mention in enumerate(mentions):
            codes = self._areas.get(mention.name, set())
            if self._is_district(mention, mentions[max(0, position - 1) : position + 2]):
                continue
            if mention.name in self._towns and (
                not codes or self._is_town_here(mention.name, towns, mentions[position + 1 :])
            ):
                towns.append(mention)
            elif mention.apart or len(mention.name) > 4:
                stated |= codes
        return towns, stated

    def _is_district(self, mention: Mention, neighbours: list[Mention]) -> bool:
        """Belén is a town of its own, but not in "Belén, Medellín"."""
        return mention.name in self._districts and any(
            town.id in self._centres and self._owners[town.id] in self._districts[mention.name]
            for neighbour in neighbours
            if neighbour.name != mention.name
            for town in self._towns.get(neighbour.name, ())
        )

    def _is_town_here(self, name: str, earlier: list[Mention], later: list[Mention]) -> bool:
        """For a name shared by a town and an area: Caldas is a town in "Caldas, Antioquia" only."""
        codes, towns = self._areas[name], self._towns[name]
        if any(town.is_in(codes) for mention in earlier for town in self._towns[mention.name]):
            return False
        if any(town.id in self._centres for town in towns):
            return True
        if codes & self._home:
            return False
        following = {code for mention in later[:1] for code in self._areas.get(mention.name, ())}
        if any(town.is_in(following - {code[:2] for code in codes} - codes) for town in towns):
            return True
        return not any(code[:2] in self._home for code in codes) and any(
            town.population >= KNOWN_ABROAD and (town.is_in(codes) or town.country in self._home)
            for town in towns
        )

    def _fit(self, town: Town, stated: set[str], flags: set[str]) -> tuple[int, ...]:
        """Ranks the towns that share a name."""
        return (
            town.region in stated,
            any(code[:2] == town.country for code in stated),
            town.country in flags,
            town.id in self._centres,
            town.population,
        )

    def _is_meant(self, mention: Mention, town: Town, country_stated: bool, alone: bool) -> bool:
        """Whether a name that could be a town's is used as one."""
        at_home = town.country in self._home
        if mention.name in self._weak:
            supported = (
                mention.name in _ORDINARY and town.id in self._centres and (country_stated or not alone)
            )
            return mention.apart or supported
        if town.id in self._centres or town.population >= (KNOWN_AT_HOME if at_home else KNOWN_ABROAD):
            return True
        return mention.apart and (at_home or alone or country_stated)
