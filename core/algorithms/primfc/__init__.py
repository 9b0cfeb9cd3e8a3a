"""PRI-MFC: hierarchical clustering by population reproduction and fusion."""

from .estimator import PRIMFC
from .fusion import Overlaps
from .settings import Settings, eps_range, suggest_settings

__all__ = ["PRIMFC", "Overlaps", "Settings", "eps_range", "suggest_settings"]
