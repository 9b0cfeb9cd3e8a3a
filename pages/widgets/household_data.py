"""Chooses the household survey, and says what its columns mean."""

from dataclasses import dataclass

import streamlit as st

from core.data.codebooks import Roles, Survey
from core.data.roles import INSPECTED_COLUMNS, number_columns
from core.data.samples import SAMPLES
from core.data.table import Table
from core.households.layout import guess_survey, open_survey
from core.recipe import Source

from . import settings
from .data_picker import OWN
from .text import note
from .upload import own_source, own_table

PREFIX = "hh."
FIRST_SURVEY = "scf"
# What a change of rows or columns makes obsolete, and what a change of table does.
FOLLOW_THE_ROWS = (f"{PREFIX}set.", f"{PREFIX}view.")
FOLLOW_THE_TABLE = (*FOLLOW_THE_ROWS, f"{PREFIX}prep.", f"{PREFIX}role.", f"{PREFIX}study.")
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
    options = {**{key: SAMPLES[key].name for key in _SURVEYS}, OWN: "Your own file…"}
    help = "A public survey, or your own table with a row for each household or member."
    key = settings.choice("Data", f"{PREFIX}data", options, FIRST_SURVEY, help, resets=FOLLOW_THE_TABLE)
    if key != OWN:
        return Households(Source(key), *open_survey(Source(key).load()))
    # Every page shares the file, so Explore's settings for the last one go too.
    table = own_table((*FOLLOW_THE_TABLE, "prep.", "set.", "view."))
    if table is None:
        return None
    guessed = guess_survey(table)
    if guessed.name:
        note(f"Recognised as the {guessed.name}.")
    return Households(own_source(), *open_survey(table, None if guessed.name else _pick_roles(table, guessed.roles)))


def _pick_roles(table: Table, guessed: Roles) -> Roles:
    numbers = (*number_columns(table), *table.columns[INSPECTED_COLUMNS:])
    chosen = {}
    with st.expander("What the columns mean", type="compact"):
        for role, label in _ROLES.items():
            options = {
                "": "None",
                **{name: table.title(name) for name in (table.columns if role == "area" else numbers)},
            }
            help = "The column that holds this. The cards, the ratios and the paper's study use it."
            chosen[role] = settings.choice(label, f"{PREFIX}role.{role}", options, getattr(guessed, role), help)
    return Roles(**chosen)
