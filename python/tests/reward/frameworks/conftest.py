"""Each test here runs where its trainer is installed. CI has only verifiers."""

from importlib.util import find_spec

collect_ignore = [
    f"test_real_{name}.py"
    for name in ("trl", "verl", "verifiers")
    if find_spec(name) is None
]
