package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/importer/load"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/testutil/must"
)

type silent struct{}

func (silent) Notef(string, ...any) {}

func (silent) Warn(finding.List) {}

func (silent) Progress(string, int) (set func(int), stop func()) {
	return func(int) {}, func() {}
}

// newWorkspace is a study that holds the CSV tables.
func newWorkspace(t *testing.T, tables ...string) *Workspace {
	t.Helper()
	w := &Workspace{Dir: t.TempDir(), Confidence: 0.95, Observer: silent{}}
	_, err := w.Init(t.Context(), 0)
	must.Succeed(t, err)
	t.Cleanup(func() { must.Succeed(t, w.Close()) })
	for _, csv := range tables {
		path := filepath.Join(t.TempDir(), "verdicts.csv")
		must.Succeed(t, os.WriteFile(path, []byte(csv), 0o600))
		_, err := w.Import(t.Context(), load.Request{Paths: []string{path}}, 0)
		must.Succeed(t, err)
	}
	return w
}

func writeConfig(t *testing.T, w *Workspace, yaml string) {
	t.Helper()
	must.Succeed(t, os.WriteFile(filepath.Join(w.Dir, config.FileName), []byte(yaml), 0o600))
}

// scoredRuns has 200 tasks of one run. The first 100 are for calibration, and the even ones
// failed. The judge rm scores failed runs 0.6 and the others 0.9, and lax passes all.
func scoredRuns() string {
	var csv strings.Builder
	csv.WriteString("run_id,task_id,split,gt_success,rm_score,lax_verdict\n")
	for i := range 200 {
		split, passed, score := table.Calibration, false, 0.6
		if i >= 100 {
			split = table.Test
		}
		if i%2 == 1 {
			passed, score = true, 0.9
		}
		fmt.Fprintf(&csv, "r%d,t%d,%s,%v,%v,pass\n", i, i, split, passed, score)
	}
	return csv.String()
}

func only(judge string) Source {
	return Source{Selection: table.Selection{Judges: []string{judge}}}
}

// tally is how many runs a judge's figures count, and how many of those it passed.
type tally struct{ Runs, Passed int }

func tallyOf(t *testing.T, w *Workspace, source Source) (got tally) {
	t.Helper()
	loaded, err := w.loadRuns(t.Context(), source, needs{verdicts: true})
	must.Succeed(t, err)
	j := loaded.Judges[0]
	for task := range measure.RunsOf(loaded).Unseen(j).Tasks() {
		for _, row := range task {
			got.Runs++
			if from, _ := j.Verdicts(int(row)); j.Outcome[from] == verdict.Pass {
				got.Passed++
			}
		}
	}
	return got
}
