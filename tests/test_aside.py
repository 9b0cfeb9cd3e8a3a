import time

import psutil
import pytest

from core import aside
from core.algorithms.baselines import density, trees
from core.aside import in_own_process
from core.progress import listening
from tests.helpers import prepared_sample


@pytest.mark.parametrize(
    ("model", "module", "limit"),
    [
        (density.HDBSCAN(), density, "_BRIEF_HDBSCAN"),
        (density.DBSCAN(eps=1), density, "_BRIEF_DBSCAN"),
        (trees.Agglomerative(3), trees, "_BRIEF_LINKING"),
    ],
)
def test_a_long_library_fit_can_be_stopped_and_gives_the_same_labels(model, module, limit, monkeypatch):
    X, chances = prepared_sample("seeds").X, []
    here = model.fit_predict(X)
    monkeypatch.setattr(module, limit, 0)
    monkeypatch.setattr(aside, "report", lambda: chances.append(True))
    assert (model.fit_predict(X) == here).all()
    assert chances


def test_abandoned_work_leaves_no_worker_behind():
    def stop(fraction, text):
        raise KeyboardInterrupt

    with listening(stop), pytest.raises(KeyboardInterrupt):
        in_own_process(time.sleep, 3600)
    alive = [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]
    assert not any("LokyProcess" in " ".join(child.cmdline()) for child in alive)
