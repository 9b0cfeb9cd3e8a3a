"""Chooses the table. Pages that use it share the choice."""

from dataclasses import dataclass

from core.data.prepare import Preparation, Prepared, prepare
from core.data.roles import default_preparation
from core.data.samples import LARGEST_SIZE, MOST_NOISE, SAMPLES, sample_preparation
from core.data.table import Table
from core.recipe import Recipe, Source
from core.wording import counted

from . import settings
from .drawing import DRAWN, pick_drawing
from .folds import fold
from .preparation import pick_preparation, put_preparation
from .upload import own_source, own_table

FIRST_SAMPLE = "rings"
OWN = "own"
_SIZES = [50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 300_000, LARGEST_SIZE]
# Columns, axes and algorithms' settings belong to one table.
_FOLLOW_THE_TABLE = ("shape.", "prep.", "set.", "view.")


@dataclass(frozen=True, eq=False)
class Data:
    source: Source
    prepared: Prepared


def pick_data() -> Data | None:
    """Draws the controls in the current container. None means that the user has yet to give a file."""
    options = {**{key: sample.name for key, sample in SAMPLES.items()}, DRAWN: "Your drawing", OWN: "Your own file…"}
    key = settings.choice(
        "Data", "data", options, FIRST_SAMPLE, "A generated shape, a real table or your own.", resets=_FOLLOW_THE_TABLE
    )
    chosen = _own() if key == OWN else pick_drawing() if key == DRAWN else _sample(key)
    if chosen is None:
        return None
    source, table, defaults = chosen
    return Data(source, prepare(table, pick_preparation(table, defaults, "prep.", resets=("set.", "view."))))


def put_drawing() -> None:
    settings.forget(*_FOLLOW_THE_TABLE)
    settings.put("data", DRAWN)


def describe_size(prepared: Prepared) -> str:
    return f"{counted(len(prepared.X), 'row')}, {counted(len(prepared.features), 'column')}"


def put_data(recipe: Recipe) -> None:
    """Moves the controls to a recipe's table and preparation."""
    source = recipe.source
    settings.forget(*_FOLLOW_THE_TABLE)
    settings.put("data", source.sample or OWN)
    for name, value in (("size", source.size), ("noise", source.noise), ("seed", source.seed)):
        if source.sample and value is not None:
            settings.put(f"shape.{name}", value)
    put_preparation(recipe.preparation, "prep.")


def _own() -> tuple[Source, Table, Preparation] | None:
    table = own_table()
    return None if table is None else (own_source(), table, default_preparation(table))


def _sample(key: str) -> tuple[Source, Table, Preparation]:
    source = Source(key)
    if SAMPLES[key].shape:
        with fold("Size and noise", "shape"):
            source = Source(
                key,
                settings.stepped_slider("Rows", "shape.size", _SIZES, SAMPLES[key].size, "How many points to draw."),
                settings.slider("Noise", "shape.noise", (0.0, MOST_NOISE), 0.1, 1.0, "How far the points stray."),
                settings.slider("Seed", "shape.seed", (0, 99), 1, 0, "Another seed draws the same shape afresh."),
            )
    table = source.load()
    return source, table, sample_preparation(key, table)
