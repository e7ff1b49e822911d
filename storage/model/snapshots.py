"""Model snapshots. One is written under a new id and answers only once it is complete."""

import io
import time
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from pathlib import Path

import numpy as np

from ...core.ml.sparse import Array
from ..database import Store
from ..state import StateKey

FORMAT = 4  # raise it when a part's meaning changes: older models are then trained again
PIECE_BYTES = 2_000_000
ROWS_PER_TRANSACTION = 5_000
SHIPPED_WEIGHTS = Path(__file__).with_name("weights")


@dataclass(frozen=True)
class Model:
    id: int
    until: float
    last_post: int
    posts: int
    tags: int
    trained_at: float


def current(store: Store) -> Model | None:
    """The model that answers, unless there is none that this release can read."""
    query = "SELECT id, until, last_post, posts, tags, trained_at FROM current_model"
    row = store.execute(f"{query} WHERE format = ?", [FORMAT]).fetchone()
    return row and Model(*row)


def request_training(store: Store) -> None:
    store.put(StateKey.TRAINING_REQUESTED, time.time())


def training_request(store: Store) -> float | None:
    """When a training was last asked for, unless one has been done since."""
    return store.get(StateKey.TRAINING_REQUESTED)


def clear_request(store: Store, request: float | None) -> None:
    """Mark this request as met. One that was made meanwhile stays."""
    with store.transaction():
        if training_request(store) == request:
            store.put(StateKey.TRAINING_REQUESTED, None)
            store.put(StateKey.NEWLY_HIDDEN, [])


def begin(store: Store, *, until: float, last_post: int, posts: int, tags: int) -> int:
    """The id to write a new model under. It answers nothing until `publish`."""
    return store.insert(
        "INSERT INTO models (format, until, last_post, posts, tags) VALUES (?, ?, ?, ?, ?)",
        [FORMAT, until, last_post, posts, tags],
    )


def publish(store: Store, model: int) -> None:
    store.execute("UPDATE models SET trained_at = ? WHERE id = ?", [time.time(), model])


def delete(store: Store, before: float = inf) -> None:
    """Delete the models with a lower id, unfinished ones too, in short transactions."""
    store.execute("UPDATE models SET trained_at = NULL WHERE id < ?", [before])
    for table, limit in (("model_parts", 1), ("relations", ROWS_PER_TRANSACTION)):
        older = f"SELECT rowid FROM {table} WHERE model < ? LIMIT ?"
        while store.execute(
            f"DELETE FROM {table} WHERE rowid IN ({older})", [before, limit]
        ).rowcount:
            store.yield_to_writers()
    store.execute("DELETE FROM models WHERE id < ?", [before])


def save_part(store: Store, model: int, name: str, arrays: Mapping[str, Array]) -> None:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    data = file.getbuffer()
    for piece, start in enumerate(range(0, len(data), PIECE_BYTES)):
        row = [model, name, piece, data[start : start + PIECE_BYTES]]
        store.execute("INSERT INTO model_parts VALUES (?, ?, ?, ?)", row)
        store.yield_to_writers()


def load_part(store: Store, model: int, name: str) -> dict[str, Array] | None:
    """A part's arrays. A damaged part retires its model, so that a new one is trained."""
    query = "SELECT data FROM model_parts WHERE model = ? AND name = ? ORDER BY piece"
    data = b"".join(piece for (piece,) in store.execute(query, [model, name]))
    try:
        with np.load(io.BytesIO(data)) as arrays:
            return dict(arrays)
    except (zipfile.BadZipFile, ValueError, EOFError):
        store.execute("UPDATE models SET trained_at = NULL WHERE id = ?", [model])
        return None
