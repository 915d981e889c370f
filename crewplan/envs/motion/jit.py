"""Motion is compiled as the monitor is, so its compiled functions must allocate nothing."""

import zlib
from pathlib import Path

from crewplan.geometry import routes
from crewplan.safety.kernel.jit import Function, entry, inner

__all__ = ["compiled", "inner"]


def compiled(function: Function) -> Function:
    """`entry`, with a cache that also misses when any of the motion code changes."""
    sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(routes.__file__)]
    function.__qualname__ += f"_{zlib.crc32(b''.join(path.read_bytes() for path in sources)):x}"
    return entry(function)
