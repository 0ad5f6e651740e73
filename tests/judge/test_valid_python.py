"""Whatever runs in a notebook runs in a check, unless the answer is handed to another library."""

import pytest

from knncourse.feedback.text import message
from tests.catalogue import right, wrong
from tests.judge import CONFINED, MANHATTAN, check, check_lesson, failing

AT_THE_TOP = """
import io, logging, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import scipy
from scipy.spatial import KDTree, distance

plt.rcParams["font.sans-serif"] = ["SimHei"]
sys.stdout.reconfigure(encoding="utf-8")
sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
logging.basicConfig(filename=Path(__file__).with_name("log.txt"), level=logging.INFO)
print("距离", distance.cityblock([0], [1]), scipy.__version__)

def as_array(x: np.ndarray | pd.DataFrame, tree: KDTree | None = None):
    assert not isinstance(x, KDTree)
    return x.to_numpy() if isinstance(x, pd.DataFrame) else np.asarray(x, dtype=float)
"""
BODY = """
from scipy import sparse
logging.info(a)
display(sparse.issparse(a))
with ThreadPoolExecutor(1) as pool:
    mine = pool.submit(pd.Series(as_array(a) - as_array(b)).abs().sum).result()
theirs = distance.cityblock(as_array(a), as_array(b))
assert np.isclose(mine, theirs)
return mine
"""


@pytest.mark.parametrize("confined", {False, CONFINED})
def test_libraries_may_be_used(solved, confined):
    right("manhattan", "", BODY, above=AT_THE_TOP).write_into(solved.root)
    results = check_lesson(solved, confined=confined)
    assert [message(result) for result in results.values()] == [""] * 5


def test_loading_a_library_is_not_charged_to_a_call(solved, tmp_path):
    (tmp_path / "heavy.py").write_text(
        "import time\nend = time.process_time() + 1.5\nwhile time.process_time() < end: pass"
    )
    above = f"import sys; sys.path.append({str(tmp_path)!r})"
    right("manhattan", "", "import heavy\n" + MANHATTAN, above).write_into(solved.root)
    assert check(solved, "manhattan").passed


@pytest.mark.parametrize(
    ("above", "body", "said"),
    [
        ("import scipy", "d = scipy.spatial.distance.cityblock(a, b)\nreturn d", "handed the work"),
        ("from scipy.spatial import *\ntree = KDTree([[0]])", "return tree.query(a)", "handed"),
        ("from multiprocessing import Pool", "return Pool().map(abs, a)", "pool of processes"),
        ("import concurrent.futures as cf", "cf.ProcessPoolExecutor()", "pool of processes"),
        ("from myutil import gaps", "return gaps(a, b).sum()", "from knnlib.myutil import"),
        ("", "import myutil", "from knnlib.myutil import"),
        ("import elsewhere", "return elsewhere.taxi(a, b)", "move it into `knnlib`"),
    ],
)
def test_what_is_ruled_out_or_misplaced_is_named_and_costs_once(solved, above, body, said):
    (solved.knnlib / "myutil.py").write_text("def gaps(a, b): ...")
    wrong("manhattan", "", body, above).write_into(solved.root)
    results = check_lesson(solved)
    assert failing(results) == {"manhattan"}
    assert said in message(results["manhattan"])
