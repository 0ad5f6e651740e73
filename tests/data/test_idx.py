import gzip
import struct

import numpy as np
import pytest

from knncourse.data.idx import load_idx_folder
from knncourse.errors import CourseError

rng = np.random.default_rng(0)
ARRAYS = {
    "train-images-idx3-ubyte": rng.integers(256, size=(5, 28, 28), dtype=np.uint8),
    "train-labels-idx1-ubyte": rng.integers(10, size=5, dtype=np.uint8),
    "t10k-images-idx3-ubyte": rng.integers(256, size=(3, 28, 28), dtype=np.uint8),
    "t10k-labels-idx1-ubyte": rng.integers(10, size=3, dtype=np.uint8),
}


def header(*shape):
    return struct.pack(f">{1 + len(shape)}I", 0x800 + len(shape), *shape)


def encode(array):
    return header(*array.shape) + array.tobytes()


def save(folder, rename=str, pack=bytes):
    for name, array in ARRAYS.items():
        file = folder / rename(name)
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(pack(encode(array)))


@pytest.mark.parametrize(
    ("rename", "pack"),
    [
        pytest.param(str, bytes, id="plain"),
        pytest.param("{}.gz".format, gzip.compress, id="gzipped"),
        pytest.param("{}.gz".format, bytes, id="unpacked by a browser"),
        pytest.param(lambda name: name.replace("-idx", ".idx"), bytes, id="with a dot"),
        pytest.param("{0}/{0}".format, bytes, id="each in a folder"),
    ],
)
def test_reads_files_as_people_have_them(tmp_path, rename, pack):
    save(tmp_path, rename, pack)
    loaded = load_idx_folder(str(tmp_path))
    assert [array.shape for array in loaded] == [(5, 784), (5,), (3, 784), (3,)]
    assert loaded[0].dtype == np.uint8
    for got, saved in zip(loaded, ARRAYS.values(), strict=True):
        assert np.array_equal(got.ravel(), saved.ravel())


GOOD = encode(ARRAYS["train-images-idx3-ubyte"])
PACKED = gzip.compress(GOOD)
DAMAGED = {
    "empty": (b"", "does not begin as an IDX file of images"),
    "a web page": (b"<html>404 Not Found</html>", "does not begin as"),
    "labels": (encode(np.zeros(50, np.uint8)), "does not begin as"),
    "cut short": (GOOD[:-1], "promises 5 images, but it ends early"),
    "too long": (GOOD + b"\0", "goes on after them"),
    "absurd count": (header(2**32 - 1, 28, 28), "promises 4,294,967,295 images, not from"),
    "absurd shape": (header(5, 2**31, 2**31), r"not \(28, 28\)"),
    "no images": (header(0, 28, 28), "promises 0 images"),
    "half a download": (PACKED[:2000], "damaged"),
    "a changed byte": (PACKED[:2000] + bytes([PACKED[2000] ^ 1]) + PACKED[2001:], "damaged"),
    "another data set": (encode(np.zeros((4, 28, 28), np.uint8)), "4 images, but .* 5 labels"),
}


@pytest.mark.parametrize(("content", "words"), DAMAGED.values(), ids=DAMAGED)
def test_names_a_damaged_file(tmp_path, content, words):
    save(tmp_path)
    (tmp_path / "train-images-idx3-ubyte").write_bytes(content)
    with pytest.raises(CourseError, match=f"train-images-idx3-ubyte.*{words}"):
        load_idx_folder(tmp_path)


def test_names_what_is_missing(tmp_path):
    save(tmp_path)
    (tmp_path / "t10k-labels-idx1-ubyte").unlink()
    with pytest.raises(CourseError, match="no file called t10k-labels-idx1-ubyte"):
        load_idx_folder(tmp_path)
    with pytest.raises(CourseError, match="not a folder"):
        load_idx_folder(tmp_path / "train-images-idx3-ubyte")
