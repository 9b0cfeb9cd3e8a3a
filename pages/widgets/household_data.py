"""Chooses the household survey, and says what its columns mean."""

from dataclasses import dataclass

from core.data.codebooks import Roles, Survey
from core.data.roles import INSPECTED_COLUMNS, number_columns
from core.data.samples import SAMPLES
from core.data.table import Table
from core.households.layout import guess_survey, open_survey
from core.recipe import Source

from . import settings
from .data_picker import choose_data, own_data
from .folds import fold
from .text import note
from .upload import Picker

PREFIX = "hh."
FIRST_SURVEY = "scf"
# What a change of rows or columns makes obsolete, and what a change of table does.
FOLLOW_THE_ROWS = (f"{PREFIX}set.", f"{PREFIX}view.")
_PICKER = Picker(f"{PREFIX}data", (*FOLLOW_THE_ROWS, f"{PREFIX}prep.", f"{PREFIX}role.", f"{PREFIX}study."))
_SURVEYS = (FIRST_SURVEY, "ce")
_ROLES = {
    "income": "Income",
    "spending": "Spending",
    "assets": "Total assets",
    "debt": "Total debt",
    "wealth": "Net worth",
    "age": "Age",
    "area": "Urban or rural",
}


@dataclass(frozen=True, eq=False)
class Households:
    source: Source
    table: Table
    survey: Survey


def pick_survey() -> Households | None:
    """Draws the controls in the current container. None means that the user has yet to give a file."""
    help = "A public survey, or your own table with a row for each household or member."
    key = choose_data(_PICKER, {key: SAMPLES[key].name for key in _SURVEYS}, FIRST_SURVEY, help)
    if key in _SURVEYS:
        return Households(Source(key), *open_survey(Source(key).load()))
    chosen = own_data(_PICKER, key)
    if chosen is None:
        return None
    source, table = chosen
    guessed = guess_survey(table)
    if guessed.name:
        note(f"Recognised as the {guessed.name}.")
    return Households(source, *open_survey(table, None if guessed.name else _pick_roles(table, guessed.roles)))


def _pick_roles(table: Table, guessed: Roles) -> Roles:
    numbers = (*number_columns(table), *table.columns[INSPECTED_COLUMNS:])
    chosen = {}
    with fold("What the columns mean", f"{PREFIX}roles"):
        for role, label in _ROLES.items():
            options = {
                "": "None",
                **{name: table.title(name) for name in (table.columns if role == "area" else numbers)},
            }
            help = "The column that holds this. The cards, the ratios and the paper's study use it."
            chosen[role] = settings.choice(label, f"{PREFIX}role.{role}", options, getattr(guessed, role), help)
    return Roles(**chosen)
