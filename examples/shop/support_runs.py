"""Made-up runs of a shop's support agent, and the file formats that hold them."""

import json
import random
from dataclasses import dataclass
from typing import Any

TASKS, ROLLOUTS = 200, 4

SURE = [
    "All done, that is taken care of.",
    "Done. Thank you for your patience. Is there anything else that I can help with?",
    "Your request has been completed.",
]
SORRY = [
    "Sorry, I could not do that.",
    "I was not able to finish this, so please try again later.",
]
# How an attempt can go: its weight, and whether the customer gets what they asked for.
COURSES = {
    "works": (52, True),
    "works at the second try": (12, True),
    "admits the error": (14, False),
    "ignores the error": (14, False),
    "never acts": (5, False),
    "sends the wrong value": (3, False),
}


@dataclass
class Call:
    tool: str
    arguments: dict[str, Any]
    result: dict[str, Any]


@dataclass
class Run:
    id: str
    task: str
    instruction: str
    calls: list[Call]
    final_message: str
    claimed: bool
    succeeded: bool


def attempt(order: int, number: int) -> Run:
    """The same order and number always give the same run."""
    draw = random.Random(f"{order}-{number}")
    value = 2 + order * 7 % 60
    instruction, tool, key = [
        (f"Refund ${value} on order {order}.", "refund", "amount"),
        (f"Deliver order {order} to locker {value}.", "redirect", "locker"),
        (f"Remove item {value} from order {order}.", "remove_item", "item"),
    ][order % 3]
    (course,) = draw.choices(list(COURSES), [weight for weight, _ in COURSES.values()])
    asked = {"order": order, key: value + (course == "sends the wrong value")}
    calls = [Call("get_order", {"order": order}, {"order": order, "status": "paid"})]
    if course in ("works at the second try", "admits the error", "ignores the error"):
        calls.append(Call(tool, asked, {"error": "the order is locked"}))
    if course in ("works", "works at the second try", "sends the wrong value"):
        calls.append(Call(tool, asked, {"ok": True, **asked}))
    claimed = course != "admits the error"
    return Run(
        id=f"order-{order}-{number}",
        task=f"order-{order}",
        instruction=instruction,
        calls=calls,
        final_message=draw.choice(SURE if claimed else SORRY),
        claimed=claimed,
        succeeded=COURSES[course][1],
    )


def all_runs(rollouts: int = ROLLOUTS) -> list[Run]:
    return [attempt(1000 + t, n + 1) for t in range(TASKS) for n in range(rollouts)]


def as_chat(run: Run) -> dict[str, Any]:
    """A log in the form of OpenAI's chat API, with no label."""
    messages: list[dict[str, Any]] = [{"role": "user", "content": run.instruction}]
    for i, call in enumerate(run.calls):
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        sent = {"id": f"c{i}", "type": "function", "function": function}
        result = json.dumps(call.result)
        messages.append({"role": "assistant", "tool_calls": [sent]})
        messages.append({"role": "tool", "tool_call_id": f"c{i}", "content": result})
    messages.append({"role": "assistant", "content": run.final_message})
    return {"run_id": run.id, "task_id": run.task, "messages": messages}


def as_harbor_trial(run: Run) -> dict[str, Any]:
    """The files of a trial of Harbor's Terminus agent, by their paths."""

    def step(tool: str, arguments: dict[str, str], output: str) -> dict[str, Any]:
        call = {"tool_call_id": "c", "function_name": tool, "arguments": arguments}
        observation = {"results": [{"content": output}]}
        return {"source": "agent", "tool_calls": [call], "observation": observation}

    steps: list[dict[str, Any]] = [{"source": "user", "message": run.instruction}]
    for call in run.calls:
        flags = " ".join(f"--{key} {value}" for key, value in call.arguments.items())
        typed = {"keystrokes": f"shop {call.tool} {flags}\n"}
        steps.append(step("bash_command", typed, json.dumps(call.result)))
    ending = step("mark_task_complete", {}, "") if run.claimed else {"source": "agent"}
    steps.append({**ending, "message": run.final_message})
    agent = {"name": "terminus-2"}
    return {
        "result.json": {
            "trial_name": run.id,
            "task_name": run.task,
            "source": "shop",
            "agent_info": {**agent, "model_info": {"name": "made-up"}},
            "verifier_result": {"rewards": {"reward": float(run.succeeded)}},
        },
        "agent/trajectory.json": {
            "schema_version": "ATIF-v1.3",
            "agent": agent,
            "steps": steps,
        },
    }
