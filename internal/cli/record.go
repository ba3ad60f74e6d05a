package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageCollect, (*app).recordCommand) }

const mostRepeats = 1000

func (a *app) recordCommand() *cobra.Command {
	var request episode.RecordRequest
	var rule int
	cmd := &cobra.Command{
		Use:   "record TASKS",
		Short: "Run your agent on tasks, and label each run by checking its outcome",
		Long: `For each task in the JSONL file TASKS, record resets your application, checks that
the task is not done yet, and runs the agent. The task's checker (a query, a file,
a page or a command) then reads the real outcome, which becomes the run's label.
Agents and checkers are declared in overrule.yaml.

Stop it at any time and run it again: it records only the runs that are missing.`,
		Example: `  overrule practice init -C shop
  overrule record shop/tasks.jsonl -C shop --agent sloppy
  overrule record shop/tasks.jsonl -C shop --agent careful --repeat 3 --batch monday`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case rule != 1 && rule != 2:
				return bad.Errorf("--rule is %d: use 1 or 2", rule)
			case request.Repeat < 1 || request.Repeat > mostRepeats:
				return bad.Errorf("--repeat is %d: give a number from 1 to %d",
					request.Repeat, mostRepeats)
			case request.Limits.Steps < 1:
				return bad.Errorf("--max-steps is %d: give 1 or more", request.Limits.Steps)
			case request.Limits.Time <= 0:
				return bad.Errorf("--timeout is %s: give a time such as 90s or 10m",
					request.Limits.Time)
			}
			request.Rule = label.Rule(rule)
			request.Batch = strings.TrimSpace(request.Batch)
			recorded, err := a.ws.Record(cmd.Context(), args[0], a.In, request)
			if recorded == nil {
				return err
			}
			doc := report.Recorded(recorded, a.ws.Stage(cmd.Context()))
			if err != nil {
				doc.Next = nil
			}
			return errors.Join(err, a.show(doc))
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&request.Agents, "agent", nil,
		"run the agents `A,B`; needed when overrule.yaml declares several")
	flags.StringVar(&request.Batch, "batch", "",
		"store these runs as the batch `NAME`, apart from earlier runs of the same tasks")
	flags.IntVar(&request.Repeat, "repeat", 1,
		"get `N` runs of each agent on each task, counting those already stored")
	flags.IntVar(&rule, "rule", 2,
		"the pass rule: with 2 a false claim by the agent fails its task, with 1 it does not")
	flags.IntVar(&request.Limits.Steps, "max-steps", 50,
		"stop an agent that uses the browser after `N` steps")
	flags.DurationVar(&request.Limits.Time, "timeout", 10*time.Minute,
		"stop an agent after this long")
	return cmd
}
