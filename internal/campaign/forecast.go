package campaign

import (
	"context"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
)

// Forecast is what a plan would take.
type Forecast struct {
	Runs int `json:"runs"`
	Outlook
	Judges   []JudgeForecast `json:"judges"`
	Warnings finding.List    `json:"-"`
}

// Outlook counts the verdicts that are due and the calls that they need. A
// skipped run and a built-in judge need none, and a checklist needs two.
type Outlook struct {
	Due   int `json:"due"`
	Calls int `json:"calls"`
	// LikelyCostUSD is nil if it is unknown.
	LikelyCostUSD *float64 `json:"likely_cost_usd"`
}

// JudgeForecast is one judge's part of a forecast.
type JudgeForecast struct {
	Name     string `json:"name"`
	Identity string `json:"identity"`
	Stored   int    `json:"already_stored"`
	Outlook
}

// sampleSize is about how many of a judge's requests are built to size them.
const sampleSize = 100

// Forecast needs no key, makes no call and changes nothing.
func (p *Plan) Forecast(ctx context.Context) (*Forecast, error) {
	f := &Forecast{Runs: p.order.Runs.Len(), Outlook: Outlook{LikelyCostUSD: new(0.0)}, Warnings: p.warnings}
	for _, q := range p.queues {
		outlook, err := p.outlook(ctx, q)
		if err != nil {
			return nil, err
		}
		f.Judges = append(f.Judges, JudgeForecast{q.judge.Name.String(), q.judge.Identity, q.stored, outlook})
		f.Due, f.Calls = f.Due+outlook.Due, f.Calls+outlook.Calls
		f.LikelyCostUSD = plus(f.LikelyCostUSD, outlook.LikelyCostUSD)
	}
	return f, nil
}

func plus(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}

func (p *Plan) outlook(ctx context.Context, q *queue) (Outlook, error) {
	outlook := Outlook{Due: len(q.due), LikelyCostUSD: new(0.0)}
	asked := p.asked(ctx, q)
	sampled := 0
	for i := 0; i < len(asked) && ctx.Err() == nil; i += max(1, len(asked)/sampleSize) {
		content, err := p.job(q, asked[i]).Load(p.study.Blobs)
		if err != nil {
			return outlook, err
		}
		requests, _ := q.judge.Requests(content, p.study.Blobs) // with none to send, there is nothing to pay
		sampled, outlook.Calls = sampled+1, outlook.Calls+len(requests)
		outlook.LikelyCostUSD = plus(outlook.LikelyCostUSD, q.judge.LikelyCost(requests))
	}
	if sampled == 0 {
		return outlook, ctx.Err()
	}
	outlook.Calls = outlook.Calls * len(asked) / sampled
	// What the judge has cost so far is the better guide where it decides how much to read or to think.
	mean, err := p.meanCost(ctx, q)
	if mean != nil && (outlook.LikelyCostUSD == nil || q.judge.Effort != "" || q.judge.Kind == config.KindAgent) {
		outlook.LikelyCostUSD = new(*mean * float64(len(asked)))
	} else if outlook.LikelyCostUSD != nil {
		*outlook.LikelyCostUSD *= float64(len(asked)) / float64(sampled)
	}
	return outlook, err
}

// asked lists the due trials for which the judge would be called.
func (p *Plan) asked(ctx context.Context, q *queue) (asked []slot) {
	declined := map[int32]bool{}
	for _, s := range q.due {
		if q.judge.Kind == judge.KindBuiltIn || ctx.Err() != nil {
			break
		}
		if _, known := declined[s.row]; !known {
			content, err := p.job(q, s).Load(p.study.Blobs)
			declined[s.row] = err != nil || q.judge.Declines(content) != nil
		}
		if !declined[s.row] {
			asked = append(asked, s)
		}
	}
	return asked
}

func (p *Plan) meanCost(ctx context.Context, q *queue) (mean *float64, err error) {
	err = p.study.View(ctx, func(tx *study.Tx) (err error) {
		mean, err = tx.MeanCost(q.id)
		return err
	})
	return mean, err
}
