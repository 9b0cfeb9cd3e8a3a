"""Clusterscape's library. Names load on first use, so that the launcher starts without Numba or scikit-learn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .algorithms.dbsc import DBSC as DBSC
    from .algorithms.hesitant import AHCHF as AHCHF
    from .algorithms.primfc import PRIMFC as PRIMFC
    from .errors import InputError as InputError

_HOME_OF = {
    "DBSC": ".algorithms.dbsc",
    "PRIMFC": ".algorithms.primfc",
    "AHCHF": ".algorithms.hesitant",
    "InputError": ".errors",
}
__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOME_OF[name], __name__), name)
