"""Routing is compiled as the monitor is, so its compiled functions must allocate nothing."""

from pathlib import Path
from zlib import crc32

from crewplan.geometry import flights
from crewplan.safety.kernel.jit import Function, entry


def compiled(function: Function) -> Function:
    """`entry`, with a cache that also misses when the timing of routes changes."""
    for source in (Path(flights.__file__), Path(__file__).with_name("routing.py")):
        function.__qualname__ += f"_{crc32(source.read_bytes()):x}"
    return entry(function)
