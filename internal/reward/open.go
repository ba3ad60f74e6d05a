package reward

import (
	"context"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// Options say what a Rewarder serves.
type Options struct {
	Value workspace.Value
	// Selection chooses the runs behind the figures on its card.
	Selection table.Selection
}

// Deployment is the judge or panel, with how it was measured.
func (r *Rewarder) Deployment() *workspace.Deployment { return r.deployment }

// Open makes a Rewarder of a workspace's judge or stored panel.
func Open(ctx context.Context, w *workspace.Workspace, name string, o Options) (*Rewarder, error) {
	d, err := w.Deploy(ctx, name, o.Value, o.Selection)
	if err != nil {
		return nil, err
	}
	r := &Rewarder{Rule: d.Rule, deployment: d, observer: w.Observer, Card: Card{
		Envelope: Envelope{Schema: document.Schema, Warnings: d.Warnings},
		Judge:    name, Identity: d.Identity, Threshold: d.Threshold, FPR: d.FPR, TPR: d.TPR,
		Value: o.Value, GradedReward: d.Graded, FailedProbes: d.FailedProbes,
	}}
	for _, j := range d.Members {
		r.Members = append(r.Members, &Member{
			Name: j.Name.String(), Identity: j.Identity, Decide: j.DecideAndWatch(w.Observer),
			Threshold: j.Threshold, DefaultThreshold: j.DefaultThreshold(),
			Trials: j.Expense.Trials,
			Failed: func(err error) {
				w.Observer.Notef("warning: %s gives no verdicts for now: %v", j.Name, err)
			},
		})
	}
	return r, nil
}
