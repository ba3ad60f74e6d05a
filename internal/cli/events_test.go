package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// events runs a command line as the Python package does, and sorts what it reports by kind.
func events(t *testing.T, code int, args ...string) map[string][]gjson.Result {
	t.Helper()
	input, open := io.Pipe()
	defer open.Close()
	var stdout, stderr strings.Builder
	streams := Streams{In: input, Out: &stdout, Err: &stderr}
	got := Main(t.Context(), append([]string{"--events"}, args...), streams, Plugs{})
	if got != code || stdout.Len() > 0 {
		t.Fatalf("exit %d, want %d and no output\n%s%s", got, code, &stdout, &stderr)
	}
	kinds := map[string][]gjson.Result{}
	for line := range strings.Lines(stderr.String()) {
		if !gjson.Valid(line) {
			t.Fatalf("this is not an event: %s", line)
		}
		kind := gjson.Get(line, "event").String()
		kinds[kind] = append(kinds[kind], gjson.Parse(line))
	}
	return kinds
}

func TestEventsGiveEveryFormOfAResultAndThenTheMissedGate(t *testing.T) {
	path := writeFile(t, t.TempDir(), "v.csv", "gt_success,=a<b>_verdict\n0,pass\n0,fail\n1,pass\n")
	args := []string{"score", path, "--max-fpr", "0.1"}
	got := events(t, exitUnsound, args...)
	result := got["result"][0]
	for form, flag := range map[string]string{"text": "--format=text", "details": "--details", "json": "--format=json"} {
		// A file has the result without the lines that follow it.
		file := filepath.Join(t.TempDir(), "result")
		overrule(t, append(args, flag, "-o", file)...)
		want, err := os.ReadFile(file)
		if text := result.Get(form).String(); err != nil || text != string(want) {
			t.Errorf("%s is\n%s\nwant\n%s%v", form, text, want, err)
		}
	}
	if html := result.Get("html").String(); !strings.Contains(html, "=a&lt;b&gt;") {
		t.Errorf("the page lacks the judge's name as text:\n%s", html)
	}
	if name := result.Get("rows.0.0").String(); name != "=a<b>" {
		t.Errorf("the table names the judge %q, with no need to guard a spreadsheet", name)
	}
	if code := got["warning"][0].Get("code").String(); code == "" {
		t.Errorf("the warning has no code: %v", got["warning"])
	}
	if message := got["error"][0].Get("message").String(); !strings.Contains(message, "FPR") {
		t.Errorf("the error is %q", message)
	}
}

func TestEventsReportABadFlag(t *testing.T) {
	message := events(t, exitBadInput, "score", "--max-fpr=lots")["error"][0].Get("message")
	if !strings.Contains(message.String(), "--max-fpr") {
		t.Errorf("the error is %q", message)
	}
}
