package workspace

import (
	"context"
	"slices"
	"time"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
)

// RemoteWidth is how many jobs are handed out to workers at once, unless the user says
// otherwise. It keeps 32 workers of the default width busy.
const RemoteWidth = 256

// Order says which verdicts are wanted.
type Order struct {
	// With no judges, Selection means those in the config.
	table.Selection
	// Model, if set, is the one judge. It is added to the config when it first answers.
	Model *config.ModelJudge
	Claim ClaimMode
	// These are as in campaign.Order.
	Trials, Limit int
	Fresh         bool
	Retry         []verdict.Cause
}

// Execution says how the calls of an order are made.
type Execution struct {
	// Width is the most calls in flight, and Budget may be nil.
	Width  int
	Budget *runner.Budget
	// With a server in Site, workers make the calls. Heartbeat and Wait are as in job.Submission.
	Site            job.Site
	Heartbeat, Wait time.Duration
}

// Judge gets the verdicts of an order that the study lacks, and stores each as it arrives.
func (w *Workspace) Judge(ctx context.Context, o Order, e Execution) (*campaign.Summary, error) {
	order, err := w.resolve(ctx, o)
	if err != nil {
		return nil, err
	}
	if e.Site.Server != "" {
		return w.judgeOnWorkers(ctx, order, e)
	}
	return w.runCampaign(ctx, order, e, &job.Local{Blobs: w.study.Blobs}, "")
}

// Forecast says what is due of an order, and its likely cost. It makes no call.
func (w *Workspace) Forecast(ctx context.Context, o Order) (*campaign.Forecast, error) {
	order, err := w.resolve(ctx, o)
	if err != nil {
		return nil, err
	}
	due, err := campaign.New(ctx, w.study, order)
	if err != nil {
		return nil, err
	}
	return due.Forecast(ctx)
}

// resolve looks up an order's judges and runs.
func (w *Workspace) resolve(ctx context.Context, o Order) (order campaign.Order, err error) {
	if _, err := w.Study(ctx); err != nil {
		return order, err
	}
	order = campaign.Order{Trials: o.Trials, Fresh: o.Fresh, Limit: o.Limit, Retry: o.Retry}
	if o.Model != nil {
		order.Judges, order.Declare, err = w.modelJudges(ctx, *o.Model, o.Claim)
	} else {
		order.Judges, err = w.declaredJudges(ctx, o.Judges, o.Claim)
	}
	if err != nil {
		return order, err
	}
	if len(o.Judges) == 0 {
		order.Judges, order.Warnings = withoutAbsentFunctions(order.Judges)
	}
	order.Runs, err = w.Runs(ctx, o.Selection)
	if err == nil && order.Runs.Len() == 0 {
		err = bad.Errorf(
			`there are no runs to judge: add some with "overrule import PATH", ` +
				"or widen the selection")
	}
	return order, err
}

// withoutAbsentFunctions lets a study's other judges run where its Python functions cannot.
func withoutAbsentFunctions(all []*judge.Judge) (others []*judge.Judge, warnings finding.List) {
	others = slices.DeleteFunc(slices.Clone(all), (*judge.Judge).NeedsPython)
	if len(others) == 0 {
		return all, nil
	}
	for _, j := range all {
		if j.NeedsPython() {
			warnings.Addf(finding.FunctionLeftOut, "%s is left out, since it is a Python function: "+
				"to run it, give that function to Study.judge in Python", j.Name)
		}
	}
	return others, warnings
}

// runCampaign runs an order. bucket is where the executor keeps results, if it is remote.
func (w *Workspace) runCampaign(
	ctx context.Context, order campaign.Order, e Execution, executor job.Executor, bucket string,
) (*campaign.Summary, error) {
	uncollected, err := campaign.Uncollected(ctx, w.study, bucket)
	if err != nil {
		return nil, err
	}
	// The user hears of these now, while the campaign can still be stopped.
	w.Observer.Warn(uncollected)
	if err := w.inheritFits(ctx, order.Judges); err != nil {
		return nil, err
	}
	due, err := campaign.New(ctx, w.study, order)
	if err != nil {
		return nil, err
	}
	progress, stop := w.Observer.Progress("judging", due.Due())
	defer stop()
	return due.Run(ctx, campaign.Options{
		Executor: executor, Width: e.Width, Budget: e.Budget, Progress: progress,
	})
}

// Request is what one judge would be sent for a run.
type Request struct {
	Judge string   `json:"judge"`
	Calls []string `json:"calls"`
	// Unsent says why there is no call.
	Unsent string `json:"unsent,omitzero"`
}

// Requests is what an order's judges would be sent for one run.
type Requests struct {
	Requests []Request    `json:"requests"`
	RunID    string       `json:"run_id"`
	Warnings finding.List `json:"-"`
}

// Requests shows what would be sent for the one run of an order that has this id.
func (w *Workspace) Requests(ctx context.Context, o Order, runID string) (*Requests, error) {
	order, err := w.resolve(ctx, o)
	if err != nil {
		return nil, err
	}
	r, err := w.findRun(ctx, order.Runs, runID)
	if err != nil {
		return nil, err
	}
	shown := &Requests{RunID: runID, Warnings: order.Warnings}
	for _, j := range order.Judges {
		request := Request{Judge: j.Name.String()}
		packets, err := j.Requests(&r.Content, w.study.Blobs)
		if err != nil {
			request.Unsent = err.Error()
		}
		for _, packet := range packets {
			request.Calls = append(request.Calls, string(judge.Transcribe(packet)))
		}
		shown.Requests = append(shown.Requests, request)
		shown.Warnings.Add(j.Warnings...)
	}
	return shown, nil
}

func (w *Workspace) findRun(ctx context.Context, t *table.Table, runID string) (*run.Run, error) {
	chosen, err := t.Select(table.Selection{Where: map[string][]string{table.RunID: {runID}}})
	switch {
	case err != nil:
		return nil, err
	case chosen.Len() == 0:
		return nil, bad.Errorf("--show: no run has the id %q; the first run is %s", runID, t.Key(0))
	case chosen.Len() > 1:
		return nil, bad.Errorf("--show: %d runs have the id %q, such as %s; "+
			"choose one with --where task_id=, agent= or batch=",
			chosen.Len(), runID, chosen.Key(0))
	}
	return w.study.Run(ctx, chosen.Stored[0])
}
