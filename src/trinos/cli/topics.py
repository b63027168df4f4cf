"""`trinos topics`."""

from pathlib import Path
from typing import Annotated

import typer

from trinos.cli.compare import compare
from trinos.cli.options import DEFAULT_HOME, Home
from trinos.workspace import Workspace

topics = typer.Typer(
    help="List, name, compare and export topics.\n\nExample: trinos topics list", no_args_is_help=True
)
topics.command()(compare)


@topics.command("list")
def list_topics(home: Home = DEFAULT_HOME) -> None:
    """Show the published topics, the largest first.

    Example: trinos topics list
    """
    from trinos.topic_names import published_topics

    found = published_topics(Workspace(home))
    width = max(len(topic.label) for topic in found)
    typer.echo(f"  id  share   npmi  stability  {'label':{width}}  top terms")
    for topic in found:
        stability = "-" if topic.stability is None else f"{topic.stability:.2f}"
        figures = f"{topic.topic_id:4} {topic.share:6.1%} {topic.npmi:6.2f} {stability:>10}"
        typer.echo(f"{figures}  {topic.label:{width}}  {topic.top_terms}")


@topics.command()
def name(
    topic_id: Annotated[int, typer.Argument(metavar="ID", help="From `trinos topics list`.")],
    text: Annotated[str, typer.Argument(metavar="NAME", help='"" restores the default label.')],
    home: Home = DEFAULT_HOME,
) -> None:
    """Name a topic. It keeps the name from run to run, and the public report shows it.

    Example: trinos topics name 3 "Paro nacional"
    """
    from trinos.topic_names import name_topic

    name_topic(Workspace(home), topic_id, text)
    done = "is named" if text.strip() else "has its default label again"
    typer.echo(f"Topic {topic_id} {done}. The results and reports follow at the next `trinos run`.")


@topics.command()
def export(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where to write.")] = Path(
        "topic-model"
    ),
    home: Home = DEFAULT_HOME,
) -> None:
    """Write the published model and its corpus in gensim's formats, which pyLDAvis opens.

    Example: trinos topics export --out topic-model
    """
    from trinos.topic_export import export_topics

    export_topics(Workspace(home), out)
    typer.echo(
        f"{out}: lda.model, corpus.mm and topics.csv. They hold each post's words, so keep them private.\n"
        "In Python, from that folder:\n"
        '    model, corpus = gensim.models.LdaModel.load("lda.model"), gensim.corpora.MmCorpus("corpus.mm")\n'
        "    pyLDAvis.gensim_models.prepare(model, corpus, model.id2word, sort_topics=False)"
    )
