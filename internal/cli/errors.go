package cli

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageMeasure, (*app).errorsCommand) }

func (a *app) errorsCommand() *cobra.Command {
	var f sourceFlags
	cmd := &cobra.Command{
		Use:   "errors NAME [FILE...]",
		Short: "List the runs that a judge gets wrong, and what they share",
		Long: `Errors lists the failed runs that a judge passed and the successful runs that it
failed, with its own reasons. It looks for what they share: a tool, a column's
value, their length, being shortened to fit the judge, an error near the end, or a
claim of success. It makes no call. It reads tables of verdicts, or the study when
it is given no file.

Tasks are split in two halves, calibration and test. Errors reads only the first,
so that a change which you make to the judge can be tested on tasks that you have
not looked at. Its counts therefore differ from those of score. --format csv lists
every error.`,
		Example: `  overrule errors cheap
  overrule errors cheap --split all --format csv -o errors.csv
  overrule errors rm examples/verdicts.jsonl`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return bad.Errorf("name a judge, as in: overrule errors NAME")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.errors(cmd.Context(), &f, strings.TrimSpace(args[0]), args[1:])
		},
	}
	f.addWithoutJudges(cmd)
	f.addThresholdFlags(cmd)
	cmd.Flag("split").Usage = "which tasks to read: calibration (the default), test (the held-out half) or all"
	return cmd
}

func (a *app) errors(ctx context.Context, f *sourceFlags, judge string, files []string) error {
	split, splitErr := f.takeSplitOrAll()
	source, err := a.source(f, files)
	if err := cmp.Or(splitErr, err); err != nil {
		return err
	}
	source.Split = split
	e, err := a.ws.Errors(ctx, source, judge)
	// Other commands that read tables take the file first.
	if info, statErr := os.Stat(judge); bad.Is(err) && statErr == nil && !info.IsDir() {
		return bad.Errorf("%w; to read the file %s, name its judge first", err, judge)
	}
	if err != nil {
		return err
	}
	a.warnOfSeed(&e.Warnings)
	return a.show(report.Errors(e, len(files) == 0))
}

// takeSplitOrAll reads --split where its default is the calibration tasks, so that "all" is needed
// too. It leaves the flag empty for [selectionFlags.selection].
func (f *selectionFlags) takeSplitOrAll() (split string, err error) {
	split, f.split = f.split, ""
	switch split {
	case "", table.Calibration, table.Test, measure.BothSplits:
		return split, nil
	}
	return "", bad.Errorf("--split is %q: use calibration, test or all", split)
}
