import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image


@pytest.fixture
def load(serve, monkeypatch):
    def load(path):
        monkeypatch.setenv("OVERRULE_REWARD_URL", serve()[0])
        return runpy.run_path(str(path))["overrule_reward"]

    return load


def test_a_copy_of_the_first_releases_example_still_works(load):
    function = load(Path(__file__).with_name("released_example.py"))
    assert function(["a"] * 3, ["GOOD", "bad", "MUMBLE"]) == [1.0, 0.0, None]
    assert function(["a"], ["bad"], gt_success=[True]) == [1.0]


def test_the_example_sends_images_and_large_batches_and_stops(load, repository, model):
    function = load(repository / "examples" / "reward.py")
    parts = [{"type": "image", "image": Image.new("RGB", (9, 9))}, {"text": "Colour?"}]
    assert function([[{"role": "user", "content": parts}]], ["GOOD"]) == [1.0]
    assert "data:image/" in model.requests[0]
    assert function(["a"] * 12, ["x " * 1_500_000] * 12) == [0.0] * 12
    model.refusal = 401, {"error": {"message": "bad key"}}
    with pytest.raises(RuntimeError, match="bad key"):
        function(["a"], ["GOOD"])


def test_from_a_frame_to_a_reward(repository):
    command = [sys.executable, repository / "examples" / "frame_to_reward.py"]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True)
    for line in ("675. Reward: 1.0", "685. Reward: 0.0", "765. Reward: 1.0"):
        assert line in printed.stdout


@pytest.mark.filterwarnings("ignore::overrule.OverruleWarning")
def test_the_guide_hands_trl_a_reward(repository, model, monkeypatch):
    """The trainer is a stand-in. frameworks/test_real_trl.py has the real one."""
    rewards = []

    def trainer(model, reward_funcs, train_dataset):
        return SimpleNamespace(
            train=lambda: rewards.extend(reward_funcs(**train_dataset))
        )

    monkeypatch.setitem(sys.modules, "trl", SimpleNamespace(GRPOTrainer=trainer))
    Path("overrule.yaml").write_text(
        f'judges: {{strict: {{model: openai/m, base_url: "{model.url}/v1"}}}}'
    )
    guide = (repository / "docs" / "guides" / "reward.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    rollouts = {"prompts": ["a"] * 3, "completions": ["GOOD", "bad", "MUMBLE"]}
    exec(code, {"model": None, "dataset": rollouts})  # noqa: S102
    assert rewards == [1.0, 0.0, 0.0]
