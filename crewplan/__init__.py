"""Robot teams that carry out long tasks from one sentence. Each name is imported when first used."""

import lazy_loader

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
# `import *` must work without the `rl` extra.
__all__ = [name for name in _names if name != "TeamEnv"]
