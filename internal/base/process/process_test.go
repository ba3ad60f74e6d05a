//go:build unix

package process

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func awaitFile(t *testing.T, path string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return
		}
	}
	t.Fatalf("%s never appeared", path)
}

func TestFillLeavesValuesAndOtherBracesAlone(t *testing.T) {
	got := Fill([]string{`{"a":{a}}`, "{b}", "{c}"}, map[string]string{"a": "{b}", "b": "two words"})
	if want := []string{`{"a":{b}}`, "two words", "{c}"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestRunLeavesAServerThatTheCommandStarted(t *testing.T) {
	dir := t.TempDir()
	script := `(for _ in $(seq 600); do test -e go && break; sleep 0.1; done; echo still here; touch alive) & echo started`
	if printed, err := Run(t.Context(), Command{Args: []string{"sh", "-c", script}, Dir: dir}); err != nil || printed != "started" {
		t.Fatalf("%q, %v", printed, err)
	}
	if err := os.WriteFile(filepath.Join(dir, "go"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	awaitFile(t, filepath.Join(dir, "alive"))
}

func TestStopLetsAProgramTidyUp(t *testing.T) {
	dir := t.TempDir()
	p, err := Start(Command{Args: []string{"sh", "-c", `trap 'touch tidied; exit' TERM; touch ready; while :; do sleep 0.1; done`}, Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	awaitFile(t, filepath.Join(dir, "ready"))
	p.Stop(time.Minute)
	if _, err := os.Stat(filepath.Join(dir, "tidied")); err != nil {
		t.Error(err)
	}
}

func TestCaptureKeepsTheEndOfBothStreamsOfAProgramThatFails(t *testing.T) {
	c := Command{Args: []string{"sh", "-c", "cat; printf oops >&2; exit 3"}, Stdin: "0123456789"}
	out, err := Capture(t.Context(), c, 4)
	if err != nil || out.Err == nil || out.Err.Error() != "exit status 3" {
		t.Fatalf("%v, %v", out.Err, err)
	}
	if string(out.Stdout.Bytes) != "6789" || !out.Stdout.Cut {
		t.Errorf("standard output is %+v", out.Stdout)
	}
	if string(out.Stderr.Bytes) != "oops" || out.Stderr.Cut {
		t.Errorf("standard error is %+v", out.Stderr)
	}
}

func TestCaptureKillsAProgramWhenItsContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	out, err := Capture(ctx, Command{Args: []string{"sleep", "60"}}, 4)
	if err != nil || out.Err == nil {
		t.Errorf("%v, %v", out.Err, err)
	}
}
