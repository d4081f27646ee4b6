"""Standard output and error, made safe for pipes."""

import errno
import io
import sys
from typing import Any


class _Pipe(io.FileIO):
    """When the reader has gone, as `head` does, the rest is dropped. The exit status is then still the study's."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
                raise
            return len(data)


def prepare_streams() -> None:
    """What goes to a pipe or a file is UTF-8, whatever the machine's own code page."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is not None and stream.isatty():
            stream.reconfigure(errors="replace")
        elif stream is not None:
            pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(pipe, "utf-8", "replace", line_buffering=True))
