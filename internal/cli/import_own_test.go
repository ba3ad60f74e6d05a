package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/need"
)

func TestPeoplesOwnLogsGiveTheCorpusCounts(t *testing.T) {
	// Each has passes, fails, unlabelled runs, tool calls and their results.
	for command, want := range map[string][5]int{
		"agentdojo":                    {192, 115, 1, 905, 905},
		"verifiers/tau-bench":          {4, 2, 0, 37, 37},
		"sharegpt":                     {0, 0, 40, 29, 29},
		"own-fields/typed-parts.jsonl": {0, 0, 50, 68, 42},
		"own-fields/nemo-gym.jsonl --col messages=responses_create_params.input+response.output --col truth=reward": {4, 1, 0, 8, 8},
	} {
		args, dir := strings.Fields(command), importStudy(t)
		args = append([]string{"import", "-C", dir, "--format", "json", need.Corpus(t, "runs", args[0])}, args[1:]...)
		runs := want[0] + want[1] + want[2]
		overrule(t, args...).imported(t, 0, fmt.Sprintf("[%d,%d,%d,%d,%[1]d]", runs, want[0], want[1], want[2]))
		calls, results := 0, 0
		for line := range strings.Lines(overrule(t, "export", "runs", "-C", dir).exits(t, 0).stdout) {
			calls += len(gjson.Get(line, "steps.#.tool").Array())
			results += len(gjson.Get(line, "steps.#.observation").Array())
		}
		if calls != want[3] || results != want[4] {
			t.Errorf("%s has %d calls and %d results, want %v", command, calls, results, want[3:])
		}
	}
}

func TestTheLabelsFieldCannotBeShownToAJudge(t *testing.T) {
	dir := t.TempDir()
	overrule(t, "-C", dir, "init").exits(t, 0)
	log := writeFile(t, dir, "log.jsonl", `{"id":"r","ask":"Save it","ok":"pass","gt_detail":"it was saved"}`)
	for _, shown := range []string{"final_message=ok", "system=ok", "messages=ask+ok", "final_message=gt_detail"} {
		overrule(t, "-C", dir, "import", log, "--col", "run=id", "--col", "instruction=ask", "--col", "truth=ok", "--col", shown).
			exits(t, 2, "--col "+shown+" would show a judge the label")
	}
}

func TestADryRunShowsTheFirstRunAndStoresNothing(t *testing.T) {
	const own = `{"ask":"Save it","log":[{"action":"click","observation":"A form"}],"ok":true,"why":"LEAK"}`
	path, dir, none := writeFile(t, t.TempDir(), "own.jsonl", own), importStudy(t), t.TempDir()
	args := []string{"import", path, "--col", "instruction=ask", "--col", "messages=log", "--col", "truth=ok"}
	for _, folder := range []string{dir, none} {
		text := overrule(t, append(args, "--dry-run", "-C", folder)...).exits(t, 0, "Nothing was stored", "Save it", "step 1: observation]\nA form")
		data := overrule(t, append(args, "--dry-run", "-C", folder, "--format", "json")...).imported(t, 0, "[1,1,0,0,1]")
		if got := data.get(t, "[dry_run,first_run.evidence.steps.0.action]").Raw; got != `[true,"click"]` || strings.Contains(text.stdout+data.stdout, "LEAK") {
			t.Errorf("got %s and\n%s", got, text.stdout)
		}
	}
	if left, err := os.ReadDir(none); len(left) > 0 || err != nil {
		t.Errorf("the folder holds %v (%v)", left, err)
	}
	overrule(t, append(args, "-C", dir, "--format", "json")...).imported(t, 0, "[1,1,0,0,1]")
	overrule(t, append(args, "-C", dir, "--format", "json", "--dry-run")...).imported(t, 0, "[1,1,0,0,0]")
}
