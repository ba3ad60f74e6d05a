package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/need"
)

// failedRuns is a file of that many runs that claim success and failed.
func failedRuns(prefix string, count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines,
			`{"run_id":"%s%d","task_id":"t%d","instruction":"Save form %s%d","claimed":true,"gt_success":false}`+"\n",
			prefix, i, i, prefix, i)
	}
	return lines.String()
}

// wholeWith fails the test unless the study verifies, and returns how many runs it has.
func wholeWith(t *testing.T, dir string) (runs int) {
	t.Helper()
	s, err := study.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.Verify(t.Context()); err != nil {
		t.Fatal(err)
	}
	all, err := s.RawTable(t.Context(), study.Query{Verdicts: true})
	if err != nil {
		t.Fatal(err)
	}
	return all.Len()
}

func TestKilledImportLeavesTheStudyWhole(t *testing.T) {
	// A transaction holds its blobs in staging, and moves them to blobs just before it commits.
	for _, moment := range []string{"staging", "blobs"} {
		dir := t.TempDir()
		writeFile(t, dir, "runs.jsonl", failedRuns("r", 1000))
		command(t, dir, "init").exits(0)
		importing := command(t, dir, "import", "runs.jsonl").start()
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			_, atMoment := os.Stat(filepath.Join(dir, study.DataDir, moment))
			_, past := os.Stat(filepath.Join(dir, study.DataDir, "blobs"))
			if atMoment == nil || past == nil {
				break
			}
		}
		_ = importing.Process.Kill()
		_ = importing.Wait()
		if runs := wholeWith(t, dir); runs != 0 && runs != 1000 {
			t.Errorf("killed at %s: %d runs", moment, runs)
		}
		command(t, dir, "import", "runs.jsonl").exits(0)
		if runs := wholeWith(t, dir); runs != 1000 {
			t.Errorf("killed at %s and run again: %d runs", moment, runs)
		}
	}
}

func TestFullDiskLeavesTheStudyWhole(t *testing.T) {
	bwrap := need.Program(t, "bwrap")
	writers := [][]string{
		{"import", "more.jsonl"},
		{"judge", "self-report", "--trials", "5"},
		{"sample", "--size", "100"},
		{"invalidate", "--judges", "self-report", "--reason", "a test"},
	}
	// With no room at all the study cannot be opened; with a little, the write itself fails.
	for _, freeKB := range []int{0, 100} {
		dir := t.TempDir()
		writeFile(t, dir, "runs.jsonl", failedRuns("r", 300))
		writeFile(t, dir, "more.jsonl", failedRuns("m", 300))
		script := `mkdir small/study && overrule -C small/study init && overrule -C small/study import runs.jsonl &&
			overrule -C small/study judge self-report || exit
			head -c ` + fmt.Sprint(freeKB) + `K /dev/zero >small/spare; cat /dev/zero >small/filler 2>/dev/null; rm small/spare
			`
		for _, args := range writers {
			script += "overrule -C small/study '" + strings.Join(args, "' '") + "'; echo " + args[0] + " exit $?\n"
		}
		full := exec.CommandContext(t.Context(), bwrap, "--dev-bind", "/", "/", "--size",
			"8000000", "--tmpfs", filepath.Join(dir, "small"),
			"--chdir", dir, "sh", "-c", script+"cp -r small/study after")
		full.Env = []string{"PATH=" + os.Getenv("PATH")}
		output, err := full.CombinedOutput()
		if err != nil || !strings.Contains(string(output), "import exit 1") ||
			!strings.Contains(string(output), "judge exit 1") || strings.Contains(string(output), "exit 2") {
			t.Fatalf("with %d kB free: %v\n%s", freeKB, err, output)
		}
		if runs := wholeWith(t, filepath.Join(dir, "after")); runs != 300 {
			t.Errorf("with %d kB free: %d runs", freeKB, runs)
		}
		for _, args := range writers[:2] {
			command(t, dir, append(args, "-C", "after")...).exits(0)
		}
		score := command(t, dir, "score", "-C", "after", "--format", "json").exits(0)
		if passed := score.get("judges.0.all.fp").Int(); passed != 600*5 {
			t.Errorf("with %d kB free and run again: %d verdicts", freeKB, passed)
		}
	}
}
