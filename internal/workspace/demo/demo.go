// Package demo builds and measures a study of the shipped runs.
package demo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/campaign/probe"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/recorder/practice"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace"
)

// Result holds what score, claims and probe would print for the demo's study.
type Result struct {
	Dir    string                `json:"dir"`
	Score  *measure.Scores       `json:"score"`
	Claims *measure.ClaimTallies `json:"claims"`
	// Probes are those of the keyless judges.
	Probes []*measure.ProbedJudge `json:"probes"`

	// Example is one false success, and Detail what its checker found.
	Example *run.Run `json:"-"`
	Detail  string   `json:"-"`
	// These come from judging.
	Unfinished []string     `json:"-"`
	Warnings   finding.List `json:"-"`
}

// Run makes the workspace a study of the shipped runs, has the keyless judges judge them,
// and measures the result. If the endpoint names a model, that judges too.
func Run(
	ctx context.Context, w *workspace.Workspace, seed uint64, model config.Endpoint,
) (*Result, error) {
	if err := prepare(ctx, w, seed, model); err != nil {
		return nil, err
	}
	r := &Result{Dir: w.Dir}
	keyless := table.Selection{Judges: []string{verdict.SelfReport, judge.LastScreen}}
	orders := []workspace.Order{{Selection: keyless}}
	if model.Model != "" {
		orders = append(orders, workspace.Order{Model: &config.ModelJudge{Endpoint: model}})
	}
	for _, order := range orders {
		if err := r.judge(ctx, w, order); err != nil {
			return nil, err
		}
	}
	if err := r.measure(ctx, w); err != nil {
		return nil, err
	}
	if err := r.probe(ctx, w, seed); err != nil {
		return nil, err
	}
	s, err := w.Study(ctx)
	if err != nil {
		return nil, err
	}
	return r, s.View(ctx, r.loadExample)
}

func (r *Result) judge(ctx context.Context, w *workspace.Workspace, order workspace.Order) error {
	order.Claim, order.Trials = workspace.ClaimShown, 1
	judged, err := w.Judge(ctx, order, workspace.Execution{Width: 8})
	if err != nil {
		return err
	}
	r.Unfinished = append(r.Unfinished, judged.Unfinished...)
	for _, warning := range judged.Warnings {
		// The demo's own text says where self-report has no verdict.
		if !strings.HasPrefix(warning.Message, verdict.SelfReport+":") {
			r.Warnings.Add(warning)
		}
	}
	return nil
}

// prepare writes the study.
func prepare(
	ctx context.Context, w *workspace.Workspace, seed uint64, model config.Endpoint,
) error {
	if model.Model != "" {
		if err := checkModel(ctx, w, model); err != nil {
			return err
		}
	}
	if err := practice.WriteStudy(w.Dir); err != nil {
		return err
	}
	s, err := w.Create(ctx, seed)
	if err != nil {
		return err
	}
	return practice.AddRecorded(ctx, s)
}

func (r *Result) measure(ctx context.Context, w *workspace.Workspace) error {
	t, err := w.Table(ctx, table.Selection{})
	if err != nil {
		return err
	}
	byAgent := measure.ClaimsOptions{By: []string{table.Agent}, Confidence: w.Confidence}
	r.Claims, err = measure.Claims(t, byAgent)
	if err != nil {
		return err
	}
	r.Score, err = measure.Score(t, measure.ScoreOptions{Confidence: w.Confidence})
	return err
}

// probe leaves out a model, whose provider would bill for calls that the user did not ask for.
func (r *Result) probe(ctx context.Context, w *workspace.Workspace, seed uint64) error {
	kinds, err := probe.Kinds(nil)
	if err != nil {
		return err
	}
	order := workspace.ProbeOrder{Kinds: kinds, Size: probe.DefaultSize, Seed: seed}
	order.Judges = []string{verdict.SelfReport, judge.LastScreen}
	order.Claim, order.Trials = workspace.ClaimShown, 1
	probed, err := w.Probe(ctx, order, workspace.Execution{Width: 8})
	if err == nil {
		r.Probes = probed.Judges
		r.Unfinished = slices.Compact(append(r.Unfinished, probed.Calls.Unfinished...))
	}
	return err
}

func (r *Result) loadExample(tx *study.Tx) error {
	id, _, err := tx.FindRun(practice.Example)
	if err != nil {
		return err
	}
	example, runErr := tx.Run(id)
	truth, labelErr := tx.Label(id)
	r.Example, r.Detail = example, truth.Detail
	return errors.Join(runErr, labelErr)
}
