package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func runCalled(id string) string {
	return fmt.Sprintf(`{"run_id":%q,"instruction":"Save it","steps":["click"],"gt_success":true}`+"\n", id)
}

func wantEntries(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if err != nil || !slices.Equal(names, want) {
		t.Errorf("the folder holds %v (%v), want %v", names, err, want)
	}
}

func TestImportMakesTheStudy(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "study")
	overruleWith(t, Plugs{}, runCalled("a"), "import", "-", "-C", dir, "--seed", "7").exits(t, 0, "Made "+dir+" a study")
	wantEntries(t, dir, ".overrule", "overrule.yaml")
	wantFields(t, overrule(t, "init", "-C", dir, "--format=json").get(t, "@this"), map[string]string{"seed": "7"})
	again := overruleWith(t, Plugs{}, runCalled("a"), "import", "-", "-C", dir, "--seed", "8", "--format=json").exits(t, 0, "keeps the seed 7")
	if again.get(t, "added").Int() != 0 || again.get(t, "@this").Get("new_study").Exists() {
		t.Errorf("the second import says %s", again.stdout)
	}
}

func TestAFailedImportLeavesNoStudy(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	writeFile(t, root, "cut.jsonl", runCalled("a")+`{"run_id":"b","instr`)
	writeFile(t, root, "good.jsonl", runCalled("a"))
	overrule(t, "import", "cut.jsonl").exits(t, 2, "line 2")
	overrule(t, "import", "absent.jsonl", "-C", "new/study").exits(t, 2, "absent.jsonl")
	overrule(t, "import", "good.jsonl", "-C", "good.jsonl").exits(t, 2, "cannot write here")
	overrule(t, "import", "good.jsonl", "--dry-run").exits(t, 0)
	wantEntries(t, root, "cut.jsonl", "good.jsonl")

	// A fresh clone has the config, and no store.
	writeFile(t, root, "overrule.yaml", "# mine\n")
	overrule(t, "import", "cut.jsonl").exits(t, 2)
	wantEntries(t, root, "cut.jsonl", "good.jsonl", "overrule.yaml")
	overrule(t, "import", "good.jsonl").exits(t, 0)
	if text, _ := os.ReadFile("overrule.yaml"); string(text) != "# mine\n" {
		t.Errorf("the config is now %q", text)
	}

	if err := os.Remove(".overrule/study.db"); err != nil {
		t.Fatal(err)
	}
	overrule(t, "import", "good.jsonl").exits(t, 1, "database is lost")
}

func TestImportOfTheFolderThatBecomesTheStudy(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, ".", "runs.jsonl", runCalled("a"))
	for _, added := range []string{"1", "0"} {
		r := overrule(t, "import", ".", "--format=json").exits(t, 0)
		wantFields(t, r.get(t, "@this"), map[string]string{"runs": "1", "added": added, "passed_over.#": "0"})
	}
}

func TestAStudyAmongARunsFilesIsNotShownToJudges(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, ".", "work/notes.txt", "left behind")
	runs := writeFile(t, ".", "runs.jsonl", `{"run_id":"a","instruction":"Save it","files":"work"}`)
	for _, batch := range []string{"makes-the-study", "finds-it"} {
		overrule(t, "import", runs, "-C", "work", "--batch", batch).exits(t, 0)
		if out := overrule(t, "export", "runs", "-C", "work").exits(t, 0, "notes.txt").stdout; strings.Contains(out, "study.db") {
			t.Fatalf("the run has the store among its files: %.300s", out)
		}
	}
}

func TestImportInsideAStudyAsksWhichIsMeant(t *testing.T) {
	root := t.TempDir()
	overrule(t, "init", "-C", root).exits(t, 0)
	t.Chdir(filepath.Dir(writeFile(t, root, "logs/monday/runs.jsonl", runCalled("a"))))
	above := "-C " + filepath.Join("..", "..")
	overrule(t, "import", "runs.jsonl").exits(t, 2, above)
	overrule(t, "score").exits(t, 2, above)
	wantEntries(t, ".", "runs.jsonl")
	overrule(t, "import", "runs.jsonl", "-C", ".").exits(t, 0, "Made this folder a study")
}

func TestFirstImportsAtOnceLoseNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "study")
	var imports sync.WaitGroup
	for _, input := range []string{runCalled("a"), "{", runCalled("b"), runCalled("c")} {
		imports.Go(func() { overruleWith(t, Plugs{}, input, "import", "-", "-C", dir) })
	}
	imports.Wait()
	if runs := exported(t, dir); len(runs) != 3 {
		t.Errorf("the study has %d runs, want 3", len(runs))
	}
	wantEntries(t, filepath.Dir(dir), "study")
}
