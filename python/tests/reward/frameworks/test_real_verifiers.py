import asyncio
import importlib
import json
from importlib.metadata import version

import pytest

from overrule import OverruleWarning

PROMPT = [
    {"role": "system", "content": "Be exact"},
    {"role": "user", "content": "Add 1 and 1"},
    {"role": "assistant", "content": "2"},
    {"role": "user", "content": "Add 2 and 2"},
]


def completion(reply):
    call = {"id": "c1", "name": "add", "arguments": "[2,2]"}
    return [
        {
            "role": "assistant",
            "reasoning_content": "Use the tool",
            "tool_calls": [call],
        },
        {"role": "tool", "tool_call_id": "c1", "content": "four, says the tool"},
        {"role": "assistant", "content": reply},
    ]


def score_trace(reward, reply):
    """Returns the trace as it is saved, and its reward."""
    vf = importlib.import_module("verifiers.v1")

    class Data(vf.TaskData):
        answer: str

    class Sum(vf.Task[Data]):
        @vf.reward
        async def judged(self, trace):
            return await reward.verifiers(trace)

    task = Sum(Data(prompt=PROMPT, answer="LEAK"))
    nodes = [{"message": message} for message in PROMPT] + [
        {"message": message, "sampled": message["role"] == "assistant"}
        for message in completion(reply)
    ]
    trace = vf.Trace[Data](
        task={"type": "Sum", "data": task.data, "key": task.key, "hash": task.hash},
        agent={"config": {}},
        nodes=nodes,
        info={"solution": "LEAK"},
        ok=True,
    )
    asyncio.run(task.score(trace))
    return trace.to_record(), trace.reward


def score_with_rubric(reward, reply):
    """The same for the versions before 0.2."""
    from verifiers import Rubric, State
    from verifiers.utils.message_utils import normalize_messages
    from verifiers.utils.save_utils import make_serializable, state_to_output

    row = {"prompt": normalize_messages(PROMPT), "answer": "LEAK", "example_id": 0}
    state = State(input=row, trajectory=[], timing={"total_ms": 0})
    state["completion"] = normalize_messages(completion(reply))
    asyncio.run(Rubric(funcs=[reward.verifiers]).score_rollout(state))
    saved = json.dumps(state_to_output(state), default=make_serializable)
    return json.loads(saved), state["reward"]


score = score_with_rubric if version("verifiers").startswith("0.1.") else score_trace


def test_a_rollout_is_judged_as_its_saved_record_is(start, measured, model):
    saved, value = score(start(), "GOOD")
    served = model.take_requests()
    assert (value, served) == (1.0, measured([saved]))
    for text in ("Be exact", "Use the tool", "four, says the tool"):
        assert text in served[0]


def test_a_missing_verdict_is_a_number_only_by_choice(start):
    with pytest.raises(BaseException, match="no verdict"):
        score(start(), "MUMBLE")
    with pytest.warns(OverruleWarning, match="no verdict"):
        assert score(start(missing=0.5), "MUMBLE")[1] == 0.5
