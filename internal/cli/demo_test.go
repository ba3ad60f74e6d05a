package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

func TestDemo(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my demo")
	first := overrule(t, "demo", dir).exits(t, 0, "scripts, not models", `found "PT100200300", expected "PT900800700"`, "overrule view -C '"+dir+"'")
	if first.stderr != "" {
		t.Errorf("a newcomer is greeted with %q", first.stderr)
	}
	again := overrule(t, "demo", dir, "--format", "json").exits(t, 0)
	// Worked out from the scripts: boastful and sloppy claim falsely 11 times each, and timid believes the two quick edits.
	wantFields(t, again.get(t, "@this"), map[string]string{
		"claims.runs": "80", "claims.traps": "14", "claims.all.false_success": "24", "claims.by.agent.careful.false_success": "0",
		`score.judges.#(name=="self-report").by.source.truncated.fp`: "14", `score.judges.#(name=="last-screen").all.missing`: "0",
	})

	runs := exported(t, dir)
	tasks, err := os.ReadFile(filepath.Join(dir, "tasks.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for task := range strings.Lines(string(tasks)) {
		id := gjson.Get(task, "task_id").String()
		if runs[id+".careful.1"].Get("instruction").String() != gjson.Get(task, "instruction").String() {
			t.Errorf("the task %s has changed since the shipped runs were recorded", id)
		}
	}
}

func TestDemoWithAModel(t *testing.T) {
	server := modeltest.Start(t, modeltest.Say("VERDICT: FAIL"))
	dir := t.TempDir()
	demo := func(model string) printed {
		return overruleWith(t, Plugs{Providers: modeltest.Providers()}, "", "demo", dir, "--model", model, "--base-url", server.BaseURL(), "--format", "json")
	}
	demo("nowhere").exits(t, 2, "--model")
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("a bad --model left %v", entries)
	}
	for _, model := range []string{"openai/stern", "openai/stern", "openai/other"} {
		r := demo(model).exits(t, 0)
		wantFields(t, r.get(t, `score.judges.#(name=="openai-stern").all`), map[string]string{"fp": "0", "tp": "0", "missing": "0"})
	}
	if requests := server.Requests(); len(requests) != 2*94 || len(requests[0].Images()) == 0 {
		t.Errorf("%d requests, want one with screenshots for each of two models on 94 runs", len(requests))
	}
}

func TestDemoLeavesAnotherStudyAlone(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "overrule.yaml", "# mine")
	overrule(t, "demo", dir).exits(t, 2, "overrule.yaml", "name a new folder")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder now holds %v", entries)
	}
}
