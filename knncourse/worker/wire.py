"""Messages between judge and worker. Only plain data travels, so reading one runs no code."""

import struct
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import IO, Any

import msgpack
import numpy as np

MAX_MESSAGE_BYTES = 32_000_000
_HEADER = struct.Struct("<I")
_ARRAY, _TUPLE, _OPAQUE = range(3)
_PLAIN_KINDS = "biufcUS"


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not plain data, such as a generator."""

    kind: str

    def __repr__(self) -> str:
        return f"<a {self.kind} object>"


def pack(value: Any) -> bytes:
    # The buffer grows as needed. To allocate its default size takes longer than a small message.
    return msgpack.packb(
        value, default=_flatten, strict_types=True, unicode_errors="replace", buf_size=512
    )


def unpack(data: bytes) -> Any:
    """Rebuild a packed value. Raises ValueError if the bytes are anything else."""
    try:
        return _unpack(data, depth=0)
    except Exception as error:  # The bytes may come from hostile code, and fail in any way.
        raise ValueError("not a message") from error


def send(stream: IO[bytes], data: bytes) -> None:
    stream.write(_HEADER.pack(len(data)) + data)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """Read one message. Raises EOFError when the other side has gone."""
    (size,) = _HEADER.unpack(_read(stream, _HEADER.size))
    if size > MAX_MESSAGE_BYTES:
        raise ValueError("message too long")
    return _read(stream, size)


def _read(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data


def _flatten(value: Any) -> Any:
    """Reduce a subclass or a NumPy object to the plain data that it holds."""
    if isinstance(value, np.ndarray | np.generic):
        array = np.asarray(value)
        if array.dtype == np.longdouble:
            array = array.astype(float)
        if array.ndim == 0 or array.dtype.kind not in _PLAIN_KINDS:
            plain = array.tolist()
            return _flatten(plain) if isinstance(plain, tuple | complex) else plain
        return msgpack.ExtType(_ARRAY, pack([array.dtype.str, list(array.shape), array.tobytes()]))
    if isinstance(value, tuple):
        return msgpack.ExtType(_TUPLE, pack(list(value)))
    if isinstance(value, list | set | frozenset | range | deque):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, int) and abs(value) < 2**63:
        return int(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    return msgpack.ExtType(_OPAQUE, type(value).__name__.encode())


def _unpack(data: bytes, depth: int) -> Any:
    # Each nested reader takes tens of kilobytes of the C stack.
    if depth > 12:
        raise ValueError("nested too deeply")

    def inflate(code: int, body: bytes) -> Any:
        if code == _TUPLE:
            return tuple(_unpack(body, depth + 1))
        if code == _ARRAY:
            dtype, shape, raw = _unpack(body, depth + 1)
            if np.dtype(dtype).kind not in _PLAIN_KINDS or max(shape) > MAX_MESSAGE_BYTES:
                raise ValueError("not a plain array")
            return np.frombuffer(raw, dtype).reshape(shape).copy()
        return Opaque(body.decode()[:80])

    return msgpack.unpackb(data, ext_hook=inflate, strict_map_key=False)
