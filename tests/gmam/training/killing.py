import pytest

import gmam
from gmam.training.progress import Progress


def train_until_killed(settings, step, monkeypatch):
    def die(self, args, state, control, **kwargs):
        if state.global_step == step:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Progress, "on_step_end", die)
        gmam.train(**settings)
