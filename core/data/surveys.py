"""The household surveys that ship, with readable names for their columns and codes."""

from .bundled import read_bundled
from .prepare import Preparation
from .table import Table

_SCF_TITLES = {
    "YY1": "Family id",
    "Y1": "Row id",
    "WGT": "Survey weight",
    "HHSEX": "Sex",
    "AGE": "Age",
    "EDCL": "Education",
    "MARRIED": "Partner",
    "KIDS": "Children",
    "OCCAT1": "Work",
    "HOUSECL": "Home ownership",
    "INCOME": "Income",
    "WAGEINC": "Wages",
    "ASSET": "Assets",
    "DEBT": "Debt",
    "NETWORTH": "Net worth",
    "FIN": "Financial assets",
    "NFIN": "Non-financial assets",
    "HOUSES": "Main home",
    "LIQ": "Bank accounts",
    "STOCKS": "Shares",
    "RETQLIQ": "Retirement accounts",
    "VEHIC": "Vehicles",
    "BUS": "Businesses",
    "MRTHEL": "Home loans",
    "CCBAL": "Credit card debt",
    "EDN_INST": "Education loans",
    "VEH_INST": "Vehicle loans",
    "FOODHOME": "Food at home",
    "FOODAWAY": "Food eaten out",
    "FOODDELV": "Food delivered",
    "RENT": "Monthly rent",
    "TPAY": "Monthly debt payments",
    "HDEBT": "Has debt",
    "TURNFEAR": "Refused credit, or feared it",
    "LATE60": "Paid 60 days late",
}
_NO_YES = {0: "No", 1: "Yes"}
_SCF_CODES = {
    "HHSEX": {1: "Male", 2: "Female"},
    "EDCL": {1: "No diploma", 2: "High school", 3: "Some college", 4: "College degree"},
    "MARRIED": {1: "With a partner", 2: "No partner"},
    "OCCAT1": {1: "Employee", 2: "Self-employed", 3: "Retired, disabled or student", 4: "Other, not working"},
    "HOUSECL": {1: "Owner", 2: "Not an owner"},
    "HDEBT": _NO_YES,
    "TURNFEAR": _NO_YES,
    "LATE60": _NO_YES,
}
SCF_PREPARATION = Preparation(
    ("INCOME", "ASSET", "DEBT"), weights="WGT", id_column="YY1", per_id="mean", transform="log"
)


def read_scf() -> Table:
    frame = read_bundled("scf2022.csv.gz")
    return Table.from_frame("US households (SCF 2022)", frame, titles=_SCF_TITLES, value_labels=_SCF_CODES)
