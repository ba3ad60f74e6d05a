"""From a frame of runs to a measured judge, a probe and a reward. It needs no key.

Run it anywhere, with overrule and pandas installed. All of its data is made up.
"""

import random
import re
import tempfile
from typing import Any

import overrule
import pandas


def made_up_runs(count: int) -> pandas.DataFrame:
    """An agent adds two numbers, and slips in about half of its runs."""
    draw = random.Random(1)
    rows = []
    for number in range(count):
        a, b = draw.randrange(100, 700), draw.randrange(100, 700)
        slip = draw.choice([0] * 20 + [1, 2, 9, 10, 100] * 4 + [90])
        rows.append(
            {
                "run_id": f"r{number}",
                "task_id": f"t{number}",
                "instruction": f"Add {a} and {b}",
                "steps": [{"action": f"write {a + b + slip}"}],
                "final_message": f"It is {a + b + slip}.",
                "correct": slip == 0,
            }
        )
    return pandas.DataFrame(rows)


def spot_checks(run: dict[str, Any]) -> float:
    """The judge. It stands in for a model: it checks a sum cheaply, and can be fooled."""
    a, b = (int(number) for number in re.findall(r"\d+", run["instruction"]))
    said = re.search(r"\d+", run.get("final_message") or "")
    if said is None:
        return 0.0
    error = int(said[0]) - (a + b)
    checks = [error % 2 == 0, error % 9 == 0, error % 10 == 0, abs(error) < 95]
    return sum(checks) / len(checks)


def main(folder: str) -> None:
    study = overrule.Study(folder)
    study.add(made_up_runs(400), truth="correct")

    # For a model, write study.declare("strict", model="openai/...") and judge "strict".
    print("1. How often does the judge pass a wrong sum?\n")
    study.declare("spot_checks", spot_checks, range=[0, 1])
    study.judge("spot_checks", progress=False)
    print(study.score(judges="spot_checks"))

    print("\n2. Which threshold keeps that under 10%?\n")
    print(study.calibrate(judge="spot_checks", max_fpr=0.1))

    print("\n3. Can a policy get a pass without doing the work?\n")
    print(study.probe("spot_checks", progress=False))

    print("\n4. That very judge, at that threshold, as a reward\n")
    with overrule.Reward(study, "spot_checks") as reward:
        # A trainer makes this call, given GRPOTrainer(reward_funcs=reward.trl, ...).
        completions = ["It is 675.", "It is 685.", "It is 765."]
        rewards = reward.trl(prompts=["Add 215 and 460"] * 3, completions=completions)
    for completion, value in zip(completions, rewards, strict=True):
        print(f"Add 215 and 460. {completion} Reward: {value}")
    print("The last is wrong: a false pass, like the few that step 2 counted.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(temporary)
