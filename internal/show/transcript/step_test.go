package transcript

import (
	"fmt"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/steps"
)

// describe writes blocks out, one after another.
func describe(blocks []Block) string {
	var parts []string
	for _, b := range blocks {
		part := b.Name
		switch {
		case b.Closed:
			part += " (closed)"
		case b.Text != nil:
			part += "[" + b.Text.Language + "]" + read(b.Text, true)
		case b.Diff != nil:
			part += describeDiff(b.Diff)
		default:
			part += "=" + b.Value
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " | ")
}

func describeDiff(d *Diff) (text string) {
	for _, f := range d.Files {
		text += fmt.Sprintf("<%s %s +%d -%d>", f.Name, f.Note, f.Added, f.Deleted)
		for _, hunk := range f.Hunks {
			for _, line := range hunk.Lines {
				text += fmt.Sprintf("%d,%d%.1s:%s;", line.Old, line.New, line.Change, line.Text)
			}
		}
	}
	return text
}

func TestArgumentsAreLaidOut(t *testing.T) {
	for _, c := range []struct{ action, want, summary string }{
		{`{"command": "cd /app && ls\nwc -l a", "timeout": 60}`, "timeout=60 | [bash]cd /app && ls\nwc -l a", "ls wc -l a"},
		{`{"content": "a = 1\nb = \"2\"\n", "path": "/app/x.py"}`, "path=/app/x.py | content[x.py]a = 1\nb = \"2\"", "/app/x.py"},
		{`{"command": "view", "path": "/x.py"}`, "command=view | path=/x.py", "view /x.py"},
		{`{"id": 12345678901234567890, "note": "", "tags": []}`, `id=12345678901234567890 | note="" | tags=[]`, "12345678901234567890, , []"},
		{`{"calls": [{"n": 1}, {"text": "a\nb"}]}`, `calls[0]={"n": 1} | calls[1].text[]a` + "\nb", `[{"n": 1}, {"text": "a\nb"}]`},
		{
			`{"path": "x.py", "old_str": "a\nb", "new_str": "a\nc"}`,
			"path=x.py | old_str (closed) | new_str (closed) | <x.py  +1 -1>0,0:a;0,0d:b;0,0a:c;", "x.py",
		},
		{`{"command": "ls"`, `[bash]{"command": "ls"`, `{"command": "ls"`},
		{"import time\n\npyautogui.press('a')", "[python]import time\n\npyautogui.press('a')", "pyautogui.press('a')"},
		{"import os", "[bash]import os", "import os"},
		{"pyautogui.click(1, 2)", "[python]pyautogui.click(1, 2)", "pyautogui.click(1, 2)"},
	} {
		step := WholeStep(&run.Step{Action: c.action}, 1)
		if got := describe(step.Action); got != c.want || step.Summary != c.summary {
			t.Errorf("%s\n got %q, summed up as %q\nwant %q, summed up as %q", c.action, got, step.Summary, c.want, c.summary)
		}
	}
}

func TestResultsAreLaidOut(t *testing.T) {
	for _, c := range []struct {
		result, want, exitCode string
		failure                steps.Failure
	}{
		{`{"b":1.50,"a":["caf\u00e9"]}`, "[json]{\n  \"b\": 1.50,\n  \"a\": [\n    \"café\"\n  ]\n}", "", steps.NoFailure},
		{"<returncode>0</returncode>\n<output>\n  a\n</output>", "[]  a", "", steps.NoFailure},
		{"<returncode>2</returncode>\n<output>\n</output>", "", "2", steps.Error},
		{`{"exit_code": 1, "output": "ran\nFAILED a::b"}`, "exit_code=1 | output[]ran\nFAILED a::b", "1", steps.FailingTest},
		{"10%\r100%\x1b[2J", "[]10%\n100%\x1b[2J", "", steps.NoFailure},
		{strings.Repeat("[", 5000) + strings.Repeat("]", 5000), "[json]" + strings.Repeat("[", 5000) + strings.Repeat("]", 5000), "", steps.NoFailure},
	} {
		step := WholeStep(&run.Step{Observation: c.result}, 1)
		if got := describe(step.Observation); got != c.want || step.ExitCode != c.exitCode || step.Failure != c.failure {
			t.Errorf("%.80q: got %.200q, the exit code %q and the mark %q", c.result, got, step.ExitCode, step.Failure)
		}
	}
}

func TestATextOfManyPartsIsStillFolded(t *testing.T) {
	letters := "[" + strings.Repeat(`{"body":"Dear Ann,\nthanks"},`, 499) + `{"body":"last"}]`
	step := WholeStep(&run.Step{
		Message: strings.Repeat("Then\n```\nls\n```\n", 500), Action: `{"letters":` + letters + "}", Observation: letters,
	}, 1)
	for repeated, blocks := range map[string][]Block{"Then": step.Message, "Dear": step.Action, "body": step.Observation} {
		text := blocks[0].Text
		if len(blocks) != 1 || strings.Count(read(text, false), repeated) > 10 || strings.Count(read(text, true), repeated) < 499 {
			t.Errorf("got %.200q", describe(blocks))
		}
	}
}

func TestASearchThatFindsNothingIsNoError(t *testing.T) {
	for _, c := range []struct {
		action, exitCode string
		want             steps.Failure
	}{{"grep -r rate .", "1", steps.NoFailure}, {"grep -r rate .", "2", steps.Error}, {"python check.py", "1", steps.Error}} {
		step := WholeStep(&run.Step{Action: c.action, Observation: "<returncode>" + c.exitCode + "</returncode><output></output>"}, 1)
		if step.Failure != c.want || step.ExitCode != c.exitCode {
			t.Errorf("%s, ending with %s: the mark is %q, and the exit code %q", c.action, c.exitCode, step.Failure, step.ExitCode)
		}
	}
}

func TestAMessageInJSONIsReadAsJSON(t *testing.T) {
	const message = `{"status":"booked","seats":2}`
	if got := describe(new(Page).Claim(message)); got != "[json]{\n  \"status\": \"booked\",\n  \"seats\": 2\n}" {
		t.Errorf("the claim is %q", got)
	}
	if got := Summary(&run.Step{Message: message}); got != "booked, 2" {
		t.Errorf("the summary is %q", got)
	}
}

const patch = `diff --git a/tax.py b/tax.py
index 1111111..2222222 100644
--- a/tax.py
+++ b/tax.py
@@ -10,3 +10,4 @@ def rate():
 a
-b
+c
+d
 e
diff --git a/old.txt b/new.txt
similarity index 100%
rename from old.txt
rename to new.txt
`

func TestAPatchIsADiffOnlyIfAllOfItIs(t *testing.T) {
	const changes = "<tax.py  +2 -1>10,10:a;11,0d:b;0,11a:c;0,12a:d;12,13:"
	const renamed = "<new.txt renamed from old.txt +0 -0>"
	firstFile, _, _ := strings.Cut(patch, " e\n")
	for text, want := range map[string]string{
		patch:                                   changes + "e;" + renamed,
		strings.ReplaceAll(patch, "\n", "\r\n"): changes + "e;" + renamed,
		firstFile + " \n":                       changes + ";",

		// The parser would skip these lines, or the rest of the file.
		patch + "3 tests ran": "",
		strings.Replace(patch, " e\n", " e\n+unnoticed\n", 1):         "",
		strings.Replace(patch, " e\n", " e\n--- unnoticed\n", 1):      "",
		strings.Replace(patch, "@@ -10,3 +10,4", "@@ -10,9 +10,4", 1): "",
	} {
		if want == "" {
			want = "[diff]" + strings.TrimSpace(text)
		}
		if got := describe([]Block{new(Page).Patch(text, "")}); got != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestAReportNamesItsFailedTests(t *testing.T) {
	got := describe(new(Page).Log(`{"resolved": false, "tests_status": {
		"FAIL_TO_PASS": {"success": ["a"], "failure": ["b", "c"]},
		"PASS_TO_PASS": {"success": ["d"], "failure": []}, "FAIL_TO_FAIL": {"success": [], "failure": []}}}`, ""))
	if want := "FAIL_TO_PASS: 2 of 3 fail[]b\nc | PASS_TO_PASS=1 of 1 pass | The whole report (closed)"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestPicturesAreCutFromJSON(t *testing.T) {
	png, jpeg := "iVBORw0KGgo"+strings.Repeat("A+/9", 20)+"=", "/9j/"+strings.Repeat("zZ09", 20)
	rest, pictures := CutPictures(`{"a":"` + png + `","path":"/9j/x","url":"data:image/jpeg;base64,` + jpeg + `"}`)
	if rest != `{"a":"[picture 1]","path":"/9j/x","url":"data:image/jpeg;base64,[picture 2]"}` ||
		fmt.Sprint(pictures, PicturesIn(rest)) != fmt.Sprint([]string{png, jpeg}, []int{1, 2}) {
		t.Errorf("got %s and %v", rest, pictures)
	}
}

func FuzzAStepIsLaidOut(f *testing.F) {
	for _, text := range []string{patch, `{"old_str":"a","new_str":"b\n"}`, "```\na\n```", "<returncode>1</returncode>", "**a** `b`"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		step := WholeStep(&run.Step{Message: text + " ", Action: text, Observation: text}, 1)
		for _, b := range step.Observation {
			if b.Text == nil && b.Diff == nil && b.Value == "" {
				t.Errorf("the block %q is empty", b.Name)
			}
		}
		ReadEvents(text)
		new(Page).Log(text, "")
		new(Page).Task(text)
	})
}
