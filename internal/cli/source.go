package cli

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/importer/tabular"
	"github.com/overrule/overrule/internal/workspace"
)

// columnFlags say how a user's table is laid out.
type columnFlags struct {
	columns []string
	labels  string
}

func (f *columnFlags) addColumnFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.columns, "col", nil,
		"say which of your columns holds what, as `ROLE=COLUMN`: "+
			"truth=gold for the label, or run=a+b for an id of two columns")
	cmd.Flags().StringVar(&f.labels, "labels", "",
		"take labels and other columns from this second `FILE`, matched by run id")
}

func (a *app) layout(f *columnFlags) (tabular.Options, error) {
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
	f.addPassAtFlag(cmd)
	f.addColumnFlags(cmd)
	cmd.Flags().BoolVar(&f.beforeAudit, "before-audit", false,
		"use the labels as they were before any audit, and keep the runs that one took out of a set")
}

func (f *sourceFlags) addThresholdFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.thresholds, "threshold", nil,
		"count a judge's score as a pass at or above this, as `NAME=SCORE` (default 0.5)")
	cmd.Flags().StringVar(&f.rmThreshold, "rm-threshold", "", "the same as --threshold rm=`SCORE`")
}

// These name the flags above, for commands in which some have no effect beside another.
var (
	thresholdFlagNames = []string{"threshold", "rm-threshold"}
	runFlagNames       = []string{
		"set", "where", "split", "pass-at", "col", "labels", "before-audit",
	}
)

// excludes makes it an error to give a flag beside any of the others that the command has.
func excludes(cmd *cobra.Command, flag string, others ...[]string) {
	for _, other := range slices.Concat(others...) {
		if cmd.Flags().Lookup(other) != nil {
			cmd.MarkFlagsMutuallyExclusive(flag, other)
		}
	}
}

// source is what the flags and the files say to read.
func (a *app) source(f *sourceFlags, files []string) (workspace.Source, error) {
	a.files = files
	selection, selectionErr := f.selection()
	thresholds, thresholdsErr := f.parseThresholds()
	layout, layoutErr := a.layout(&f.columnFlags)
	source := workspace.Source{
		Files: files, Layout: layout, Selection: selection,
		Thresholds: thresholds, BeforeAudit: f.beforeAudit,
	}
	return source, cmp.Or(selectionErr, thresholdsErr, layoutErr)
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
			return nil, bad.Errorf("the threshold of %s is %q: give a number, such as 0.7",
				name, text)
		}
		if earlier, given := thresholds[name]; given && earlier != value {
			return nil, bad.Errorf("%s is given two thresholds, %v and %v", name, earlier, value)
		}
		thresholds[name] = value
	}
	return thresholds, nil
}
