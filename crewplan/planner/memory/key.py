"""The user's secret key, which vouches for stored rows. It is made on first use."""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from crewplan.core.errors import InputError

_BYTES = 32


def key_path() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "crewplan", "key")


class Key:
    def __init__(self) -> None:
        self.path = key_path()
        try:
            if not self.path.exists():
                self._create()
            self._secret = self.path.read_bytes()
        except OSError as error:
            raise InputError(
                f"cannot keep a key at {self.path}: {error.strerror}. Set XDG_STATE_HOME to a folder of yours"
            ) from None
        if len(self._secret) != _BYTES:
            raise InputError(f"the key {self.path} is damaged. Restore it, or delete it to get a new one")

    def sign(self, *parts: bytes) -> bytes:
        message = b"".join(len(part).to_bytes(8) + part for part in parts)
        return hmac.digest(self._secret, message, "sha256")

    def _create(self) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only its owner can read the draft. Of two runs that race, one links it and both read the same key.
        with NamedTemporaryFile(dir=self.path.parent, buffering=0) as draft, suppress(FileExistsError):
            draft.write(secrets.token_bytes(_BYTES))
            self.path.hardlink_to(draft.name)
