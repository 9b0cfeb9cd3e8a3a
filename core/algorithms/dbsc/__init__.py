"""DBSC, and DBSC-Fusion, which builds on its first round."""

from .estimator import DBSC
from .fusion import DBSCFusion
from .rounds import Round

__all__ = ["DBSC", "DBSCFusion", "Round"]
