import time

import psutil
import pytest

from core.algorithms.baselines import density
from core.aside import in_own_process
from core.progress import listening
from tests.helpers import prepared_sample


def test_hdbscan_gives_the_same_labels_in_its_own_process(monkeypatch):
    X = prepared_sample("touching", 300).X
    here = density.HDBSCAN().fit_predict(X)
    monkeypatch.setattr(density, "_BRIEF_WORK", 0)
    assert (density.HDBSCAN().fit_predict(X) == here).all()


def test_abandoned_work_leaves_no_worker_behind():
    def stop(fraction, text):
        raise KeyboardInterrupt

    with listening(stop), pytest.raises(KeyboardInterrupt):
        in_own_process(time.sleep, 3600)
    alive = [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]
    assert not any("LokyProcess" in " ".join(child.cmdline()) for child in alive)
