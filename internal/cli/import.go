package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/importer/load"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageCollect, (*app).importCommand) }

func (a *app) importCommand() *cobra.Command {
	var request load.Request
	var columns columnFlags
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Bring runs, labels or verdicts into the study",
		Long: `Works out what each file or folder holds, wherever in the tree the runs lie, and
stores it. - is standard input. Importing twice adds nothing. A bad file changes
nothing; in a folder, a broken run is named and the others load.`,
		Example: `  overrule import jobs/tonight --batch tonight
  overrule import logs --scorer match --pass-at 0.5
  overrule import labels.csv --col run=case --col truth=gold`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			layout, err := a.layout(&columns)
			if err != nil {
				return err
			}
			request.Paths = paths
			request.Tables = layout
			summary, err := a.ws.Import(cmd.Context(), request)
			if err != nil {
				return err
			}
			a.sayBroken(summary.Broken)
			if err := a.show(report.Imported(summary)); err != nil || len(summary.Broken) == 0 {
				return err
			}
			return fmt.Errorf("%d could not be read, and the rest is stored", len(summary.Broken))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.From, "from", "",
		"read only this `FORMAT`: "+strings.Join(load.Formats(), ", "))
	flags.StringVar(&request.Batch, "batch", "",
		"keep these runs apart from others with the same ids, under this `NAME`")
	flags.Float64Var(&request.PassAt, "pass-at", 1, "a benchmark's reward passes at or above this")
	flags.StringVar(&request.Scorer, "scorer", "",
		"take labels from the scorer or reward `NAME` (default: the first)")
	flags.StringVar(&request.Files, "files", "",
		"attach the files that match `PATTERN` from each run's folder; "+
			"it may hold {run_id}, {task}, {task_id} and {agent}")
	flags.BoolVar(&request.ShowBrief, "show-brief", false,
		"add the simulated user's private brief to the instruction (tau2, tau)")
	columns.addColumnFlags(cmd)
	return cmd
}

func (a *app) sayBroken(broken []string) {
	const most = 20
	for _, cause := range broken[:min(len(broken), most)] {
		a.Notef("broken: %s", cause)
	}
	if len(broken) > most {
		a.Notef("broken: %d more, which --format json lists", len(broken)-most)
	}
}
