"""How this machine runs AI2-THOR's player. Each setting is a variable, such as CREWPLAN_THOR_PLAYER."""

import os
import platform
import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from crewplan.core.errors import InputError, MissingExtraError, UnknownNameError
from crewplan.core.files import FileModel, check_arguments, locate
from crewplan.core.things import Thing

PREFIX = "CREWPLAN_THOR_"
MOST_AGENTS = 6

Seconds = Annotated[float, Field(gt=0)]


class ThorSettings(FileModel):
    #: A local build's executable, in place of the released build.
    player: Path | None = None
    cloud: bool = False
    display: str | None = None
    gpu: Annotated[int, Field(ge=0)] | None = None
    #: The side of a camera's picture, in pixels.
    size: Annotated[int, Field(ge=32, le=2048)] = 300
    start_timeout: Seconds = 120
    step_timeout: Seconds = 60
    #: Whether each picture has the view from above beside it.
    overhead: bool = False
    #: A folder for a film of each episode.
    video: Path | None = None
    #: Whether blinds may be opened and closed, which is reported to hang the player.
    blinds: bool = False

    @classmethod
    def from_environment(cls) -> "ThorSettings":
        valid = [PREFIX + field.upper() for field in cls.model_fields]
        given = {name: value for name, value in os.environ.items() if name.startswith(PREFIX) and value}
        for name in given.keys() - valid:
            raise UnknownNameError("setting", name, valid)
        try:
            return check_arguments(cls, **{name[len(PREFIX) :].lower(): given[name] for name in given})
        except InputError as error:
            field, _, fault = str(error).partition(":")
            raise InputError(f"{PREFIX}{field.upper()}:{fault}") from None

    @property
    def label(self) -> str:
        """For results. A local build can be anything, so it is never passed off as the released one."""
        return f"local player {self.player.name}" if self.player else "released player"

    def forbids(self, action: str, target: Thing) -> str | None:
        """Why the action is kept from the player, if it is."""
        if target.kind == "Blinds" and action in ("OpenObject", "CloseObject") and not self.blinds:
            return f"moving blinds is reported to hang AI2-THOR; {PREFIX}BLINDS=1 allows it"
        return None

    def launch_arguments(self) -> dict[str, Any]:
        """For the `Controller`. Raises `InputError` if the player could not start, or would be downloaded."""
        system = platform.system()
        if system not in ("Linux", "Darwin") or (self.cloud and system != "Linux"):
            what = "AI2-THOR's cloud rendering" if system == "Darwin" else "AI2-THOR"
            raise InputError(f"{what} has no player for {system}. Use Linux, or --env household")
        if find_spec("ai2thor") is None:
            raise MissingExtraError.of("AI2-THOR", "thor")
        display = self.display or os.environ.get("DISPLAY")
        if system == "Linux" and not (display or self.cloud):
            raise InputError(
                f"AI2-THOR needs an X display, and none is set. Name one in {PREFIX}DISPLAY, "
                f"or set {PREFIX}CLOUD=1 to render with Vulkan"
            )
        # With no display named, the library probes X servers and then fails, even where none is needed.
        shared = {
            "x_display": display or ":0",
            "width": self.size,
            "height": self.size,
            "gpu_device": self.gpu,
        }
        if self.player is None:
            return shared | {"platform": self._released_platform(system)}
        player = locate(self.player).absolute()
        if not (player.is_file() and os.access(player, os.X_OK)):
            raise InputError(f"{PREFIX}PLAYER: {player} is not an executable file")
        return shared | {"local_executable_path": shlex.quote(str(player))}

    def _released_platform(self, system: str) -> type:
        from ai2thor.build import COMMIT_ID, Build
        from ai2thor.platform import STR_PLATFORM_MAP

        name = "CloudRendering" if self.cloud else "Linux64" if system == "Linux" else "OSXIntel64"
        build = Build(name, COMMIT_ID, False, str(Path.home() / ".ai2thor" / "releases"))
        if not Path(build.metadata_path).is_file():
            raise InputError(
                f"AI2-THOR's player is not in {build.base_dir}, and crewplan never downloads it. "
                "Name a build in "
                f'{PREFIX}PLAYER, or fetch it once: python -c "from ai2thor import controller, platform; '
                f'controller.Controller(platform=platform.{name}, download_only=True)"'
            )
        chosen: type = STR_PLATFORM_MAP[name]
        return chosen
