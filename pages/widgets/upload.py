"""The user's own table: uploaded or pasted, with a preview in which a wrong guess is corrected.

It is kept in the user's session alone, and read once for each file and set of options.
"""

from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from core.data.files import SIZE_LIMIT, Reading, ReadOptions, open_file
from core.data.table import Table
from core.errors import InputError
from core.recipe import Source
from core.wording import counted

from . import settings
from .text import note, problem

_STATE, _UPLOADS, _AWAITED = "own_file", "own_uploads", "own_awaited"
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _MOST_NOTES = 50, 40, 8
_CHOICES = {
    "separator": {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"},
    "decimal": {".": "Point: 1,234.5", ",": "Comma: 1.234,5"},
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp1252": "Western European",
        "cp1250": "Central European",
        "cp1251": "Cyrillic",
        "gb18030": "Chinese (GBK)",
        "big5": "Chinese (Big5)",
        "cp932": "Japanese",
        "cp949": "Korean",
    },
}


@dataclass
class _OwnFile:
    """Either `reading` or `error` is set once the file has been read with these options."""

    name: str
    data: bytes
    options: ReadOptions = field(default_factory=ReadOptions)
    reading: Reading | None = None
    error: str = ""
    sheets: tuple[str, ...] = ()

    def read(self) -> Reading | None:
        if not (self.reading or self.error):
            try:
                self.reading = open_file(self.data, self.name, self.options)
                self.sheets = self.reading.sheets
            except InputError as error:
                self.error = str(error)
        return self.reading


def own_table(resets: tuple[str, ...] = ("prep.", "set.", "view.")) -> Table | None:
    """Draws the controls in the current container. Settings that start with `resets` go when a file is replaced."""
    own = _stored()
    awaited = st.session_state.get(_AWAITED, ("",))[0]
    if awaited and (own is None or own.name != awaited):
        note(f"The recipe was made for {awaited}.")
    if own is None:
        _ask_for_file(resets)
        return None
    reading = own.read()
    if reading:
        note(f"{own.name}: {counted(reading.n_rows, 'row')}, {counted(len(reading.table.columns), 'column')}")
    else:
        problem(own.error)
    with st.container(horizontal=True):
        if st.button("Preview" if reading else "Correct", icon=":material/table_view:", help="Check how it was read."):
            _preview()
        st.button("Remove", type="tertiary", on_click=_keep, args=(None, resets))
    with st.expander("Another file", type="compact"):
        _ask_for_file(resets)
    return stored_table()


def stored_table() -> Table | None:
    """The table that the user has given on any page. Draws nothing."""
    own = _stored()
    reading = own.read() if own else None
    return reading.table if reading else None


def own_source() -> Source:
    """The file's name and reading options, for a recipe."""
    own = _stored()
    return Source(file=own.name, reading=own.options) if own else Source()


def put_reading(options: ReadOptions, name: str | None = None) -> None:
    """Reads the stored file with other options. A recipe also gives the `name` of its file, which may come later."""
    if name:
        st.session_state[_AWAITED] = PurePath(name).name, options
    if (own := _stored()) and own.options != options:
        st.session_state[_STATE] = replace(own, options=options, reading=None, error="")


def _stored() -> _OwnFile | None:
    return st.session_state.get(_STATE)


def _keep(own: _OwnFile | None, resets: tuple[str, ...]) -> None:
    earlier = _stored()
    awaited, options = st.session_state.pop(_AWAITED, ("", None))
    # The file of a recipe, or an edited one under the same name, keeps the settings that were chosen for it.
    if own and options and (earlier is None or own.name == awaited):
        own.options = options
    elif earlier and (own is None or own.name != earlier.name):
        settings.forget(*resets)
    st.session_state[_STATE] = own
    # Widgets keyed by this count start afresh, so the uploader lets go of its copy.
    st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1


def _key(widget: str) -> str:
    return f"own_{widget}_{st.session_state.get(_UPLOADS, 0)}"


def _ask_for_file(resets: tuple[str, ...]) -> None:
    def uploaded(key: str) -> None:
        if file := st.session_state[key]:
            _keep(_OwnFile(file.name, file.getvalue()), resets)

    help = f"Plain, gzipped or zipped; up to {SIZE_LIMIT / 1e9:g} GB once unpacked. Only you can see it."
    key = _key("upload")
    st.file_uploader("CSV, Excel, Parquet, Stata or SPSS", key=key, help=help, on_change=uploaded, args=(key,))
    if st.button("Paste a table", icon=":material/content_paste:", width="stretch"):
        _paste(resets)


@st.dialog("Paste a table", width="medium")
def _paste(resets: tuple[str, ...]) -> None:
    with st.form("paste", border=False):
        text = st.text_area("Cells copied from a spreadsheet, or CSV text, with the column names on top", height=260)
        if st.form_submit_button("Use this table", type="primary"):
            _keep(_OwnFile("pasted.csv", text.encode(errors="replace")), resets)
            st.rerun()


@st.dialog("How the file was read", width="large", on_dismiss="rerun")
def _preview() -> None:
    own = _stored()
    assert own
    reading = own.read()
    with st.container(horizontal=True):
        _option_controls(own)
    if reading is None:
        problem(own.error)
    else:
        table = reading.table
        _show_top(table)
        note(
            f"{counted(reading.n_rows, 'row')} and {counted(len(table.columns), 'column')}.", *table.notes[:_MOST_NOTES]
        )
        if more := table.notes[_MOST_NOTES:]:
            with st.expander(counted(len(more), "more note"), type="compact"):
                note(*more)
    if st.button("Done", type="primary"):
        st.rerun()


def _show_top(table: Table) -> None:
    top = table.select(table.columns[:_PREVIEW_COLUMNS]).head(_PREVIEW_ROWS)
    kinds = {name: "number" if pd.api.types.is_numeric_dtype(top[name]) else "text" for name in top}
    st.dataframe(
        top.rename(columns=lambda name: f"{name} ({kinds[name]})"), height=250, hide_index=True, placeholder=""
    )


def _option_controls(own: _OwnFile) -> None:
    """One control for each option that plays a part in this format. An empty one shows the guess."""
    guessed = own.reading.guessed if own.reading else ReadOptions()
    found = own.reading.format if own.reading else None

    def changed(option: str) -> None:
        put_reading(replace(own.options, **{option: st.session_state[_key(option)]}))

    def shared(option: str, names: dict[str, str], unknown: str = "Automatic") -> dict[str, Any]:
        st.session_state[_key(option)] = getattr(own.options, option)
        guess = getattr(guessed, option)
        placeholder = unknown if guess is None else str(names.get(guess, guess))
        return {"key": _key(option), "placeholder": placeholder, "on_change": changed, "args": (option,)}

    def choose(label: str, option: str, names: dict[str, str], help: str) -> None:
        if (given := getattr(own.options, option)) is not None:
            names = {given: given} | names
        st.selectbox(label, list(names), None, names.__getitem__, help=help, width=170, **shared(option, names))

    def count(label: str, option: str, help: str) -> None:
        st.number_input(label, 0, 1000, None, 1, help=help, width=115, **shared(option, {}))

    if own.sheets:
        choose("Sheet", "sheet", dict(zip(own.sheets, own.sheets, strict=True)), "The sheet that holds the table.")
    if found in (None, "text") and not own.sheets:
        choose("Separator", "separator", _CHOICES["separator"], "What stands between two values.")
    if found != "Parquet" and not own.sheets:
        choose("Encoding", "encoding", _CHOICES["encoding"], "Change it if letters look wrong.")
    choose("Decimal mark", "decimal", _CHOICES["decimal"], "For numbers that are written as text.")
    if found in (None, "text", "Excel"):
        count("Header row", "header_row", "The row with the column names; 0 if there is none.")
        count("Unit rows", "unit_rows", "Rows below the header that are not data.")
        count("Footer rows", "footer_rows", "Rows at the end that are not data, such as totals.")
    help = "Words or codes that stand for a missing number, such as: refused; -99"
    st.text_input("Also missing", None, help=help, width=130, **shared("missing", {}, "Nothing"))
