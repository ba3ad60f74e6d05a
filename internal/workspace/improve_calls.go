package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace/improve"
)

// errCallsDue ends a search at a step whose calls were not all made.
var errCallsDue = errors.New("calls are still due")

// mostTries is how many commands ask for a verdict in vain before it counts as missing. Without a
// limit, a prompt that always times out on one run would hold a search up for ever.
const mostTries = 3

// spending is what one command may spend on a search, and has.
type spending struct {
	Execution
	leases     runner.Leases
	begun      bool
	calls      int
	costUSD    *float64
	unfinished []string
}

func (s *spending) stop(reasons ...string) error {
	s.unfinished = append(s.unfinished, reasons...)
	return errCallsDue
}

// mayCall fails with errCallsDue in a dry run and at the limit. Before the first call it checks
// both models, so that neither is paid if the other has no key or no price.
func (t *tuning) mayCall(ctx context.Context) error {
	if t.spending == nil || t.order.Limit > 0 && t.calls >= t.order.Limit {
		return errCallsDue
	}
	if t.begun {
		return nil
	}
	t.begun = true
	if t.use == nil {
		writer := []runner.Queue{&improve.Call{Writer: t.writer}}
		if _, err := runner.Open(ctx, t.w.study, writer, runner.Options{Budget: t.Budget}); err != nil {
			return err
		}
	}
	if err := runner.CheckPriced(t.judge, t.Budget); err != nil {
		return err
	}
	// Candidates share this client, and so what it learns of the server's rate.
	if err := t.judge.Open(ctx); err != nil {
		return err
	}
	if d := t.plan.Detectable; d.To == nil {
		t.plan.Warnings.Addf(finding.GainUndetectable, "with failed runs of only %s, even a "+
			"perfect prompt would probably not be shown to be better: first %s",
			words.Counted(d.FailedTasks, "held-out task"), d.Remedy)
	}
	// The user hears of these now, while the search can still be stopped.
	t.w.Observer.Warn(t.plan.Warnings.Only(
		finding.TunedAgain, finding.InstructionShared, finding.GainUndetectable))
	return nil
}

func (t *tuning) withPrompt(prompt string) (*judge.Judge, error) {
	if prompt == t.search.Original {
		return t.judge, nil
	}
	return t.judge.WithPrompt(prompt)
}

// orderOf asks for trial 1 alone. A later one may have been asked for because of what the first said.
func (t *tuning) orderOf(
	ctx context.Context, j *judge.Judge, runs *table.Table,
) (order campaign.Order, due *campaign.Campaign, err error) {
	var failed map[int64]int
	err = t.w.view(ctx, func(tx *study.Tx) (err error) {
		failed, err = tx.FailedFirstTrials(j.Identity)
		return err
	})
	if err != nil {
		return order, nil, err
	}
	order = campaign.Order{
		Judges: []*judge.Judge{j}, Runs: runs, Trials: 1, Unnamed: j != t.judge,
		Wanted: func(_ *judge.Judge, row int) bool { return failed[runs.Stored[row]] < mostTries },
	}
	due, err = campaign.New(ctx, t.w.study, order)
	return order, due, err
}

// Verdicts gets those that the study lacks, and reads them all.
func (t *tuning) Verdicts(
	ctx context.Context, prompt string, runs *table.Table,
) (verdicts *table.Judge, err error) {
	j, err := t.withPrompt(prompt)
	if err != nil {
		return nil, err
	}
	order, due, err := t.orderOf(ctx, j, runs)
	if err == nil && due.Due() > 0 {
		err = t.getVerdicts(ctx, order)
	}
	if err != nil {
		return nil, err
	}
	err = t.w.view(ctx, func(tx *study.Tx) (err error) {
		verdicts, err = t.stored(tx, j, runs)
		return err
	})
	return verdicts, err
}

func (t *tuning) getVerdicts(ctx context.Context, order campaign.Order) error {
	if err := t.mayCall(ctx); err != nil {
		return err
	}
	if order.Unnamed {
		t.w.Observer.Notef("judging %d runs with a new prompt", order.Runs.Len())
	}
	order.Limit = max(t.order.Limit-t.calls, 0)
	summary, err := t.w.runCampaign(ctx, order, t.Execution, &job.Local{Blobs: t.w.study.Blobs}, "")
	if err != nil {
		return err
	}
	tally := summary.Judges[0]
	t.calls += tally.New
	t.costUSD = verdict.AddCosts(t.costUSD, tally.CostUSD)
	t.plan.Warnings.Add(summary.Warnings.Only(finding.JudgeChanged, finding.ScoreScale)...)
	_, left, err := t.orderOf(context.WithoutCancel(ctx), order.Judges[0], order.Runs)
	if err != nil || left.Due() == 0 && tally.Stopped == "" {
		return err
	}
	t.plan.Warnings.Add(summary.Warnings.Only(finding.MissingVerdicts)...)
	return t.stop(summary.Unfinished...)
}

// stored names each prompt by its identity, since the judge's name may come to mean the new one.
func (t *tuning) stored(tx *study.Tx, j *judge.Judge, runs *table.Table) (*table.Judge, error) {
	info := j.JudgeInfo
	info.Name = info.Name.At(verdict.ShortIdentity(info.Identity))
	verdicts, err := tx.FirstTrials(info, runs)
	if err == nil && t.threshold != nil && verdicts.Score.Any() {
		verdicts.ApplyThreshold(*t.threshold)
	}
	return verdicts, err
}

// Rewrite asks the writer, unless it has answered that very request, and screens its candidate.
func (t *tuning) Rewrite(
	ctx context.Context, request improve.Request,
) (prompt, rejected string, err error) {
	call, err := t.callOf(ctx, request)
	if err != nil {
		return "", "", err
	}
	var answer *improve.Answer
	read := func(tx *study.Tx) (err error) {
		answer, err = call.Stored(tx)
		return err
	}
	if err = t.w.view(ctx, read); err == nil && answer == nil {
		if err = t.askWriter(ctx, call); err == nil {
			err = t.w.view(ctx, read)
		}
	}
	if err != nil {
		return "", "", err
	}
	if answer.Prompt == "" || answer.Prompt == t.search.Original {
		return answer.Prompt, answer.Lacking, nil
	}
	rejected, err = t.screen(ctx, answer.Prompt)
	if err != nil || rejected != "" || t.spending == nil {
		return answer.Prompt, rejected, err
	}
	return answer.Prompt, "", t.markTuned(ctx, answer.Prompt)
}

func (t *tuning) callOf(ctx context.Context, request improve.Request) (*improve.Call, error) {
	j, err := t.withPrompt(request.Prompt)
	if err != nil {
		return nil, err
	}
	call := &improve.Call{Writer: t.writer, Request: request, Study: t.w.study}
	return call, t.w.view(ctx, func(tx *study.Tx) (err error) {
		call.Sent, err = t.writer.Packet(tx, request, j.Identity)
		return err
	})
}

func (t *tuning) askWriter(ctx context.Context, call *improve.Call) error {
	if err := t.mayCall(ctx); err != nil {
		return err
	}
	t.w.Observer.Notef("round %d of %d: %s is rewriting the prompt",
		call.Request.Round, t.order.Rounds, t.plan.Writer)
	options := runner.Options{Width: 1, Budget: t.Budget}
	r, err := runner.Open(ctx, t.w.study, []runner.Queue{call}, options)
	if err != nil {
		return err
	}
	report, err := r.Run(ctx, t.leases, nil)
	if err != nil {
		return err
	}
	tally := report.Tallies[0]
	t.calls += tally.Answered + tally.Failed
	t.costUSD = verdict.AddCosts(t.costUSD, tally.CostUSD)
	switch {
	case tally.Stopped != nil:
		return t.stop(fmt.Sprintf("the writer %s was stopped: %v", t.plan.Writer, tally.Stopped))
	case tally.Answered > 0:
		return nil
	case report.Interrupted:
		return t.stop("interrupted")
	case report.OutOfBudget:
		return t.stop(t.Budget.RanOut())
	}
	return t.stop(fmt.Sprintf("the writer %s gave no answer: %s", t.plan.Writer, tally.LastFailure))
}

// screen says why a candidate may not be tried, or is empty.
func (t *tuning) screen(ctx context.Context, candidate string) (rejected string, err error) {
	screen, parts := improve.NewScreen(candidate, t.search.Original), t.search.Parts
	rejected = screen.Fault()
	err = t.w.view(ctx, func(tx *study.Tx) error {
		for _, id := range slices.Concat(parts.Train.Stored, parts.Dev.Stored, parts.Test.Stored) {
			if rejected != "" {
				break
			}
			r, runErr := tx.Run(id)
			checked, labelErr := tx.Label(id)
			if err := errors.Join(runErr, labelErr); err != nil {
				return err
			}
			rejected = screen.Copies(r, checked)
		}
		return nil
	})
	return rejected, err
}

// markTuned stores a candidate's fit before it has any verdict, so that whoever declares it, under
// whatever name, never gets figures from the tasks that made it.
func (t *tuning) markTuned(ctx context.Context, prompt string) error {
	j, err := t.withPrompt(prompt)
	if err != nil {
		return err
	}
	tuned := study.TunedPrompt{
		Subject: promptSubject(j.JudgeInfo), Text: prompt, Original: t.search.Original,
	}
	return t.w.update(ctx, func(tx *study.Tx) error { return tx.AddTunedPrompt(tuned, t.fit) })
}

// BeginTest records the use. The same two prompts on other runs or labels are a further one.
func (t *tuning) BeginTest(ctx context.Context, prompt string) error {
	j, err := t.withPrompt(prompt)
	if err != nil {
		return err
	}
	test := t.search.Parts.Test
	subject := []byte(t.judge.Identity + j.Identity)
	for row := range test.Len() {
		subject = fmt.Appendf(subject, "%q%d", test.Key(row), test.Passed[row])
	}
	t.use = &study.TestUse{
		Purpose: study.PromptTried, Subject: blob.Hash(subject),
		Judge: t.plan.Judge, Identity: j.Identity,
	}
	if t.spending == nil {
		return nil
	}
	return t.w.update(ctx, func(tx *study.Tx) error {
		_, err := tx.UseTestTasks(*t.use)
		return err
	})
}
