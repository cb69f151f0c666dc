"""numba's disk cache, made safe to lose: a damaged file is compiled again, and a full disk only costs time."""

import hashlib
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_CHECK = 32  # bytes of SHA-256


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(Path(self.cache_path), self._impl.filename_base)

    def path_of(self, signature: Any, context: Any) -> Path:
        """Where the kernel of this signature is kept, once it is compiled."""
        files: _CheckedFiles = self._cache_file
        return files.path(self._index_key(signature, context.codegen()))

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load a kernel without importing numba's whole compiler, which takes half a second and is not needed."""
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


class _CheckedFiles:
    """A file for each signature, with a checksum. With no shared index, processes that compile at once cannot mix them up."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name

    def path(self, key: object) -> Path:
        digest = hashlib.sha256(f"{numba.__version__} {key}".encode()).hexdigest()
        return self.folder / f"{self.name}.{digest[:16]}.nbc"

    def load(self, key: object) -> Any:
        with suppress(OSError):
            stored = self.path(key).read_bytes()
            if hashlib.sha256(stored[_CHECK:]).digest() == stored[:_CHECK]:
                return pickle.loads(stored[_CHECK:])
        return None

    def save(self, key: object, compiled: Any) -> None:
        content, path = dumps(compiled), self.path(key)
        draft = path.with_suffix(f".{os.getpid()}.tmp")
        try:
            draft.write_bytes(hashlib.sha256(content).digest() + content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def flush(self) -> None:
        """Do nothing, since nothing is kept in memory. numba calls this."""
