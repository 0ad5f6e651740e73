"""Reads the full MNIST or Fashion-MNIST from the four IDX files in which each is published."""

import gzip
import math
import struct
import zlib
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from knncourse.errors import CourseError

IMAGE_SHAPE = (28, 28)
MAX_ITEMS = 1_000_000
"""The most images or labels in one file, so that a damaged header cannot ask for all memory."""

_GZIP_MAGIC = b"\x1f\x8b"
_UNSIGNED_BYTES = b"\x00\x00\x08"


def load_idx_folder(folder: str | Path) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return `(train_images, train_labels, test_images, test_labels)`.

    Images are the rows of an (n, 784) uint8 array. The files may be plain or gzipped.
    """
    folder = Path(folder).expanduser()
    if not folder.is_dir():
        raise CourseError(f"{folder} is not a folder. Give the one that holds the four IDX files.")
    return (*_labelled_images(folder, "train"), *_labelled_images(folder, "t10k"))


def _labelled_images(folder: Path, part: str) -> tuple[np.ndarray, np.ndarray]:
    image_file = _find(folder, f"{part}-images", "idx3-ubyte")
    label_file = _find(folder, f"{part}-labels", "idx1-ubyte")
    images, labels = _read(image_file, IMAGE_SHAPE), _read(label_file, ())
    if len(images) != len(labels):
        raise CourseError(
            f"{image_file} holds {len(images):,} images, but {label_file.name} holds "
            f"{len(labels):,} labels. They are not from the same data set."
        )
    return images.reshape(len(images), -1), labels.astype(int)


def _find(folder: Path, contents: str, form: str) -> Path:
    # Unpacking can turn the hyphen into a dot, or put the file in a folder of the same name.
    name = f"{contents}[-.]{form}"
    for pattern in (name, f"{name}.gz", f"{name}/{name}"):
        for file in sorted(folder.glob(pattern)):
            if file.is_file():
                return file
    raise CourseError(f"{folder} has no file called {contents}-{form}, with or without .gz.")


def _read(file: Path, item_shape: tuple[int, ...]) -> np.ndarray:
    try:
        with file.open("rb") as raw:
            # The name is no guide: a browser may unpack a download and leave .gz on it.
            is_gzipped = raw.peek().startswith(_GZIP_MAGIC)
            return _parse(gzip.GzipFile(fileobj=raw) if is_gzipped else raw, item_shape)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise CourseError(f"{file} is damaged, or is the wrong file: {error}.") from None
    except OSError as error:
        raise CourseError(f"{file} cannot be read: {error.strerror}.") from None


def _parse(stream: BufferedIOBase, item_shape: tuple[int, ...]) -> np.ndarray:
    """An IDX file is its type, its number of axes, the length of each axis, and then the data."""
    kind, axes = "images" if item_shape else "labels", 1 + len(item_shape)
    layout = struct.Struct(f">3sB{axes}I")
    header = stream.read(layout.size)
    if len(header) < layout.size or not header.startswith(_UNSIGNED_BYTES + bytes([axes])):
        raise ValueError(f"it does not begin as an IDX file of {kind} does")
    _, _, count, *shape = layout.unpack(header)
    if tuple(shape) != item_shape:
        raise ValueError(f"its header gives images of shape {tuple(shape)}, not {item_shape}")
    if not 1 <= count <= MAX_ITEMS:
        raise ValueError(f"its header promises {count:,} {kind}, not from 1 to {MAX_ITEMS:,}")
    size = count * math.prod(shape)
    data = stream.read(size + 1)  # Reading past the end also makes gzip test its checksum.
    if len(data) != size:
        found = "ends early" if len(data) < size else "goes on after them"
        raise ValueError(f"its header promises {count:,} {kind}, but it {found}")
    return np.frombuffer(data, np.uint8).reshape(count, *shape).copy()
