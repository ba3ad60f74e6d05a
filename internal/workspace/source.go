package workspace

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/importer/tabular"
	"github.com/overrule/overrule/internal/study"
)

// Source says which runs and verdicts to read: those of some files, or else the study's.
type Source struct {
	Files []string
	// Layout says how the files' columns are read.
	Layout tabular.Options
	table.Selection
	// Thresholds, by judge's name, take the place of any others for this reading.
	Thresholds map[string]float64
	// BeforeAudit takes the study's labels as they were before any audit,
	// and all of a hard set's candidates.
	BeforeAudit bool
}

func (s Source) isStudy() bool { return len(s.Files) == 0 }

// needs is what an operation wants of a table.
type needs struct {
	// columns are those that it groups by. allColumns asks a file for its others too.
	columns    []string
	allColumns bool
	// A file must have columns for these. Without verdicts, a study's are not read.
	verdicts, truth, claims bool
	// These are as in study.Query.
	texts, details, earlier bool
	// anyScale means that scores outside 0 to 1 deserve no warning.
	anyScale bool
}

var errNoVerdicts = bad.Errorf(
	`there are no verdicts yet: get some with "overrule judge", or import a table of them`)

// loadRuns is load for an operation that has nothing to say of no runs.
func (w *Workspace) loadRuns(ctx context.Context, source Source, n needs) (*table.Table, error) {
	t, err := w.load(ctx, source, n)
	switch {
	case err != nil || t.Len() > 0:
		return t, err
	case source.ChoosesRuns():
		return nil, bad.Errorf("no run is left by --set, --where and --split; " +
			"values are compared as text, and case counts")
	case source.isStudy():
		return nil, bad.Errorf(`the study has no runs yet: bring some in with "overrule import"`)
	default:
		return nil, bad.At(strings.Join(source.Files, ", "), 0, "there are no runs")
	}
}

// load reads the source, and applies its selection and its thresholds.
func (w *Workspace) load(ctx context.Context, source Source, n needs) (*table.Table, error) {
	n.columns = slices.Concat(n.columns, slices.Sorted(maps.Keys(source.Where)))
	if source.isStudy() {
		return w.loadStudy(ctx, source, n)
	}
	return loadFiles(ctx, source, n)
}

func loadFiles(ctx context.Context, source Source, n needs) (*table.Table, error) {
	if source.Set != "" {
		return nil, bad.Errorf(
			"--set names a set in a study: give no file, or choose runs with --where")
	}
	if source.BeforeAudit {
		return nil, bad.Errorf(
			"--before-audit reads a study's history, which a file does not have: give no file")
	}
	options := source.Layout
	options.Keep, options.KeepAll, options.Texts = n.columns, n.allColumns, n.texts
	options.NeedTruth, options.NeedVerdicts, options.NeedClaims = n.truth, n.verdicts, n.claims
	read, err := tabular.Files(ctx, source.Files, options)
	if err != nil {
		return nil, err
	}
	if err := overrideThresholds(read.Table, source.Thresholds, n); err != nil {
		return nil, err
	}
	warnOfLookAlikes(read.Table, n.columns)
	return read.Select(source.Selection)
}

func (w *Workspace) loadStudy(ctx context.Context, source Source, n needs) (*table.Table, error) {
	if len(source.Layout.Columns) > 0 || source.Layout.Labels != "" {
		return nil, bad.Errorf("--col and --labels describe a file: " +
			"give one, or bring the labels into the study with import")
	}
	if source.BeforeAudit {
		source.Set = audit.WithAllCandidates(source.Set)
	}
	t, err := w.studyTable(ctx, source.Selection, study.Query{
		Verdicts: n.verdicts, Texts: n.texts, Details: n.details, Earlier: n.earlier,
		BeforeAudit: source.BeforeAudit,
	})
	if err != nil {
		return nil, err
	}
	if source.BeforeAudit {
		t.Warnings.Addf(finding.BeforeAudit,
			"these figures rest on the labels as they were before any audit")
	}
	warnOfLookAlikes(t, n.columns)
	thresholds := source.Thresholds
	if len(source.Judges) > 0 && len(thresholds) > 0 {
		stored, err := w.storedJudges(ctx)
		if err != nil {
			return nil, err
		}
		thresholds = withoutUnselected(thresholds, stored, t)
	}
	return t, overrideThresholds(t, thresholds, n)
}

// withoutUnselected leaves out the thresholds of stored judges that are not in t.
// One for an unknown judge stays, to be refused.
func withoutUnselected(
	thresholds map[string]float64, stored study.Judges, t *table.Table,
) map[string]float64 {
	kept := maps.Clone(thresholds)
	maps.DeleteFunc(kept, func(name string, _ float64) bool {
		_, err := stored.Resolve(name)
		inStudy := err == nil
		for _, identities := range stored {
			inStudy = inStudy || identities[0].Name.AnswersTo(name)
		}
		return inStudy && len(judgesAnsweringTo(t, name)) == 0
	})
	return kept
}

func judgesAnsweringTo(t *table.Table, name string) []*table.Judge {
	return slices.DeleteFunc(slices.Clone(t.Judges), func(j *table.Judge) bool {
		return !j.Name.AnswersTo(name)
	})
}

// overrideThresholds applies the threshold of NAME to NAME@HASH and NAME/no-claim too.
// Those sort after NAME, so a threshold of their own wins. A judge keeps its fit:
// the user has seen the calibrated threshold, whichever one they now give.
func overrideThresholds(t *table.Table, thresholds map[string]float64, n needs) error {
	given := map[*table.Judge]bool{}
	for _, name := range slices.Sorted(maps.Keys(thresholds)) {
		named := judgesAnsweringTo(t, name)
		if len(named) == 0 {
			return bad.Errorf(
				"a threshold is given for %q, which has no verdicts here; the judges are: %s",
				name, strings.Join(t.JudgeNames(), ", "))
		}
		scorers := slices.DeleteFunc(named, func(j *table.Judge) bool { return !j.Score.Any() })
		if len(scorers) == 0 {
			return bad.Errorf(
				"a threshold is given for %q, which has passes and fails but no scores", name)
		}
		for _, j := range scorers {
			j.ApplyThreshold(thresholds[name])
			given[j] = true
		}
	}
	for _, j := range t.Judges {
		if !given[j] && !n.anyScale {
			warnOfScale(t, j)
		}
	}
	return nil
}

// defaultJudges are those to work with when the user names none.
// The agent's own word is no judge to rely on.
func defaultJudges(t *table.Table, keep func(*table.Judge) bool) []*table.Judge {
	return slices.DeleteFunc(slices.Clone(t.Judges), func(j *table.Judge) bool {
		return j.Name.IsSelfReport() || !keep(j)
	})
}

func listJudges(judges []*table.Judge) string {
	return words.List((&table.Table{Judges: judges}).JudgeNames())
}
