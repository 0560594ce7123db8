"""Saving a tree of dataclasses as one JSON file and plain NumPy arrays, so that loading never runs code."""

import json
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

_INDEX = "model.json"


class UnreadableModel(Exception):
    """The folder holds no model that this release can read. Training again makes one."""


def save(tree: object, folder: Path, format_number: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    numbers = count()

    def encode(value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            number = next(numbers)
            np.save(folder / f"{number}.npy", value, allow_pickle=False)
            return {"$": "array", "$number": number}
        if isinstance(value, csr_array):
            return {"$": "sparse", "$parts": [value.data, value.indices, value.indptr], "$shape": value.shape}
        if is_dataclass(value):
            return {"$": type(value).__name__, "$fields": {f.name: getattr(value, f.name) for f in fields(value)}}
        return value.item()  # a NumPy scalar

    text = json.dumps({"format": format_number, "model": tree}, default=encode, allow_nan=False)
    (folder / _INDEX).write_text(text, encoding="utf-8")


def load(folder: Path, format_number: int, classes: Iterable[type]) -> Any:
    """Arrays are mapped, not read: processes share them, and unused ones cost no memory."""
    allowed = {cls.__name__: cls for cls in classes}

    def decode(value: dict[str, Any]) -> Any:
        match value:
            case {"$": "array", "$number": int(number)}:
                return np.asarray(np.load(folder / f"{number}.npy", mmap_mode="c", allow_pickle=False))
            case {"$": "sparse", "$parts": parts, "$shape": shape}:
                return csr_array(tuple(parts), shape=tuple(shape))
            case {"$": str(name), "$fields": dict(arguments)}:
                return allowed[name](**arguments)
        return value

    try:
        text = (folder / _INDEX).read_text(encoding="utf-8")
        if not text.startswith(f'{{"format": {format_number},'):
            raise UnreadableModel(f"The model is not in format {format_number}. Train it again.")
        return json.loads(text, object_hook=decode)["model"]
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise UnreadableModel(f"The model is damaged or missing ({error}). Train it again.") from error
