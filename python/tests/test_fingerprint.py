"""When a function is the same judge, and when it is another."""

# ruff: noqa: S102 - exec stands in for a notebook's cell

import functools
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from overrule._functions import FunctionJudge

SOURCE = """
import functools, re, numpy
WEIGHTS = numpy.arange(5000)
WORDS, LIMIT, UNUSED = ["saved", {"a", "b"}], 3, 1
PATTERN = re.compile("x" * 300 + "a")
@functools.cache
def helper(text): return text.lower()
class Judge:
    scale = 2
    def __init__(self, bias): self.bias = bias
    def rate(self): return self.scale + self.bias
rater = Judge(5)
def make(weight):
    def judge(run, strict=True, *, depth=7):
        return [helper(w) for w in WORDS], LIMIT, PATTERN, rater.rate(), weight, judge, WEIGHTS
    return judge
judge = make(0.25)
"""


def fingerprint(source, version=None):
    scope = {"__name__": "__main__"}
    exec(source, scope)
    return FunctionJudge("j", scope["judge"], version).fingerprint()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"saved"', '"done"'), ('"b"', '"c"'), ("3, 1", "4, 1"), ('+ "a"', '+ "b"'),
        ("5000)", "5000); WEIGHTS[2500] = 0"), ("lower", "upper"), ("scale = 2", "scale = 3"), ("Judge(5)", "Judge(6)"),
        ("+ self.bias", "- self.bias"), ("True", "False"), ("=7", "=8"), ("0.25", "0.5"),
        ("LIMIT, PATTERN", "PATTERN, LIMIT"),
    ],
)  # fmt: skip
def test_the_identity_follows_what_the_function_uses(old, new):
    assert SOURCE.count(old) == 1
    assert fingerprint(SOURCE.replace(old, new)) != fingerprint(SOURCE)


def test_the_identity_is_the_same_in_another_process_and_layout():
    code = (
        "from overrule._functions import FunctionJudge\n# moved\n"
        f"{SOURCE.replace('3, 1', '3, 2')}\n"
        "print(FunctionJudge('j', judge, None).fingerprint())"
    )
    for seed in "12":
        env = {**os.environ, "PYTHONHASHSEED": seed}
        printed = subprocess.check_output(
            [sys.executable, "-c", code], env=env, text=True
        )
        assert printed.strip() == fingerprint(SOURCE)


def test_a_version_stands_in_for_lists_and_not_for_code():
    assert fingerprint(SOURCE, "1") == fingerprint(SOURCE.replace("saved", "x"), "1")
    assert fingerprint(SOURCE, "1") != fingerprint(SOURCE.replace("lower", "x"), "1")


def test_a_partial_is_told_by_its_arguments():
    one, two = (functools.partial(time.strftime, form) for form in ("%d", "%m"))
    prints = [FunctionJudge("j", f, None).fingerprint() for f in (one, two)]
    assert prints[0] != prints[1]


IMPORTS = "import collections, dataclasses, enum, fractions, functools, operator, string, types, typing, numpy, pandas\n"

# Each makes an `x` that differs with the number in place of @.
HOLDERS = [
    "x = string.Template('Be strict: @ $run')",
    "x = {('tool', @): True}",
    "x = dict(sorted({'a': 1, 'b': 2}.items(), reverse=@ == 1))",
    "x = types.MappingProxyType({'limit': @})",
    "x = collections.ChainMap({'limit': @})",
    "x = collections.defaultdict(lambda: @)",
    "x = fractions.Fraction(@, 3)",
    "x = operator.itemgetter(@)",
    "x = numpy.array(['a', '@'], dtype=object)",
    "x = pandas.DataFrame({'example': ['a', '@'], 'n': 1})",
    "x = pandas.DataFrame({'chat': [[{'content': '@'}], object()]})",
    "x = pandas.Series([0.5, 0.7], index=['a', '@'])",
    "def x(): pass\nx.limit = @",
    "class R(dict):\n def rate(self): return @\nx = R()",
    "class R(str):\n def rate(self): return @\nx = R('a')",
    "class R(typing.NamedTuple):\n n: int\n def rate(self): return @\nx = R(1)",
    "class R(enum.Enum):\n A = object()\n def rate(self): return @\nx = R.A",
    "class R:\n @functools.cached_property\n def rate(self): return @\nx = R()",
    "class R:\n def f(self, n): pass\n rate = functools.partialmethod(f, @)\nx = R()",
    "class R:\n __slots__ = ('n',)\nclass S(R):\n __slots__ = ()\nx = S(); x.n = @",
    "class x:\n 'Pass only @ of them.'",
    "class x(typing.TypedDict):\n verdict: typing.Annotated[bool, 'at @']",
    "@functools.singledispatch\ndef x(v): pass\nx.register(int, lambda v: @)",
    "@dataclasses.dataclass(eq=False)\nclass R:\n n: int\n f: object = lambda: 0\nx = {R(n) for n in range(@, 9)}",
    "x = {(frozenset('abc'), c) for c in 'defg@'}",
]


def reading(holder, number):
    code = re.sub("@(?![a-z])", str(number), holder)
    return f"{IMPORTS}{code}\ndef judge(run): return x\n"


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_change_is_seen_wherever_it_is_held(holder):
    assert fingerprint(reading(holder, 1)) != fingerprint(reading(holder, 2))


def test_no_holder_differs_in_another_process():
    sources = [reading(holder, 1) for holder in HOLDERS]
    code = (
        "from overrule._functions import FunctionJudge\n"
        f"for source in {sources!r}:\n"
        "    exec(source, scope := {'__name__': '__main__'})\n"
        "    print(FunctionJudge('j', scope['judge'], None).fingerprint())"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == list(map(fingerprint, sources))


@pytest.mark.parametrize(
    "source",
    [
        "import mine.rules\ndef judge(run): return mine.rules.check(run)",
        "from mine import rules\ndef judge(run, using=rules): return using.check(run)",
    ],
)
def test_the_users_own_modules_are_followed(source, monkeypatch):
    Path("mine").mkdir()
    Path("mine/rules.py").write_text("LIMIT = UNUSED = 1\ndef check(run): return LIMIT")
    monkeypatch.syspath_prepend(Path.cwd())
    before = fingerprint(source)
    try:
        sys.modules["mine.rules"].UNUSED = 2
        assert fingerprint(source) == before
        sys.modules["mine.rules"].LIMIT = 2
        assert fingerprint(source) != before
    finally:
        del sys.modules["mine"], sys.modules["mine.rules"]


def test_a_package_installed_beside_the_users_modules_is_not_followed(monkeypatch):
    Path("theirs-1.dist-info").mkdir()
    Path("theirs-1.dist-info/RECORD").write_text("theirs.py,sha256=0,1\n")
    for name in ("theirs", "ours"):
        Path(f"{name}.py").write_text("STATE = 1\ndef check(): return STATE")
    monkeypatch.syspath_prepend(Path.cwd())
    source = "import theirs, ours\ndef judge(run): return theirs.check(), ours.check()"
    before = fingerprint(source)
    sys.modules["theirs"].STATE = 2
    assert fingerprint(source) == before
    sys.modules["ours"].STATE = 2
    assert fingerprint(source) != before


def test_a_variable_that_the_user_sets_while_it_serves_is_not_its_own_doing():
    source = """
LIMIT, calls = 1, 0
def make(count=0):
    def judge(run):
        global calls
        nonlocal count
        calls, count = calls + 1, count + 1
        return LIMIT
    return judge
"""
    exec(source, notebook := {"__name__": "__main__"})
    judge = FunctionJudge("j", notebook["make"](), None)
    before = judge.fingerprint()
    with judge.judging():
        judge.function({})
    assert judge.fingerprint() == before
    with judge.judging():
        notebook["LIMIT"] = 2
    assert judge.fingerprint() != before


def test_neither_line_breaks_nor_the_place_of_an_import_count():
    tight = "def judge(run):\n try: return re.search('a', run)\n except TypeError: pass"
    loose = tight.replace("try: ", "try:\n  ").replace(": pass", ":\n  pass")
    notebook = {"__name__": "__main__"}
    exec("import re", notebook)
    exec(tight, notebook)
    in_cells = FunctionJudge("j", notebook["judge"], None).fingerprint()
    assert in_cells == fingerprint("import re\n" + loose)
