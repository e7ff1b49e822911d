"""The digest as a web page, with a timeline and a map of the tags of its period."""

from base64 import b64encode

from ...storage.posts.reader import Reader
from ..replies.digest import render
from ..replies.i18n import Language
from ..replies.parts import Heading, Image
from ..services.digest import Digest
from ..workspace import Workspace
from .chart import Chart, chart
from .render import render_page
from .tag_map import tag_maps
from .timeline import is_daily, post_bars


def page(workspace: Workspace, digest: Digest, language: Language, reader: Reader) -> str:
    """The HTML. `reader` is the one that the digest was drawn from."""
    period = digest.since, digest.until
    parts = render(digest, language, chart=Image("", "")).parts
    heading = next(part.text for part in parts if isinstance(part, Heading))
    drawn = chart(digest, language)
    return render_page(
        "digest.html",
        language,
        title=f"{heading} · {language.period(*period)}",
        parts=parts,
        chart=drawn and {"data_url": _data_url(drawn), "alt": drawn.alt},
        timeline_title=language.text("report.days" if is_daily(*period) else "report.weeks"),
        bars=post_bars(reader, *period, language),
        maps=tag_maps(workspace, reader, *period),
    )


def _data_url(drawn: Chart) -> str:
    return "data:image/png;base64," + b64encode(drawn.png).decode()
