"""trinos classify"""

import sys

from trinos.cli.options import DEFAULT_HOME, Home


def classify(home: Home = DEFAULT_HOME) -> None:
    """Label each line of standard input as negative, neutral or positive.

    Example: echo "qué chimba de concierto" | trinos classify
    """
    from trinos.polarity.model import CLASSES, starter_model
    from trinos.text.cleaning import tokenise

    for chances in starter_model().predict(tokenise(list(sys.stdin))):
        print(f"{CLASSES[chances.argmax()]}\t{chances.max():.3f}")
