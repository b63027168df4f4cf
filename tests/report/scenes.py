"""Workspaces of awkward shapes, made of invented posts."""

import calendar
import json
import random

from pipeline import configure, post, run
from trinos.demo.sample import SCRIPT

_NAMES = (
    "Bogotá;Medellín;Cali;Barranquilla;Cartagena;Cúcuta;Bucaramanga;Pereira;Santa Marta;Ibagué;Manizales;"
    "Villavicencio;Pasto;Montería;Valledupar;Neiva;Popayán;Sincelejo;Tunja;Riohacha;Quibdó;Yopal;Leticia;"
    "Buenaventura;Barrancabermeja;Tuluá;Apartadó;Sogamoso;Duitama;Ipiales;Tumaco;Maicao;Magangué;Ocaña;"
    "Pitalito;Fusagasugá;Zipaquirá;Mocoa;Caucasia;San José del Guaviare"
)
FORTY_CITIES = _NAMES.split(";")


def talk(city, year, month, authors, days=None, moods=(1, 1, 1)):
    """One post from each author, spread over the month or over its first days."""
    chance = random.Random(f"{city}{year}{month}")
    days = days or calendar.monthrange(year, month)[1]
    for number in range(authors):
        things = chance.sample(chance.choice(list(SCRIPT["topics"].values())), 4)
        [phrases] = chance.choices(list(SCRIPT["moods"].values()), moods)
        yield post(
            f"{', '.join(things)}: {chance.choice(phrases)}",
            created_at=f"{year}-{month:02}-{number % days + 1:02}T17:00:00Z",
            user_location=city,
        )


def scene(workspace, cities, posts, settings=""):
    configure(workspace, f"cities = {json.dumps(cities)}\nk_values = [6, 8]\nsweep_seeds = 2\n{settings}")
    return run(workspace, list(posts))


def one_city(workspace, authors=80, settings=""):
    """Six months in which nothing changes. March is thin, May partial and June poorly covered."""
    plan = [(1, authors, None), (2, authors, None), (3, 12, None), (4, authors, None)]
    plan += [(5, authors, 20), (6, authors, 5)]
    posts = (row for month, n, days in plan for row in talk("Cali", 2021, month, n, days))
    return scene(workspace, ["Cali"], posts, settings)


def one_month(workspace):
    posts = (row for city in FORTY_CITIES[:3] for row in talk(city, 2021, 6, 120))
    return scene(workspace, FORTY_CITIES[:3], posts)


def forty_cities_five_years(workspace, everywhere=1):
    """The first two cities throughout, and the others in the last few months."""
    months = [(year, month) for year in range(2019, 2024) for month in range(1, 13)]
    posts = (
        row
        for number, city in enumerate(FORTY_CITIES)
        for year, month in (months if number < 2 else months[-everywhere:])
        for row in talk(city, year, month, 25 if (number + month) % 9 == 0 else 45)
    )
    return scene(workspace, FORTY_CITIES, posts)


def too_few_posts(workspace):
    return scene(workspace, ["Cali"], talk("Cali", 2021, 6, 5))
