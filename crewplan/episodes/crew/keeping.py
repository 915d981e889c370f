"""Keep a talk as an ordinary run, with an episode for each order and the crew as it stands."""

from contextlib import ExitStack
from pathlib import Path

from crewplan.core.errors import InputError
from crewplan.core.records import EpisodeRecord
from crewplan.episodes.crew.crew import Crew
from crewplan.episodes.fingerprint import stable_settings
from crewplan.episodes.run_folder import RESULTS_FILE, RunInfo
from crewplan.episodes.run_writer import RunWriter

CREW_FILE = "crew.json"


class TalkFolder:
    def __init__(self, folder: Path, crew: Crew) -> None:
        results = folder / RESULTS_FILE
        if (folder / CREW_FILE).exists() or (results.is_file() and results.stat().st_size):
            raise InputError(
                f"{folder} already holds results, which are never overwritten. Choose another folder. "
                "To go on with a talk, name it with --resume"
            )
        settings = stable_settings(crew.settings)
        settings |= settings.pop("conditions") | {"scene": crew.settings.case.scene}
        del settings["case"]
        model = crew.model.model_dump(mode="json") if crew.model else None
        self._crew, self._info = crew, RunInfo(suite="chat", settings=settings, model=model)
        self._open = ExitStack()
        self._writer = self._open.enter_context(RunWriter(folder, self._info))
        self.orders = 0

    def add(self, record: EpisodeRecord) -> None:
        self.save_crew()
        self._writer.add(record.result, record.model_dump_json())
        self.orders += 1
        self._writer.describe(self._info.model_copy(update={"planned": self.orders}))

    def save_crew(self) -> None:
        self._crew.save(self._writer.folder / CREW_FILE)

    def close(self) -> None:
        self._open.close()
