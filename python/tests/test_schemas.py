import json

import jsonschema
import pytest
from result_schemas import FOLDER, Checker

import overrule

DOCTOR = {
    "schema": 1,
    "warnings": [],
    "checks": [{"name": "config", "ok": True, "message": ""}],
}


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.name)
def test_a_published_schema_is_valid(path):
    jsonschema.Draft202012Validator.check_schema(json.loads(path.read_bytes()))


def test_an_unlisted_key_in_a_result_is_a_fault():
    checker = Checker()
    checker.check("doctor", DOCTOR)
    assert checker.faults == []
    checker.check("doctor", DOCTOR | {"later": 1})
    assert "'later'" in checker.faults[0]


def test_reading_an_unlisted_key_is_a_fault():
    checker = Checker()
    scope = {"__name__": "overrule._any", "data": checker.check("doctor", DOCTOR)}
    assert eval("data['checks'][0].get('ok')", scope) is True
    assert checker.faults == []
    eval("data['checks'][0].get('okay')", scope)
    assert checker.faults == ["doctor: overrule._any reads the unlisted 'okay'"]


@pytest.mark.filterwarnings("ignore:missing verdicts")
def test_the_results_of_every_test_are_checked(repository, schemas):
    result = overrule.score(repository / "examples" / "verdicts.jsonl")
    eval("data.get('judge')", {"__name__": "overrule", "data": result.data})
    assert schemas.faults.pop() == "score: overrule reads the unlisted 'judge'"
