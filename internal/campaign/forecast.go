package campaign

import (
	"cmp"
	"context"

	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/study"
)

// Forecast is what a campaign would take.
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
	// Unpriced is as in Tally.
	Unpriced bool `json:"-"`
	Outlook
}

// Forecast needs no key, makes no call and changes nothing.
func (c *Campaign) Forecast(ctx context.Context) (*Forecast, error) {
	f := &Forecast{Runs: c.order.Runs.Len(), Warnings: c.warnings}
	f.LikelyCostUSD = new(0.0)
	for _, q := range c.queues {
		outlook, err := c.outlook(ctx, q)
		if err != nil {
			return nil, err
		}
		f.Judges = append(f.Judges, JudgeForecast{
			Name:     q.judge.Name.String(),
			Identity: q.judge.Identity,
			Stored:   q.stored,
			Unpriced: q.unpriced(),
			Outlook:  outlook,
		})
		f.Due += outlook.Due
		f.Calls += outlook.Calls
		f.LikelyCostUSD = verdict.AddCosts(f.LikelyCostUSD, outlook.LikelyCostUSD)
	}
	return f, nil
}

func (c *Campaign) outlook(ctx context.Context, q *queue) (Outlook, error) {
	trials := c.trialsWithCalls(ctx, q)
	workload := runner.Workload{Judge: q.judge, Len: len(trials)}
	workload.Requests = func(i int) ([]ask.Packet, error) {
		content, err := c.content(q, trials[i])
		if err != nil {
			return nil, err
		}
		// An error means that nothing would be sent, and so nothing paid.
		requests, _ := q.judge.Requests(content, c.study.Blobs)
		if len(requests) == 2 && c.firstAnswer(ctx, q, trials[i]) != nil {
			requests = requests[1:]
		}
		return requests, nil
	}
	workload.Sends = func(i int) int { return q.sends(trials[i]) }
	err := c.study.View(ctx, func(tx *study.Tx) error {
		like, _, err := tx.FindJudge(cmp.Or(c.order.CostsLike, q.judge.Identity))
		if err == nil {
			workload.MeanCostUSD, err = tx.MeanCost(like)
		}
		return err
	})
	if err != nil {
		return Outlook{}, err
	}
	calls, cost, err := runner.Forecast(ctx, workload)
	return Outlook{Due: len(q.due), Calls: calls, LikelyCostUSD: cost}, err
}

func (c *Campaign) content(q *queue, t rowTrial) (*run.Content, error) {
	if unstored := c.order.Unstored[c.order.Runs.Stored[t.row]]; unstored != nil {
		return unstored, nil
	}
	return c.job(q, t).Load(c.study.Blobs)
}

// trialsWithCalls lists the due trials for which the judge would be called.
func (c *Campaign) trialsWithCalls(ctx context.Context, q *queue) (trials []rowTrial) {
	if q.judge.Kind == judge.KindBuiltIn {
		return nil
	}
	declined := map[int32]bool{}
	for _, t := range q.due {
		if ctx.Err() != nil {
			break
		}
		if _, known := declined[t.row]; !known {
			content, err := c.content(q, t)
			declined[t.row] = err != nil || q.judge.Declines(content) != nil
		}
		if _, paid := q.copied[c.trial(q, t)]; !paid && !declined[t.row] {
			trials = append(trials, t)
		}
	}
	return trials
}
