package workspace

import (
	"context"
	"errors"
	"strings"

	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/workspace/improve"
)

// ImproveForecast is the most that the rest of a search would take, and what it could show.
type ImproveForecast struct {
	campaign.Outlook
	Steps []ImproveStep `json:"steps"`
	ImprovePlan
}

// ImproveStep is one kind of call in a search.
type ImproveStep struct {
	Step string `json:"step"`
	campaign.Outlook
}

// ForecastImprove follows a search as far as its answers are stored, and counts the rest as if
// every round were made and gave a better candidate. It needs no key and changes nothing.
func (w *Workspace) ForecastImprove(ctx context.Context, o ImproveOrder) (*ImproveForecast, error) {
	t, err := w.newTuning(ctx, o, nil)
	if err != nil {
		return nil, err
	}
	f := &ImproveForecast{Outlook: campaign.Outlook{LikelyCostUSD: new(0.0)}}
	if t.plan.Detectable.TooSmall == "" {
		if err = t.search.Run(ctx, t); errors.Is(err, errCallsDue) {
			err = t.forecast(ctx, f)
		}
	}
	if err == nil {
		err = t.updatePlan(ctx)
	}
	f.ImprovePlan = t.plan
	return f, err
}

func (t *tuning) forecast(ctx context.Context, f *ImproveForecast) (err error) {
	s, parts := &t.search, t.search.Parts
	judged := func(step, prompt string, runs *table.Table, times int) {
		if err == nil && times > 0 {
			var outlook campaign.Outlook
			outlook, err = t.outlook(ctx, prompt, runs)
			f.add(step, outlook, times)
		}
	}
	const oldPrompt = "the old prompt"
	choice := s.Choice
	if choice == "" {
		// A rewrite is usually longer, by a few paragraphs.
		choice = s.Original + strings.Repeat(" more", 300)
		rounds := s.MaxRounds - len(s.Rounds)
		writer, writerErr := t.writerOutlook(ctx)
		err = writerErr
		judged(oldPrompt, s.Original, parts.Train, 1)
		judged(oldPrompt, s.Original, parts.Dev, 1)
		f.add("the writer", writer, rounds)
		judged("candidates on dev", choice, parts.Dev, rounds)
		judged("candidates on train", choice, parts.Train, min(rounds, s.MaxRounds-1))
	}
	judged(oldPrompt, s.Original, parts.Test, 1)
	judged("the choice on test", choice, parts.Test, 1)
	return err
}

func (f *ImproveForecast) add(step string, once campaign.Outlook, times int) {
	at := 0
	for at < len(f.Steps) && f.Steps[at].Step != step {
		at++
	}
	if at == len(f.Steps) {
		f.Steps = append(f.Steps, ImproveStep{step, campaign.Outlook{LikelyCostUSD: new(0.0)}})
	}
	for range times {
		for _, sum := range []*campaign.Outlook{&f.Outlook, &f.Steps[at].Outlook} {
			sum.Due += once.Due
			sum.Calls += once.Calls
			sum.LikelyCostUSD = verdict.AddCosts(sum.LikelyCostUSD, once.LikelyCostUSD)
		}
	}
}

func (t *tuning) outlook(
	ctx context.Context, prompt string, runs *table.Table,
) (outlook campaign.Outlook, err error) {
	j, err := t.withPrompt(prompt)
	if err != nil {
		return outlook, err
	}
	order, _, err := t.orderOf(ctx, j, runs)
	if err != nil {
		return outlook, err
	}
	order.CostsLike = t.judge.Identity
	due, err := campaign.New(ctx, t.w.study, order)
	if err != nil {
		return outlook, err
	}
	forecast, err := due.Forecast(ctx)
	if err != nil {
		return outlook, err
	}
	return forecast.Outlook, nil
}

// writerOutlook sizes one request by a full batch of train runs.
func (t *tuning) writerOutlook(ctx context.Context) (outlook campaign.Outlook, err error) {
	request, train := improve.Request{Prompt: t.search.Original}, t.search.Parts.Train.Stored
	for _, id := range train[:min(len(train), improve.BatchSize)] {
		request.Examples = append(request.Examples, improve.Example{Run: id})
	}
	workload := runner.Workload{Judge: t.writer.Judge(), Len: 1}
	workload.Requests = func(int) ([]ask.Packet, error) {
		call, err := t.callOf(ctx, request)
		if err != nil {
			return nil, err
		}
		return []ask.Packet{call.Sent}, nil
	}
	outlook.Calls, outlook.LikelyCostUSD, err = runner.Forecast(ctx, workload)
	outlook.Due = outlook.Calls
	return outlook, err
}
