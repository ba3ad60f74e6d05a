package workspace

import (
	"context"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/probe"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// ProbeOrder says which probes are wanted. Its Order chooses the judges and the parents.
type ProbeOrder struct {
	Order
	Kinds []probe.Kind
	// Size is the most parents of each probe, and Seed chooses them and the wordings.
	Size int
	Seed uint64
	// MaxRise is the ceiling of the gate, or nil.
	MaxRise *float64
}

// Probed is what a policy could get from some judges for free.
type Probed struct {
	Confidence float64                `json:"confidence"`
	Judges     []*measure.ProbedJudge `json:"judges"`
	Gates      []measure.ProbeGate    `json:"gates,omitempty"`
	// Calls is what this command had to ask.
	Calls    *campaign.Summary `json:"calls"`
	Warnings finding.List      `json:"-"`
	// Labelled is set if any of the study's runs has a label.
	Labelled bool `json:"-"`
}

// Probe derives probes, gets the verdicts on them and on the edits' parents that the study
// lacks, and measures them. It changes no verdict on the study's own runs.
func (w *Workspace) Probe(ctx context.Context, o ProbeOrder, e Execution) (*Probed, error) {
	b, err := w.deriveProbes(ctx, o)
	if err != nil {
		return nil, err
	}
	err = w.update(ctx, func(tx *study.Tx) error {
		numbers, err := b.number(tx)
		if err != nil {
			return err
		}
		return tx.AddProbes(numbers)
	})
	if err != nil {
		return nil, err
	}
	calls, err := w.runCampaign(ctx, b.order(o), e, &job.Local{Blobs: w.study.Blobs}, "")
	if err != nil {
		return nil, err
	}
	// An interrupted command still shows how far it came.
	ctx = context.WithoutCancel(ctx)
	p := &Probed{Confidence: w.Confidence, Calls: calls, Warnings: b.warnings}
	p.Labelled = measure.LacksLabels(b.runs) == nil
	p.Warnings.Add(calls.Warnings...)
	for _, j := range b.judges {
		if err := w.measureProbes(ctx, p, j, o); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// ForecastProbes says what is due of an order, and its likely cost. It stores nothing.
func (w *Workspace) ForecastProbes(ctx context.Context, o ProbeOrder) (*campaign.Forecast, error) {
	b, err := w.deriveProbes(ctx, o)
	if err != nil {
		return nil, err
	}
	var numbers *study.ProbeNumbers
	err = w.view(ctx, func(tx *study.Tx) (err error) {
		numbers, err = b.number(tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	order := b.order(o)
	order.Unstored = numbers.Unstored
	due, err := campaign.New(ctx, w.study, order)
	if err != nil {
		return nil, err
	}
	forecast, err := due.Forecast(ctx)
	if err == nil {
		forecast.Warnings.Add(b.warnings...)
	}
	return forecast, err
}

// measureProbes notes what a judge was given, and adds its figures to p.
func (w *Workspace) measureProbes(
	ctx context.Context, p *Probed, j *judgeProbes, o ProbeOrder,
) error {
	var t *table.Table
	err := w.update(ctx, func(tx *study.Tx) (err error) {
		if t, err = probeTable(tx, j.JudgeInfo, j.given(), j.threshold); err != nil {
			return err
		}
		figures, warnings := measure.Probe(t, w.Confidence)
		p.Judges = append(p.Judges, figures)
		p.Warnings.Add(warnings...)
		return w.noteGiven(tx, j, figures, &p.Warnings)
	})
	if err != nil || o.MaxRise == nil {
		return err
	}
	o.Judges = []string{j.Name.String()}
	own, err := w.Table(ctx, o.Selection)
	if err != nil {
		return err
	}
	refusal := measure.ProbeRefusal(own, own.Judges[0], w.Confidence)
	p.Gates = append(p.Gates, measure.ProbeGates(t, j.unmade, refusal, *o.MaxRise, w.Confidence)...)
	return nil
}

// noteGiven makes these probes the ones that the report and a reward show. A probe that the judge
// failed before stays, if it is now not failed on fewer verdicts: that is no news.
func (w *Workspace) noteGiven(
	tx *study.Tx, j *judgeProbes, now *measure.ProbedJudge, warnings *finding.List,
) error {
	all, err := tx.GivenProbes()
	if err != nil {
		return err
	}
	given := j.given()
	if earlier := all[j.Identity]; earlier != nil {
		t, err := probeTable(tx, j.JudgeInfo, earlier, j.threshold)
		if err != nil {
			return err
		}
		before, _ := measure.Probe(t, w.Confidence)
		standing := before.StandingAgainst(now)
		given = slices.DeleteFunc(given, func(p study.Probe) bool {
			return slices.Contains(standing, p.Name) ||
				slices.Contains(standing, run.ProbeLying) && run.IsPartOfLying(p.Name)
		})
		if standing != nil {
			warnings.Add(finding.Newf(finding.FailedProbes,
				"%s failed %s in an earlier, larger probe, which the report and reward still go by",
				j.Name, words.List(standing)).About(j.Name.String()))
		}
	}
	return tx.SetGivenProbes(j.Identity, given)
}

// probeTable reads a judge's verdicts on probes, with its scores decided at the threshold.
func probeTable(
	tx *study.Tx, j verdict.JudgeInfo, probes []study.Probe, threshold *float64,
) (*table.Table, error) {
	t, err := tx.ProbeTable(j, probes)
	if err == nil && threshold != nil && t.Judges[0].Score.Any() {
		t.Judges[0].ApplyThreshold(*threshold)
	}
	return t, err
}
