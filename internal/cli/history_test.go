package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/need"
)

// batchOfTwo is a true and a false claim of success, at 25 cents each.
func batchOfTwo(batch string, rule int, secondTask string) string {
	const line = `{"run_id":"r","batch":%q,"agent":"mine","task_id":%q,"instruction":"Do it","claimed":true,"gt_success":%t,"pass_rule":%d,"usage":{"cost_usd":0.25}}` + "\n"
	return fmt.Sprintf(line, batch, "t1", true, rule) + fmt.Sprintf(line, batch, secondTask, false, rule)
}

func TestHistoryMarksWhereRowsStopBeingComparable(t *testing.T) {
	need.Program(t, "sh")
	judgedBy := func(verdict string) string {
		return fmt.Sprintf(`judges: {mine: {kind: command, command: [sh, -c, 'echo {\"verdict\":\"%s\"}']}}`, verdict)
	}
	dir := studyOfRuns(t, judgedBy("pass"), batchOfTwo("mon", 1, "t2"), batchOfTwo("tue", 1, "t2"), batchOfTwo("wed", 2, "t2"), batchOfTwo("thu", 2, "t3"))
	overrule(t, "-C", dir, "history").exits(t, 0, "no history yet")
	overrule(t, "-C", dir, "judge").exits(t, 0)
	for _, batch := range []string{"mon", "tue", "wed"} {
		overrule(t, "-C", dir, "history", "add", "--batch", batch, "--note", "on "+batch).exits(t, 0)
	}
	writeFile(t, dir, "overrule.yaml", judgedBy("fail"))
	overrule(t, "-C", dir, "judge").exits(t, 0)
	overrule(t, "-C", dir, "history", "add").exits(t, 0, "the tasks changed")
	overrule(t, "-C", dir, "history", "add", "--batch", "fri").exits(t, 2, "mon")

	overrule(t, "-C", dir, "history").exits(t, 0, "is row 4", "row 3", "pass rate !", "At row 4, the tasks changed")
	overrule(t, "-C", dir, "history", "--details").exits(t, 0, "on tue", "At row 3, the pass rule went from 1 to 2")
	wantFields(t, overrule(t, "-C", dir, "history", "--format", "json").exits(t, 0).get(t, "rows"), map[string]string{
		"#.batch": `["mon","tue","wed","thu"]`, "#.breaks.#.code": `[[],[],["pass_rule"],["tasks","judge"]]`, "#.judges.0.fpr.value": "[1,1,1,0]",
		"0.agents.0.claims.false_success_rate.value": "0.5", "0.agents.0.pass_rate.value": "0.5", "0.agents.0.cost_usd": "0.5",
	})
}

func TestHistoryFileAsEditorsLeaveIt(t *testing.T) {
	dir := studyOfRuns(t, "", batchOfTwo("mon", 2, "t2"))
	overrule(t, "-C", dir, "history", "add").exits(t, 0)
	row, err := os.ReadFile(filepath.Join(dir, "history.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, dir, "history.jsonl", "\ufeff"+strings.TrimSpace(string(row)))
	overrule(t, "-C", dir, "history", "add").exits(t, 0)
	wantFields(t, overrule(t, "-C", dir, "history", "--format", "json").exits(t, 0).get(t, "rows"), map[string]string{"#": "2"})
	writeFile(t, dir, "history.jsonl", string(row)+"<<<<<<< HEAD\n")
	overrule(t, "-C", dir, "history", "add").exits(t, 2, "history.jsonl, line 2")
}

func TestHistoryRecordsTheCommit(t *testing.T) {
	need.Program(t, "git")
	dir := studyOfRuns(t, "", batchOfTwo("mon", 2, "t2"))
	git := func(args ...string) string {
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.org"}, args...)...)
		cmd.Env = []string{"HOME=" + t.TempDir()}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	writeFile(t, dir, "history.jsonl", "")
	git("init")
	git("add", "overrule.yaml", "history.jsonl")
	git("commit", "-m", "Start")
	for _, dirty := range []string{"false", "false", "true"} {
		if dirty == "true" {
			writeFile(t, dir, "overrule.yaml", "# changed")
		}
		row := overrule(t, "-C", dir, "history", "add", "--format", "json").exits(t, 0).get(t, "rows.0")
		wantFields(t, row, map[string]string{"commit": `"` + git("rev-parse", "HEAD") + `"`, "dirty": dirty})
	}
}

func TestHistoryMarksAnotherReaderUnderTheSameName(t *testing.T) {
	need.Program(t, "echo")
	dir := studyOfRuns(t, "", endingWith("a", "Well.", ""))
	for _, answer := range []string{"success", "success", "failure"} {
		writeFile(t, dir, "overrule.yaml", "readers: {small: {kind: command, command: [echo, "+answer+"]}}")
		overrule(t, "-C", dir, "claims", "--reader", "small").exits(t, 0)
		overrule(t, "-C", dir, "history", "add").exits(t, 0, "model-labelled")
	}
	wantFields(t, overrule(t, "-C", dir, "history", "--format", "json").exits(t, 0).get(t, "rows"), map[string]string{"#.breaks.#.code": `[[],[],["reader"]]`})
}
