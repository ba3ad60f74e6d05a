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
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/importer/tabular"
	"github.com/overrule/overrule/internal/measure"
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
	// lengths has a file searched for the runs' lengths under their plain name too.
	lengths bool
	// reasons has a file's reasons for its verdicts read.
	reasons bool
	// anyScale means that the thresholds in force do not matter, and deserve no warning.
	anyScale bool
}

var errNoVerdicts = bad.Errorf(
	`there are no verdicts yet: get some with "overrule judge", or import a table of them`)

// loadRuns is load for an operation that has nothing to say of no runs.
func (w *Workspace) loadRuns(ctx context.Context, source Source, n needs) (*table.Table, error) {
	t, err := w.load(ctx, source, n)
	switch {
	case err != nil:
		return t, err
	case t.Len() > 0:
		if n.truth {
			t.Warnings.Add(measure.LacksLabels(t)...)
		}
		return t, nil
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
	options.PassAt, options.Lengths, options.Reasons = source.PassAt, n.lengths, n.reasons
	read, err := tabular.Files(ctx, source.Files, options)
	if err != nil {
		return nil, err
	}
	if source.PassAt != nil && !read.Graded {
		return nil, bad.Errorf("--pass-at has no effect, since no label is a number: " +
			"name the grades with --col truth=COLUMN, or leave it out")
	}
	for _, j := range read.Judges {
		warnIfOutdated(read.Table, j)
	}
	warnOfLookAlikes(read.Table, n.columns)
	t, err := read.Select(source.Selection)
	if err != nil {
		return nil, err
	}
	var known []verdict.Name
	for _, j := range read.Judges {
		known = append(known, j.Name)
	}
	return t, overrideThresholds(t, source.Thresholds, known, n)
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
	leftOut, err := w.leftOutJudges(ctx, t, source.Thresholds)
	if err != nil {
		return nil, err
	}
	return t, overrideThresholds(t, source.Thresholds, leftOut, n)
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
