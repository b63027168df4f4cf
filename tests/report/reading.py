"""Reading and remaking the pages without a browser."""

import html
import re
import shutil

from trinos.database import connect
from trinos.public import public_tables, write_tables
from trinos.report.pages import Pages
from trinos.report.tables import review_tables
from trinos.report.vega import vega_script
from trinos.workspace import Workspace


def prose(path):
    """What a reader sees, apart from the charts."""
    page = re.sub(r"(?s)<(script|style).*?</\1>|<!--.*?-->", "", path.read_text("utf-8"))
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", page)).split())


def opening(path):
    [block] = re.findall(r'(?s)<div class="opening">(.*?)</div>', path.read_text("utf-8"))
    return [" ".join(html.unescape(text).split()) for text in re.findall("<p>(.*?)</p>", block)]


def remake(workspace, folder, edit=lambda db: None, language="es"):
    """The files that a workspace's results would give after an edit."""
    copy = Workspace(folder)
    copy.public.mkdir(parents=True)
    shutil.copy(workspace.results, copy.results)
    with connect(copy.results) as db:
        edit(db)
        public, private = public_tables(db), review_tables(db)
    write_tables(public, copy.public)
    pages = Pages(public, language, vega_script(folder))
    copy.report.write_text(pages.report(), "utf-8")
    copy.review.write_text(pages.review(private), "utf-8")
    return copy
