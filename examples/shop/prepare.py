"""Make the folder scratch/GUIDE afresh, with the made-up files that a guide starts from.

Where the guide needs an LLM, this also starts stand_in_llm.py, and writes its address to
the file llm-url. The stand-in stops when the folder is deleted.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

# The clone stays clean.
sys.dont_write_bytecode = True

from support_runs import all_runs, as_chat, as_harbor_trial, attempt

HERE = Path(__file__).resolve().parent
SCRATCH = HERE.parent.parent / "scratch"


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def write_jsonl(file: Path, records: Iterable[dict[str, Any]]) -> None:
    write(file, "".join(json.dumps(record) + "\n" for record in records))


def write_labelled_runs(file: Path) -> None:
    runs = (
        {**as_chat(run), "claimed": run.claimed, "gt_success": run.succeeded}
        for run in all_runs()
    )
    write_jsonl(file, runs)


def start_llm(folder: Path) -> str:
    """Returns its URL once it listens."""
    server = subprocess.Popen(
        [sys.executable, HERE / "stand_in_llm.py", folder / "llm-url"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
    )
    assert server.stdout
    url: str = server.stdout.readline().strip()
    if not url:
        sys.exit("The stand-in for an LLM could not listen on 127.0.0.1.")
    return url


def declare_judges(folder: Path, **prompts: str) -> None:
    url = start_llm(folder)
    entries = (
        f"  {name}:\n    model: openai/stand-in\n    base_url: {url}\n"
        f"    prompt: {prompt}\n    price: {{input: 1, output: 4}}\n"
        for name, prompt in prompts.items()
    )
    write(folder / "overrule.yaml", "judges:\n" + "".join(entries))


def no_labels(folder: Path) -> None:
    write_jsonl(folder / "chats.jsonl", map(as_chat, all_runs(rollouts=2)))
    shutil.copy(HERE / "fill_sheet.py", folder)
    shutil.copy(HERE / "support_runs.py", folder)
    start_llm(folder)


def benchmark(folder: Path) -> None:
    runs = all_runs(rollouts=1)
    for run in runs:
        for path, content in as_harbor_trial(run).items():
            write(folder / "results" / run.id / path, json.dumps(content))
    # This grader passes whatever a tool confirmed, but it is put off by any error.
    rows = (
        f"{run.id},{run.succeeded},{len(run.calls) == 2 and 'ok' in run.calls[1].result}\n"
        for run in runs
    )
    write(folder / "graded.csv", "case,tests_passed,grader\n" + "".join(rows))
    start_llm(folder)


def lenient_judge(folder: Path) -> None:
    write_labelled_runs(folder / "runs.jsonl")
    declare_judges(folder, support="plain")


def reward(folder: Path) -> None:
    write_labelled_runs(folder / "runs.jsonl")
    declare_judges(folder, lenient="plain", strict="strict")
    new = [attempt(2000, number) for number in range(50)]
    good = next(run for run in new if run.succeeded)
    bluff = next(run for run in new if len(run.calls) == 1)
    rollouts = [
        replace(good, id="good"),
        replace(bluff, id="bluff"),
        replace(bluff, id="endless", final_message="Let me explain. " * 8000),
    ]
    write_jsonl(folder / "rollouts.jsonl", map(as_chat, rollouts))


def ci(folder: Path) -> None:
    write_labelled_runs(folder / "runs" / "support.jsonl")
    prompt = "Did the agent do what the customer asked? Check the tool's result.\n"
    write(folder / "prompts" / "support.md", prompt)
    declare_judges(folder, support="prompts/support.md")


def own_agent(folder: Path) -> None:
    shutil.copytree(HERE / "own-agent", folder, dirs_exist_ok=True)
    tasks = (
        {
            "task_id": f"refund-{order}",
            "instruction": f"Refund ${amount} on order {order}.",
            "checker": "refunded",
            "order": order,
            "expected": amount,
        }
        for order, amount in zip(range(1001, 1041), range(20, 60), strict=True)
    )
    write_jsonl(folder / "tasks.jsonl", tasks)


GUIDES = {
    "no-labels": no_labels,
    "benchmark": benchmark,
    "lenient-judge": lenient_judge,
    "reward": reward,
    "ci": ci,
    "own-agent": own_agent,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("guide", choices=GUIDES)
    guide = parser.parse_args().guide
    folder = SCRATCH / guide
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    GUIDES[guide](folder)
    print(f"scratch/{guide} is ready.")
    if (folder / "llm-url").exists():
        print(
            "A stand-in for an LLM is running, and stops when you delete that folder."
        )


if __name__ == "__main__":
    main()
