"""Reading a model's relations and clusters together with the decisions in force."""

from ..core.thesaurus import Thesaurus
from . import decisions
from .store import Store


def load(store: Store, model: int | None) -> Thesaurus:
    """Before the first training there is no model, and the decisions stand alone."""
    return Thesaurus(decisions=decisions.active(store))
