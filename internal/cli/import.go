package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/load"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageMain, (*app).importCommand) }

func (a *app) importCommand() *cobra.Command {
	var request load.Request
	var columns columnFlags
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Read your agent's runs, labels or verdicts into a study, and make one if needed",
		Long: `Reads runs (trajectories), their labels (ground truth) or judges' verdicts, and
stores them in the study. It recognises chat logs, traces, tables and the output
of common benchmarks, at any depth in a folder. The path - is standard input.

If the folder is not a study yet, it becomes one, with the seed of --seed.
Importing twice adds nothing. A bad file changes nothing; in a folder, a broken
run is named and the others load.`,
		Example: `  overrule import runs.jsonl -C my-study
  overrule import jobs/tonight --batch tonight
  overrule import logs --scorer match --pass-at 0.5
  overrule import mine.jsonl --col messages=prompt+reply --col truth=ok --dry-run
  overrule import labels.csv --col run=case --col truth=gold`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			request.Paths, request.PassAtGiven = paths, cmd.Flags().Changed("pass-at")
			request.Tables.Labels, request.Tables.Stdin = columns.labels, a.In
			if err := request.SetColumns(columns.columns); err != nil {
				return err
			}
			if !cmd.Flags().Changed("dir") {
				if err := a.ws.CheckNotInsideStudy(); err != nil {
					return err
				}
			}
			summary, err := a.importOrTry(cmd.Context(), request, dryRun)
			if err != nil {
				return err
			}
			a.sayBroken(summary.Broken)
			if err := a.showImport(cmd, summary); err != nil || len(summary.Broken) == 0 {
				return err
			}
			rest := "is stored"
			if dryRun {
				rest = "would be stored"
			}
			return fmt.Errorf("%d of the files or runs could not be read, and the rest %s",
				len(summary.Broken), rest)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.From, "from", "",
		"read the files as this `FORMAT`, and do not guess: "+strings.Join(load.Formats(), ", "))
	flags.StringVar(&request.Batch, "batch", "",
		"store these runs as the batch `NAME`, apart from earlier runs with the same ids")
	flags.Float64Var(&request.PassAt, "pass-at", 1,
		"count a run as a success if its reward or grade is at least `R`; "+
			"the default holds only for benchmarks' own formats")
	flags.StringVar(&request.Scorer, "scorer", "",
		"take labels from the scorer or reward `NAME` (default: the first)")
	flags.StringVar(&request.Files, "files", "",
		"show judges the files that each run left behind and that match `PATTERN`; "+
			"it may hold {run_id}, {task}, {task_id} and {agent}")
	flags.BoolVar(&request.Reread, "reread", false,
		"replace runs that an earlier version read less fully; their verdicts become due again")
	flags.BoolVar(&request.ShowBrief, "show-brief", false,
		"in tau and tau2 runs, show judges the instructions that only the simulated user had")
	flags.BoolVar(&dryRun, "dry-run", false,
		"store nothing, and show the first run as a judge would see it")
	columns.addColumnFlags(cmd)
	flags.Lookup("col").Usage = "say which of your fields holds what, as `ROLE=PATH`: " +
		"truth=eval.ok for the label, messages=prompt+reply, or run=a+b for an id of two fields"
	return cmd
}

func (a *app) importOrTry(
	ctx context.Context, request load.Request, dryRun bool,
) (*importer.Summary, error) {
	if dryRun {
		return a.ws.TryImport(ctx, request)
	}
	return a.ws.Import(ctx, request, a.seed)
}

func (a *app) showImport(cmd *cobra.Command, summary *importer.Summary) error {
	if summary.DryRun {
		doc := report.Imported(summary, a.ws.Dir, workspace.Stage{})
		doc.SuggestAgain("store this")
		return a.show(doc)
	}
	s, err := a.ws.Study(cmd.Context())
	if err != nil {
		return err
	}
	doc := report.Imported(summary, a.ws.Dir, a.ws.Stage(cmd.Context()))
	a.warnIfSeedKept(cmd, doc, s.Seed)
	return a.show(doc)
}

func (a *app) sayBroken(broken []string) {
	most := 20
	if a.showsText() && !a.details {
		most = 3
	}
	for _, cause := range broken[:min(len(broken), most)] {
		a.Notef("broken: %s", cause)
	}
	if len(broken) > most {
		a.Notef("broken: %d more, which --format json lists", len(broken)-most)
	}
}
