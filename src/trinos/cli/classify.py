"""trinos classify"""

import io
import sys

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.workspace import Workspace

_BATCH_CHARACTERS = 16 << 20


def classify(home: Home = DEFAULT_HOME) -> None:
    """Label each line of standard input (UTF-8) as negative, neutral or positive.

    Each line out has the label, then the probabilities of negative, neutral and positive, with tabs between.

    Example: echo "qué chimba de concierto" | trinos classify
    """
    from trinos.polarity.model import load_model
    from trinos.polarity.starter_data import CLASSES
    from trinos.text.cleaning import tokenise

    workspace = Workspace(home)
    model = load_model(workspace.polarity_model)
    if model is None:
        # Only training needs scikit-learn, which takes longer to import than most input to classify.
        from trinos.labels.retraining import rebuild_model

        model = rebuild_model(workspace)

    # One bad byte costs one word, not the line: the output must stay in step with the input.
    source = io.TextIOWrapper(sys.stdin.buffer, "utf-8", "replace", newline="\n")
    # Someone who types gets an answer to each line.
    while lines := source.readlines(1 if source.isatty() else _BATCH_CHARACTERS):
        chances = model.predict(tokenise([line.rstrip() for line in lines]))
        rows = zip(chances.argmax(axis=1).tolist(), chances.tolist(), strict=True)
        sys.stdout.write("".join(f"{CLASSES[k]}\t{p[0]:.3f}\t{p[1]:.3f}\t{p[2]:.3f}\n" for k, p in rows))
        sys.stdout.flush()
