package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
)

// selectionFlags are the flags by which every command chooses runs and judges.
type selectionFlags struct {
	set, split    string
	where, judges []string
	passAt        optionalNumber
}

// addRunFlags is for commands that read runs.
func (f *selectionFlags) addRunFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.set, "set", "",
		"use only the runs in the set `NAME`, which label, sample or hardset made")
	cmd.Flags().StringArrayVar(&f.where, "where", nil,
		"use only the runs with `COLUMN=VALUE`; repeat it for more columns, or more values of one")
	cmd.Flags().StringVar(&f.split, "split", "",
		"use only one `HALF` of the tasks: calibration (for tuning) or test (held out)")
}

// addPassAtFlag is for commands that read labels.
func (f *selectionFlags) addPassAtFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&f.passAt, "pass-at",
		"where labels are numbers, count a run as a success at or above this")
}

// addJudgeFlag is for commands that read verdicts too.
func (f *selectionFlags) addJudgeFlag(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.judges, "judges", nil,
		"use only the judges `A,B`; NAME@previous or NAME@HASH is an earlier version of one")
}

func (f *selectionFlags) selection() (table.Selection, error) {
	s := table.Selection{
		Set: f.set, Split: f.split, Where: map[string][]string{}, PassAt: f.passAt.value,
	}
	if f.split != "" && f.split != table.Calibration && f.split != table.Test {
		return s, bad.Errorf("--split is %q: use calibration or test", f.split)
	}
	for _, condition := range f.where {
		column, value, err := splitPair("--where", "COLUMN=VALUE", condition)
		if err != nil {
			return s, err
		}
		s.Where[column] = append(s.Where[column], value)
	}
	for _, name := range f.judges {
		s.Judges = append(s.Judges, strings.TrimSpace(name))
	}
	return s, nil
}

// splitPair reads the value of a flag that has the form NAME=VALUE.
func splitPair(flag, form, text string) (name, value string, err error) {
	name, value, found := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	if !found || name == "" {
		return "", "", bad.Errorf("%s is %q: write it as %s", flag, text, form)
	}
	return name, strings.TrimSpace(value), nil
}
