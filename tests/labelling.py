"""Invented labels whose mood lies in made-up words, so that only a model that learned them can tell."""

import csv
import random

import typer
from typer.testing import CliRunner

from trinos.cli.classify import classify
from trinos.cli.labels import labels
from trinos.polarity.starter_data import CLASSES

CUES = dict(zip(CLASSES, ("zorblat", "quintuf", "wixpol"), strict=True))
_FILLERS = [first + second + "x" for first in "bcdfgjklmp" for second in ("ab", "ec", "id", "of", "ug", "ak")]

_app = typer.Typer()
_app.command()(classify)
_app.add_typer(labels, name="labels")


def invented(count, seed=0, classes=CLASSES):
    """Pairs of text and label."""
    chance = random.Random(seed)
    names = [classes[number % len(classes)] for number in range(count)]
    return [(" ".join([CUES[name], *chance.sample(_FILLERS, 6)]), name) for name in names]


def write_labels(path, rows, header=("text", "label"), **format):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **format).writerows([header, *rows] if header else rows)
    return path


def trinos(workspace, *arguments, stdin=None):
    """What the command prints. Its errors are raised."""
    arguments = [*map(str, arguments), "--home", str(workspace.home)]
    done = CliRunner().invoke(_app, arguments, stdin, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def classified(workspace, *texts):
    lines = trinos(workspace, "classify", stdin="\n".join(texts)).splitlines()
    return [line.split("\t")[0] for line in lines]
