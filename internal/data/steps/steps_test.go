package steps

import (
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/data/run"
)

func TestWhichLinesTellOfAFailure(t *testing.T) {
	for want, lines := range map[Failure][]string{
		FailingTest: {
			"FAILED tests/test_a.py::test_b - assert 1 == 2", "tests/test_a.py::test_b FAILED   [ 50%]",
			"ERROR tests/test_a.py::test_b", "===== 2 failed, 8 passed in 0.31s =====", "1 failed, 3 passed in 0.1s",
			"FAIL: test_b (app.tests.A)", "ERROR: test_b (app.tests.A)", "test_b (app.tests.A) ... FAIL", "FAILED (failures=1)",
			"--- FAIL: TestB (0.00s)", "test a::b ... FAILED", "Tests:       1 failed, 4 passed, 5 total", "not ok 3 - adds",
			"  2 failing", "..E..f..     [FAIL]", "  ✗ FAILED: got 2", "Test FAILED: got 2",
			"=== tests finished: 7 passed, 1 failed, in 0.2 seconds ===",
		},
		Error: {
			"Traceback (most recent call last):", "KeyError: 'a'", "app.errors.ConfigError: none", "E   AssertionError",
			"Error: no such order", "error[E0382]: use of moved value", "main.c:3:5: error: expected ';'", "fatal: not a git repository",
			"bash: tox: command not found", "cat: a.txt: No such file or directory", "make: *** [all] Error 1",
			"(Command exited with code 2)", "Exit code 127", "panic: nil map", `  "error": "timed out",`,
		},
		NoFailure: {
			"===== 10 passed in 0.31s =====", "test result: ok. 4 passed; 0 failed; 0 ignored", "== 3 passed, 1 xfailed in 1s ==",
			"    raise ValueError('no')", "    except KeyError:", "class ConfigError(Exception):", "  12\tValueError: in a listing",
			"tests/test_a.py::test_failed_login PASSED", "test_error (app.tests.A) ... ok", "Exit code 0", `  "error": null,`,
			"        ValueError", "FAILED = 3", `print("Test FAILED")`, "    error: str", "    ImportError,", "FAIL_TO_PASS",
		},
	} {
		for _, line := range lines {
			if got := FailureOfLine(line + "\n"); got != want {
				t.Errorf("%q is marked %q, want %q", line, got, want)
			}
		}
	}
}

func TestOnlyTheLastOutputsAreNearTheEnd(t *testing.T) {
	const crash = "ran\nKeyError: 'a'"
	for _, c := range []struct {
		outputs []string
		want    Failure
	}{
		{nil, NoFailure},
		{[]string{crash, "ok", "ok", "ok"}, NoFailure},
		{[]string{crash, "ok", "", "ok", ""}, Error},
		{[]string{"\x1b[31mFAILED\x1b[0m a::b", crash}, FailingTest},
		{[]string{`{"result":{"error":"no such order"}}`}, Error},
		{[]string{`{"error":null,"status":"ok"}`}, NoFailure},
		{[]string{`{"exit_code":0,"output":"ran\nFAILED a::b"}`}, FailingTest},
		{[]string{"<returncode>2</returncode>\n<output></output>"}, Error},
		{[]string{"<returncode>1</returncode>\n<output>\n</output>"}, NoFailure},
	} {
		var all []run.Step
		for _, output := range c.outputs {
			all = append(all, run.Step{Action: "grep a b", Observation: output})
		}
		if got := FailureNearTheEnd(all); got != c.want {
			t.Errorf("%q ends in %q, want %q", c.outputs, got, c.want)
		}
	}
}

func TestUsesAreToolsAndTheirCommands(t *testing.T) {
	got := Uses([]run.Step{
		{Tool: "refund", Action: `{"order":7}`},
		{Tool: "refund", Action: "order 8"},
		{Tool: "Bash", Action: "cd /app && /usr/bin/pytest -x"},
		{Tool: "Bash", Action: `{"command":"git diff"}`},
		{Action: "click #save"},
		{Action: "import pyautogui; pyautogui.press('a')"},
		{Action: `{"x":1}`},
		{Tool: "pay", Role: run.User},
		{Tool: "done", Ending: true},
	})
	want := []Use{{"refund", ""}, {"Bash", ""}, {"Bash", "pytest"}, {"Bash", "git"}, {"click", ""}, {"pyautogui.press", ""}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
