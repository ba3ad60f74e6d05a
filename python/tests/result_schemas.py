"""Holds the package to schemas/results. conftest.py applies it to every test."""

import json
import sys
from functools import cache
from pathlib import Path

import jsonschema

FOLDER = Path(__file__).resolve().parents[2] / "schemas" / "results"


@cache
def load(name):
    """The published schema, changed to refuse a key that it does not list."""
    schema = json.loads((FOLDER / f"{name}.schema.json").read_bytes())
    for part in [schema, *schema["$defs"].values()]:
        if "properties" in part:
            part["additionalProperties"] = False
    return schema


def name_of(arguments):
    words = [word for word in arguments if not word.startswith("-")]
    two_words = "-".join(words[:2])
    names = {path.name.removesuffix(".schema.json") for path in FOLDER.iterdir()}
    return two_words if two_words in names else words[0]


class Checker:
    """Collects faults, since the package might catch one that is raised in its threads."""

    def __init__(self):
        self.faults = []

    def check(self, name, value):
        """Validates a result, and gives a copy that notes reads of unlisted keys."""
        schema = load(name)
        errors = jsonschema.Draft202012Validator(schema).iter_errors(value)
        if error := jsonschema.exceptions.best_match(errors):
            self.faults.append(f"{name}: {error.json_path}: {error.message:.300}")
        return self._watch(name, value, [schema])

    def _watch(self, name, value, schemas):
        forms = [form for schema in schemas for form in _forms(load(name), schema)]
        if isinstance(value, list):
            items = [form["items"] for form in forms if "items" in form]
            return [self._watch(name, item, items) for item in value]
        if not isinstance(value, dict):
            return value
        copy = {
            key: self._watch(name, item, [_under(form, key) for form in forms])
            for key, item in value.items()
        }
        listed = {key for form in forms for key in form.get("properties", {})}
        return _Watched(copy, listed, name, self.faults) if listed else copy


def _forms(root, schema):
    if "$ref" in schema:
        return [root["$defs"][schema["$ref"].rpartition("/")[2]]]
    if "anyOf" in schema:
        return [form for choice in schema["anyOf"] for form in _forms(root, choice)]
    return [schema]


def _under(form, key):
    return form.get("properties", {}).get(key) or form.get("additionalProperties") or {}


class _Watched(dict):
    """A misspelt key would otherwise pass unseen through .get(), as if it were absent."""

    def __init__(self, items, listed, name, faults):
        super().__init__(items)
        self._listed, self._name, self._faults = listed, name, faults

    def _read(self, key):
        reader = sys._getframe(2).f_globals["__name__"]
        if key not in self._listed and reader.partition(".")[0] == "overrule":
            self._faults.append(f"{self._name}: {reader} reads the unlisted {key!r}")
        return key

    def __getitem__(self, key):
        return super().__getitem__(self._read(key))

    def __contains__(self, key):
        return super().__contains__(self._read(key))

    def get(self, key, default=None):
        return super().get(self._read(key), default)

    def __reduce__(self):
        return dict, (dict(self),)
