import uuid

import pytest

from sim.learning import bot_cache


@pytest.fixture
def empty_bot_cache(tmp_path, monkeypatch):
    """Call it to forget every trained bot. The compiled code stays cached."""

    def empty():
        folder = tmp_path / uuid.uuid4().hex
        monkeypatch.setattr(bot_cache, "_path", lambda key, kind: folder / f"{key}.{kind}")
        return folder

    return empty
