"""A study from Python: adding runs, declaring judges, labelling and exporting."""

import base64
import io
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import overrule

pytestmark = pytest.mark.filterwarnings("ignore::overrule.OverruleWarning")


@pytest.fixture
def study():
    return overrule.Study("new/study")


def logs(count=4):
    """The even runs succeeded, and all claim to have."""
    return pd.DataFrame(
        {
            "uid": np.arange(count, dtype=float),
            "prompt": [f"Do job {n}" for n in range(count)],
            "completion": "Done.",
            "ok": np.arange(count) % 2 == 0,
            "claimed": True,
        }
    )


MAPPED = {"run": "uid", "messages": ["prompt", "completion"], "truth": "ok"}


def pixels(run):
    """The top left pixel of each of an exported run's screenshots."""
    found = []
    for step in run["steps"]:
        shots = step.get("screenshots") or step.get("screenshot") or []
        for url in [shots] if isinstance(shots, str) else shots:
            data = base64.b64decode(url.partition(",")[2])
            found.append(Image.open(io.BytesIO(data)).convert("RGB").getpixel((0, 0)))
    return found


RED, BLUE = (255, 0, 0), (0, 0, 255)


def picture(colour):
    return Image.new("RGB", (8, 8), colour)


def test_runs_are_added_once_and_are_there_when_it_is_opened_again(study):
    assert study.add(logs(), dry_run=True, **MAPPED).data["runs"] == 4
    assert study.add(logs(), **MAPPED).data["added"] == 4
    assert study.add(datasets.Dataset.from_pandas(logs()), **MAPPED).data["added"] == 0
    runs = overrule.Study(study.path).export_runs()
    assert [(r["run_id"], r["instruction"], r["gt_success"]) for r in runs[:2]] == [
        ("0", "Do job 0", True),
        ("1", "Do job 1", False),
    ]


def test_labels_may_come_in_a_second_frame_or_later(study):
    runs, labels = logs().drop(columns="ok"), logs()[["uid", "ok"]]
    study.add(runs, labels=labels[:2], **MAPPED)
    study.add(labels[2:3], run="uid", truth="ok")
    labelled = [run.get("gt_success") for run in study.export_runs()]
    assert labelled == [True, False, True, None]


def test_verdicts_beside_runs_are_added_as_a_table(study):
    frame = logs().assign(old_verdict=[True, True, None, False])
    study.add(frame, **MAPPED)
    study.add(frame, from_="table", run="uid", truth="ok")
    assert study.score().to_pandas().loc[0, ["tp", "fp", "tn"]].tolist() == [1, 1, 1]


def test_gaps_in_a_frame_of_runs_are_gaps(study):
    study.add(
        pd.DataFrame(
            [
                {"run_id": 1, "instruction": "a", "steps": np.array([{"action": "x"}])},
                {
                    "run_id": 2,
                    "task_id": 7,
                    "gt_success": True,
                    "messages": [
                        {"role": "user", "content": "b"},
                        {"role": "assistant", "content": "ok", "tool_calls": None},
                    ],
                    "final_message": "fine",
                },
            ]
        )
    )
    first, second = study.export_runs()
    assert "nan" not in json.dumps([first, second]).lower()
    assert (first.get("gt_success"), second["task_id"]) == (None, "7")


def test_a_datasets_messages_of_mixed_shapes_are_those_of_the_file(study):
    chat = [
        {"role": "user", "content": "Which?"},
        {"role": "assistant", "content": [{"type": "text", "text": "This."}]},
    ]
    kinds = (
        datasets.Json(),
        {"role": datasets.Value("string"), "content": datasets.Json()},
    )
    for n, kind in enumerate(kinds):
        features = datasets.Features(messages=datasets.List(kind))
        data = datasets.Dataset.from_list([{"messages": chat}], features=features)
        study.add(data, batch=str(n))
    said = [(run["instruction"], run["final_message"]) for run in study.export_runs()]
    assert said == [("Which?", "This.")] * 2


def test_screenshots_and_files_are_taken_in(study):
    picture(BLUE).save("shot.png")
    Path("out").mkdir()
    Path("out/a.txt").write_text("left behind")
    steps = [
        {"action": "look", "screenshot": shot}
        for shot in (picture(RED), "shot.png", Path("shot.png").resolve())
    ]
    study.add([{"run_id": "r", "instruction": "Look", "steps": steps, "files": "out"}])
    (run,) = study.export_runs()
    assert pixels(run) == [RED, BLUE, BLUE]
    assert [file["path"] for file in run["files"]] == ["a.txt"]


def test_a_datasets_images_fill_the_places_in_its_messages(study):
    def message(role, *parts):
        return {"role": role, "content": list(parts)}

    place, words = {"type": "image"}, {"type": "text", "text": "Which?"}
    chat = [message("user", place, place, words), message("assistant", words)]
    row = {"run_id": "r", "messages": chat, "images": [picture(RED), picture(BLUE)]}
    study.add(datasets.Dataset.from_list([row]))
    assert pixels(study.export_runs()[0]) == [RED, BLUE]


def test_a_column_of_images_is_shown_only_when_it_is_named(study):
    frame = logs(1).assign(photo=[picture(RED)])
    with pytest.warns(overrule.OverruleWarning, match="images='photo'"):
        study.add(frame, batch="without", **MAPPED)
    study.add(frame, batch="with", images="photo", **MAPPED)
    plain = frame.rename(columns={"uid": "run_id", "prompt": "instruction"})
    study.add(plain, batch="plain", images="photo", final_message="completion")
    assert [pixels(run) for run in study.export_runs()] == [[], [RED], [RED]]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ({"steps": [{"screenshot": "absent.png"}]}, "row 1: the image absent.png"),
        ({"steps": [object()]}, "row 1: column steps: a value of type object"),
        ({"steps": [], "files": Path()}, "may show a judge the labels"),
        ({"steps": [], "Task ID": np.float32(2**24)}, "too large to be exact"),
        ({"steps": [], "gt_success": 3}, "the list, line 2"),
    ],
)
def test_a_bad_run_changes_nothing(study, run, message):
    good = {"run_id": "good", "instruction": "a", "steps": []}
    with pytest.raises(overrule.InputError, match=message):
        study.add([good, {"run_id": "bad", "instruction": "a", **run}])
    assert study.add([good]).data["added"] == 1


@pytest.fixture
def model():
    """A server, and the requests that it got. Only its own prompt makes it fail a run."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(
                json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            )
            asked, reply = json.dumps(requests[-1]), "VERDICT: SUCCESS; REASON: fine"
            if requests[-1]["model"] == "writer":
                reply = "<prompt>Look out for odd jobs.</prompt>"
            elif "odd jobs" in asked and re.search(r"job \d*[13579]\b", asked):
                reply = "VERDICT: FAIL"
            message = {"role": "assistant", "content": reply}
            body = {"choices": [{"message": message, "finish_reason": "stop"}]}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
        server.shutdown()


def test_a_model_is_declared_and_each_verdict_is_paid_for_once(study, model):
    url, requests = model
    study.add(logs(), **MAPPED)
    study.declare("m", model="openai/small", base_url=url, extra_body={"top_p": 1e-05})
    result = study.judge("m")
    assert repr(result) and result._repr_html_() and len(result.to_pandas()) == 1
    study.judge()
    assert [request["top_p"] for request in requests] == [1e-05] * 4
    assert study.score().data["judges"][0]["all"]["fp"] == 2
    assert "# To use an example" in (study.path / "overrule.yaml").read_text()

    verdicts = study.export_verdicts("kept.jsonl", with_replies=True)
    assert {row["reason"] for row in verdicts} == {"fine"}
    for data in (verdicts, pd.DataFrame(verdicts), "kept.jsonl"):
        assert overrule.score(data).data["judges"] == study.score().data["judges"]
    assert len(study.export_runs(passed_by="m")) == 2


def test_a_model_is_declared_by_judging_with_it(study, model):
    url, requests = model
    study.add(logs(), **MAPPED)
    for _ in range(2):
        result = study.judge(model="openai/small", base_url=url, price=(2, 0.5))
        assert [judge["name"] for judge in result.data["judges"]] == ["openai-small"]
    assert len(requests) == 4
    assert "{input: 2, output: 0.5}" in (study.path / "overrule.yaml").read_text()
    with pytest.raises(overrule.InputError, match="another model"):
        study.judge("openai-small", model="openai/large", base_url=url)


def test_a_prompt_is_improved_and_applied(study, model):
    url, requests = model
    study.add(logs(300), task="uid", **MAPPED)
    for name in ("m", "writer"):
        study.declare(name, model=f"openai/{name}", base_url=url)
    study.improve("m", writer="writer", dry_run=True)
    assert requests == []
    result = study.improve("m", writer="writer", rounds=1, apply=True)
    assert result.data["outcome"] == "better"
    assert study.score(judges="m").data["judges"][0]["all"]["fp"] == 0


def test_a_bad_declaration_leaves_the_file_as_it_was(study):
    before = (study.path / "overrule.yaml").read_bytes()
    with pytest.raises(overrule.InputError, match='unknown key "modle"'):
        study.declare("m", modle="openai/small")
    with pytest.raises(overrule.InputError, match="write model="):
        study.declare("m", "openai/small")
    assert (study.path / "overrule.yaml").read_bytes() == before


def test_a_sheet_is_labelled_as_a_frame(study):
    study.add(logs(8).drop(columns="ok"), run="uid", messages=["prompt", "completion"])
    sheet = pd.DataFrame(study.label_sheet(5, path="sheet.csv"))
    assert list(pd.read_csv("sheet.csv")) == list(sheet)
    sheet["label"] = [True, True, False, None, None]
    study.add_labels(sheet, labeller="script", by_model=True)
    labels = {run["run_id"]: run.get("gt_success") for run in study.export_runs()}
    assert [labels[run] for run in sheet["run_id"]] == [True, True, False, None, None]


def test_history_keeps_a_note_that_looks_like_a_flag(study):
    study.add(logs(), batch="monday", **MAPPED)
    study.add_history(note="--help")
    assert [row["note"] for row in study.history().data["rows"]] == ["--help"]


def test_a_sample_is_planned_judged_and_scored(study):
    study.add(logs(40), task="uid", **MAPPED)
    drawn = study.sample(10, name="pilot", by="gt_success").to_pandas()
    assert drawn["inclusion_probability"].tolist() == [0.25] * 10
    assert "It takes 59 failed runs" in repr(study.sample(max_fpr=0.05))
    study.declare("easy", lambda run: True)
    study.plan(set="pilot", max_fpr=0.05)
    study.judge(set="pilot")
    with pytest.raises(overrule.UnsoundError, match="FPR") as caught:
        study.score(planned=True)
    assert caught.value.result.data["judges"][0]["all"]["fp"] == 5


def test_paid_verdicts_are_removed_only_with_a_yes(study):
    study.add(logs(2), batch="kept", **MAPPED)
    study.add(logs(), batch="wrong", **MAPPED)
    study.declare("easy", lambda run: True)
    study.judge()
    with pytest.raises(overrule.InputError, match="--yes"):
        study.remove(batch="wrong")
    study.remove(batch="wrong", yes=True, dry_run=True)
    assert len(study.export_runs()) == 6
    study.remove(batch="wrong", yes=True)
    assert [run["batch"] for run in study.export_runs()] == ["kept"] * 2
