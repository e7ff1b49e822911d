"""How long work reports its progress, without knowing who is watching."""

from collections.abc import Callable

# Called with a step's catalogue key and its size; returns what to call with each amount done.
Progress = Callable[[str, float | None], Callable[[float], object]]


def no_progress(step: str, size: float | None) -> Callable[[float], object]:
    return lambda done: None
