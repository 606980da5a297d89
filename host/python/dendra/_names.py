"""The names of columns, as a model holds them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from . import _native

Names = tuple[str, ...]


def defaults(count: int) -> Names:
    return tuple(f"column{index + 1}" for index in range(count))


def of_features(names: Sequence[str] | None, count: int) -> Names:
    return tuple(map(_native.tidy, names)) if names else defaults(count)


def places(wanted: Sequence[str], names: Sequence[Any]) -> list[int] | None:
    """Where each wanted name stands, if each stands just once."""
    keys, wanted_keys = list(map(_key, names)), list(map(_key, wanted))
    counts, by_key = Counter(keys), {key: place for place, key in enumerate(keys)}
    found = all(counts[key] == 1 for key in wanted_keys)
    return [by_key[key] for key in wanted_keys] if found else None


def _key(name: Any) -> str:
    """A space is an underscore, as it is for the program, and as LightGBM makes it."""
    return _native.tidy(str(name)).replace(" ", "_")
