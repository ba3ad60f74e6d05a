package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageCollect, (*app).recordCommand) }

const mostRepeats = 1000

func (a *app) recordCommand() *cobra.Command {
	plan, rule := episode.RecordRequest{Progress: a.sayf}, 0
	cmd := &cobra.Command{
		Use:   "record TASKS",
		Short: "Run an agent on tasks and check each outcome",
		Long: `Plays each task of a JSONL file: resets the application, checks that the task is
not done yet, runs the agent, and asks the task's checker at once. Agents and
checkers are declared in overrule.yaml.

Stop it at any time and run it again: it plays only the episodes that the batch lacks.`,
		Example: `  overrule practice init -C shop
  overrule record shop/tasks.jsonl -C shop --agent sloppy
  overrule record shop/tasks.jsonl -C shop --agent careful --repeat 3 --batch monday`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case rule != 1 && rule != 2:
				return bad.Errorf("--rule is %d: use 1 or 2", rule)
			case plan.Repeat < 1 || plan.Repeat > mostRepeats:
				return bad.Errorf("--repeat is %d: give a number from 1 to %d", plan.Repeat, mostRepeats)
			case plan.Limits.Steps < 1:
				return bad.Errorf("--max-steps is %d: give 1 or more", plan.Limits.Steps)
			case plan.Limits.Time <= 0:
				return bad.Errorf("--timeout is %s: give a time such as 90s or 10m", plan.Limits.Time)
			}
			plan.Rule, plan.Batch = label.Rule(rule), strings.TrimSpace(plan.Batch)
			return a.record(cmd.Context(), args[0], plan)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&plan.Agents, "agent", nil, "the agents `A,B`; needed when overrule.yaml declares several")
	flags.StringVar(&plan.Batch, "batch", "", "keep these runs apart from earlier ones under `NAME`")
	flags.IntVar(&plan.Repeat, "repeat", 1, "have `N` runs of each agent on each task")
	flags.IntVar(&rule, "rule", 2, "the pass rule: under 2 a false claim fails its task, under 1 it does not")
	flags.IntVar(&plan.Limits.Steps, "max-steps", 50, "stop an agent in the browser after `N` steps")
	flags.DurationVar(&plan.Limits.Time, "timeout", 10*time.Minute, "stop an agent after this long")
	return cmd
}

func (a *app) record(ctx context.Context, path string, plan episode.RecordRequest) (err error) {
	if plan.Tasks, err = a.readTasks(path); err != nil {
		return err
	}
	stage, err := a.openStage()
	if err != nil {
		return err
	}
	defer stage.Close()
	result, err := stage.Record(ctx, plan)
	if result == nil {
		return err
	}
	doc, unfinished := recordDocument(result)
	if err = errors.Join(err, a.show(doc)); err != nil {
		return err
	}
	return unfinished
}

func (a *app) readTasks(path string) ([]*episode.Task, error) {
	if path == "-" {
		return episode.ReadTasks("standard input", a.In)
	}
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return episode.ReadTasks(path, file)
}

func (a *app) openStage() (*episode.Environment, error) {
	s, err := a.openStudy()
	if err != nil {
		return nil, err
	}
	c, err := a.config()
	if err != nil {
		return nil, err
	}
	return episode.NewEnvironment(c, s, a.plugs.Chromium)
}

func recordDocument(r *episode.Result) (doc *report.Document, unfinished error) {
	header := []string{"agent", "planned", "added", "pass", "fail", "unlabelled", "unusable"}
	doc = &report.Document{Value: r, Warnings: r.Warnings}
	counts := &report.Table{Header: header, Labels: 1}
	doc.Sheet = &report.Sheet{Header: header}
	var all episode.Tally
	for _, t := range r.Agents {
		cells, values := []string{t.Agent}, []any{t.Agent}
		for _, n := range []int{t.Planned, t.Added, t.Pass, t.Fail, t.Unlabelled, t.Unusable} {
			cells, values = append(cells, report.Number(n)), append(values, n)
		}
		counts.Rows, doc.Sheet.Rows = append(counts.Rows, cells), append(doc.Sheet.Rows, values)
		all.Planned, all.Added, all.Unlabelled = all.Planned+t.Planned, all.Added+t.Added, all.Unlabelled+t.Unlabelled
		all.Pass, all.Fail = all.Pass+t.Pass, all.Fail+t.Fail
	}
	doc.Sayf("Recorded %s under pass rule %d.", report.Counted(all.Added, "run"), r.Rule)
	if earlier := all.Pass + all.Fail + all.Unlabelled - all.Added; earlier > 0 {
		doc.Sayf("The batch held %s already. To play them again, name a new one with --batch.", report.Number(earlier))
	}
	doc.Add(counts)
	if len(r.Unusable) > 0 {
		doc.Add(report.Heading("Unusable episodes"))
		for _, lost := range r.Unusable {
			doc.Sayf("%s: %s", lost.ID, lost.Detail)
		}
		return doc, fmt.Errorf("%s gave no run; the same command tries again", report.Counted(len(r.Unusable), "episode"))
	}
	if r.Warnings.Has(episode.CheckerBroke) {
		return doc, errors.New("a checker broke, so not every run has a label")
	}
	return doc, nil
}
