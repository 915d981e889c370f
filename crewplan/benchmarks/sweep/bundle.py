"""Zip the modules that a user's file imports from its own folder, for a Dask worker that lacks them."""

import hashlib
import sys
from modulefinder import ModuleFinder
from pathlib import Path
from threading import Lock
from typing import Any
from zipfile import ZipFile

from crewplan.core.plugins import MODULE_PREFIX, SourceFile

_changing = Lock()


def write_bundle(source: SourceFile, folder: Path) -> Path:
    """Write a zip file that is named after its content. Nothing else in the user's folder is sent."""
    home = source.path.parent
    finder = _Finder([str(home)], excludes=["crewplan", *sys.stdlib_module_names])
    finder.run_script(str(source.path))
    found = sorted(Path(file) for module in finder.modules.values() if (file := vars(module)["__file__"]))
    files = {path.relative_to(home).as_posix(): path.read_bytes() for path in found}
    bundle = folder / f"crewplan-{hashlib.sha256(repr(files).encode()).hexdigest()[:16]}.zip"
    with ZipFile(bundle, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return bundle


def import_from(bundles: list[str]) -> None:
    """On a worker: put these on the path. Forget what an earlier run imported, which may have been edited."""
    with _changing:
        earlier = [entry for entry in sys.path if Path(entry).match("crewplan-*.zip")]
        if bundles and earlier != bundles:
            sys.path[:] = [*bundles, *(entry for entry in sys.path if entry not in earlier)]
            for name, module in list(sys.modules.items()):
                origin = getattr(getattr(module, "__spec__", None), "origin", None) or ""
                if name.startswith(MODULE_PREFIX) or origin.startswith(tuple(earlier)):
                    del sys.modules[name]


class _Finder(ModuleFinder):
    def find_module(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().find_module(*arguments, **options)
        except AttributeError:  # How it fails on a folder that has no __init__.py.
            raise ImportError from None
