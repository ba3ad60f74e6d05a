package cli

import (
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/importer/tabular"
	"github.com/overrule/overrule/internal/study"
)

// columnFlags say how a user's table is laid out.
type columnFlags struct {
	columns []string
	labels  string
}

func (f *columnFlags) addColumnFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.columns, "col", nil, "read a role from another column, as `ROLE=COLUMN`: truth=gold, or run=a+b for a key of two")
	cmd.Flags().StringVar(&f.labels, "labels", "", "join the columns of this `FILE` to the table's runs")
}

// readOptions are the options that the flags give; the caller adds what it needs.
func (a *app) readOptions(f *columnFlags) (tabular.Options, error) {
	columns, err := tabular.ParseMapping(f.columns)
	return tabular.Options{Columns: columns, Labels: f.labels, Stdin: a.In}, err
}

// sourceFlags are the flags of a command that reads files or else the study.
type sourceFlags struct {
	selectionFlags
	columnFlags
	thresholds  []string
	rmThreshold string
	beforeAudit bool
}

func (f *sourceFlags) add(cmd *cobra.Command) {
	f.addWithoutJudges(cmd)
	f.addJudgeFlag(cmd)
	f.addThresholdFlags(cmd)
}

// addWithoutJudges is for a command that reads no verdicts.
func (f *sourceFlags) addWithoutJudges(cmd *cobra.Command) {
	f.addRunFlags(cmd)
	f.addColumnFlags(cmd)
	cmd.Flags().BoolVar(&f.beforeAudit, "before-audit", false, "take the study's labels as they were before any audit, and all of a hard set's candidates")
}

func (f *sourceFlags) addThresholdFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.thresholds, "threshold", nil, "a judge's scores pass at or above this, as `NAME=SCORE` (default 0.5)")
	cmd.Flags().StringVar(&f.rmThreshold, "rm-threshold", "", "the same as --threshold rm=`SCORE`")
}

// tableNeeds is what a command wants of a table.
type tableNeeds struct {
	// Columns are those that the command groups by.
	Columns []string
	// AllColumns asks a file for its other columns too.
	AllColumns bool
	// A file must have columns for these. Without Verdicts, a study's are not loaded.
	Verdicts, Truth, Claims bool
	// These are as in study.Query.
	Texts, Details, Earlier bool
}

func (n tableNeeds) columnsWith(selection table.Selection) []string {
	return slices.Concat(n.Columns, slices.Sorted(maps.Keys(selection.Where)))
}

// loadTable reads the files, or the study if there are none, and applies the
// selection and the thresholds.
func (a *app) loadTable(ctx context.Context, f *sourceFlags, files []string, needs tableNeeds) (*table.Table, error) {
	selection, err := f.selection()
	if err != nil {
		return nil, err
	}
	thresholds, err := f.parseThresholds()
	if err != nil {
		return nil, err
	}
	if len(files) > 0 {
		t, err := a.readFiles(ctx, f, files, selection, needs)
		if err != nil {
			return nil, err
		}
		if err := applyThresholds(t, thresholds); err != nil {
			return nil, err
		}
		warnOfLookAlikes(t, needs.columnsWith(selection))
		return t.Select(selection)
	}
	if len(f.columns) > 0 || f.labels != "" {
		return nil, bad.Errorf("--col and --labels describe a file: give one, or bring the labels into the study with import")
	}
	if f.beforeAudit {
		selection.Set = withAllCandidates(selection.Set)
	}
	t, err := a.studyTable(ctx, study.Query{
		BeforeAudit: f.beforeAudit,
		Selection:   selection, Texts: needs.Texts, Details: needs.Details, Earlier: needs.Earlier, NoVerdicts: !needs.Verdicts,
	})
	if err != nil {
		return nil, err
	}
	if f.beforeAudit {
		t.Warnings = slices.DeleteFunc(t.Warnings, isDisclosure)
		t.Warnings.Addf("before_audit", "these figures rest on the labels as they were before any audit")
	}
	warnOfLookAlikes(t, needs.columnsWith(selection))
	if len(selection.Judges) > 0 {
		if err := a.dropUnchosen(ctx, t, thresholds); err != nil {
			return nil, err
		}
	}
	return t, applyThresholds(t, thresholds)
}

// dropUnchosen forgets the thresholds of the study's judges that --judges left out of t.
func (a *app) dropUnchosen(ctx context.Context, t *table.Table, thresholds map[string]float64) error {
	judges, err := a.study.Judges(ctx)
	maps.DeleteFunc(thresholds, func(name string, _ float64) bool {
		_, unknown := judges.Resolve(name)
		inStudy := unknown == nil
		for _, history := range judges {
			inStudy = inStudy || history[0].Name.AnswersTo(name)
		}
		return inStudy && !slices.ContainsFunc(t.Judges, func(j *table.Judge) bool { return j.Name.AnswersTo(name) })
	})
	return err
}

func (a *app) readFiles(ctx context.Context, f *sourceFlags, files []string, selection table.Selection, needs tableNeeds) (*table.Table, error) {
	if selection.Set != "" {
		return nil, bad.Errorf("--set names a set in a study: give no file, or choose runs with --where")
	}
	if f.beforeAudit {
		return nil, bad.Errorf("--before-audit reads a study's history, which a file does not have: give no file")
	}
	options, err := a.readOptions(&f.columnFlags)
	if err != nil {
		return nil, err
	}
	options.Keep = needs.columnsWith(selection)
	options.KeepAll = needs.AllColumns
	options.Texts, options.NeedTruth, options.NeedVerdicts, options.NeedClaims = needs.Texts, needs.Truth, needs.Verdicts, needs.Claims
	result, err := tabular.Files(ctx, files, options)
	if err != nil {
		return nil, err
	}
	return result.Table, nil
}

func (f *sourceFlags) parseThresholds() (map[string]float64, error) {
	flags := f.thresholds
	if f.rmThreshold != "" {
		flags = append(slices.Clip(flags), "rm="+f.rmThreshold)
	}
	thresholds := map[string]float64{}
	for _, flag := range flags {
		name, text, err := splitPair("--threshold", "NAME=SCORE", flag)
		if err != nil {
			return nil, err
		}
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, bad.Errorf("the threshold of %s is %q: give a number, such as 0.7", name, text)
		}
		if earlier, given := thresholds[name]; given && earlier != value {
			return nil, bad.Errorf("%s is given two thresholds, %v and %v", name, earlier, value)
		}
		thresholds[name] = value
	}
	return thresholds, nil
}

// applyThresholds lets NAME stand for NAME@HASH and NAME/no-claim too. Those
// sort after it, so a threshold of their own wins.
func applyThresholds(t *table.Table, thresholds map[string]float64) error {
	given := map[*table.Judge]bool{}
	for _, name := range slices.Sorted(maps.Keys(thresholds)) {
		named := slices.DeleteFunc(slices.Clone(t.Judges), func(j *table.Judge) bool { return !j.Name.AnswersTo(name) })
		if len(named) == 0 {
			return bad.Errorf("a threshold is given for %q, which has no verdicts here; the judges are: %s", name, strings.Join(t.JudgeNames(), ", "))
		}
		if named = slices.DeleteFunc(named, func(j *table.Judge) bool { return !j.Score.Any() }); len(named) == 0 {
			return bad.Errorf("a threshold is given for %q, which has passes and fails but no scores", name)
		}
		for _, j := range named {
			j.ApplyThreshold(thresholds[name])
			given[j] = true
		}
	}
	for _, j := range t.Judges {
		if !given[j] {
			warnOfScale(t, j)
		}
	}
	return nil
}
