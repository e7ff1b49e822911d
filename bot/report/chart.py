"""The digest's chart: for each topic, how many people wrote on each day."""

import io
import threading
import warnings
from dataclasses import dataclass

import numpy as np
from matplotlib import rc_context
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib_fontja import get_font_ttf_path

from ..replies.digest import chart_description, chart_title, hashtag, step_names
from ..replies.i18n import Language
from ..replies.parts import clipped
from ..services.digest import Digest

MAX_LABEL_LENGTH = 24  # characters
INK, MUTED = "#1d1c1d", "#616061"
SHADES = LinearSegmentedColormap.from_list("people", ["#f3f6fa", "#8fb4dd", "#1f3a5f"])
STYLE = {
    "font.family": ["DejaVu Sans", FontProperties(fname=get_font_ttf_path()).get_name()],
    "font.size": 11,
    "text.parse_math": False,  # or a tag with two dollar signs would be read as a formula
}

_DRAWING = threading.Lock()  # matplotlib's settings and fonts are shared by all threads


@dataclass(frozen=True)
class Chart:
    png: bytes
    alt: str


def chart(digest: Digest, language: Language) -> Chart | None:
    """None when there are no topics to draw."""
    if not digest.topics:
        return None
    image = io.BytesIO()
    with _DRAWING, rc_context(STYLE), warnings.catch_warnings():  # pyright: ignore[reportArgumentType]
        warnings.filterwarnings(
            "ignore", "Glyph"
        )  # a script that neither font has is drawn as boxes
        _draw(digest, language).savefig(
            image, format="png", dpi=160, bbox_inches="tight", pad_inches=0.25
        )
    return Chart(image.getvalue(), chart_description(digest, language))


def _draw(digest: Digest, language: Language) -> Figure:
    people = np.array([topic.activity for topic in digest.topics])
    rows, columns = people.shape
    # The square root keeps a small topic's busy day visible beside a huge one's.
    shade = np.sqrt(people / max(people.max(), 1))
    figure = Figure(figsize=(0.72 * max(columns, 7), 0.44 * rows))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.pcolormesh(shade, cmap=SHADES, vmin=0, vmax=1, edgecolors="white", linewidth=2)
    for (row, column), count in np.ndenumerate(people):
        if count:
            colour = "white" if shade[row, column] > 0.7 else INK
            axes.text(column + 0.5, row + 0.5, f"{count:,}", ha="center", va="center", color=colour)
    labels = [clipped(hashtag(topic.tags[0]), MAX_LABEL_LENGTH) for topic in digest.topics]
    axes.set_yticks(np.arange(rows) + 0.5, labels, color=INK)
    axes.set_xticks(np.arange(columns) + 0.5, step_names(digest, language), color=MUTED, fontsize=9)
    axes.invert_yaxis()
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set_title(chart_title(digest, language), loc="left", color=MUTED, fontsize=11, pad=12)
    axes.spines[:].set_visible(False)
    return figure
