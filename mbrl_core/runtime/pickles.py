"""How an experiment and its results cross to another process, or to the disk. No visitor's bytes are read this way."""

import io
import sys
from typing import Any

import cloudpickle


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        """torch writes a small archive for each tensor, which takes ten times as long as an array does."""
        torch = sys.modules.get("torch")
        if torch and type(thing) is torch.Tensor and not thing.requires_grad:
            return torch.as_tensor, (thing.numpy(),)
        return super().reducer_override(thing)


def pickled(thing: object) -> bytes:
    _Pickler(file := io.BytesIO()).dump(thing)
    return file.getvalue()
