"""The examples of docs/reference/python.md, in order, as one notebook would run them."""

import re
import subprocess
import sys


def test_the_examples_run_and_print_what_the_page_says(repository):
    page = (repository / "docs" / "reference" / "python.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    printed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    outputs = re.findall(r"```text\n(.*?)```", page, re.DOTALL)
    assert outputs
    for output in outputs:
        assert " ".join(output.split()) in " ".join(printed.split())
