package audit

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/study"
)

// Spending says how an audit's calls are made.
type Spending struct {
	// Width is how many are in flight at once.
	Width int
	// Limit is the most to make; 0 is no limit.
	Limit  int
	Budget *campaign.Budget
	// DryRun makes none, and guesses their cost.
	DryRun bool
	// Start, if set, is told how many calls are due, and returns what to tell how many are done.
	Start func(due int) (progress func(done int))
}

// question is one call that is due.
type question struct {
	to     *consultant
	packet func() (ask.Packet, error)
	// store reads the answer. Where the call has a cause, text says what went wrong.
	store func(tx *study.Tx, call *ledger.CallRecord, text string) error
}

type answer struct {
	question
	call ledger.CallRecord
	text string
	err  error
}

// mostFailures in a row, beyond those in flight together, stop the calls to one model.
const mostFailures = 20

// exclusively keeps a second process from paying for the same calls.
func exclusively(s *study.Study, work func() error) error {
	lock := flock.New(filepath.Join(s.Dir, study.DataDir, "audit.lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return errors.New("another process is making this study's audit calls: wait for it to end")
	}
	return errors.Join(work(), lock.Unlock())
}

// caller puts the questions, and stores each answer as it arrives.
type caller struct {
	Spending
	result.Calls
	study    *study.Study
	waiting  []question
	progress func(int)
	failures map[*consultant]int
	// trouble is the last thing that went wrong with each model.
	trouble map[string]string
}

// put returns an error only if the work could not start, or the study could not be written.
func put(ctx context.Context, s *study.Study, questions []question, spending Spending) (result.Calls, error) {
	c := &caller{Spending: spending, study: s, waiting: questions, progress: func(int) {}, failures: map[*consultant]int{}, trouble: map[string]string{}}
	c.Calls = result.Calls{Due: len(questions), CostUSD: new(0.0), Missing: map[string]int{}, Forecast: spending.DryRun}
	if c.Limit > 0 {
		c.waiting = questions[:min(len(questions), c.Limit)]
	}
	if c.DryRun {
		c.forecast()
		return c.Calls, nil
	}
	if err := c.open(ctx); err != nil {
		return c.Calls, err
	}
	wanted := len(c.waiting)
	if c.Start != nil {
		c.progress = c.Start(wanted)
	}
	calling, stop := context.WithCancel(ctx)
	defer stop()
	err := campaign.Pool(c.Width, func(answers []answer, free int) ([]question, bool, error) {
		if err := c.keep(context.WithoutCancel(ctx), answers); err != nil {
			stop()
			return nil, false, err
		}
		return c.next(ctx, free), false, nil
	}, func(q question) answer { return c.ask(calling, q) })
	if c.Answered < wanted {
		c.Unfinished = c.whyUnfinished(ctx)
	}
	return c.Calls, err
}

func (c *caller) forecast() {
	for _, q := range c.waiting {
		if packet, err := q.packet(); err == nil {
			c.addCost(q.to.judge.LikelyCost([]ask.Packet{packet}))
		}
	}
	c.Due = len(c.waiting)
}

func (c *caller) addCost(usd *float64) {
	if usd == nil || c.CostUSD == nil {
		c.CostUSD = nil
	} else {
		*c.CostUSD += *usd
	}
}

// open finds what is wrong with any model before money is spent.
func (c *caller) open(ctx context.Context) (err error) {
	for _, q := range c.waiting {
		to := q.to
		if to.asker != nil {
			continue
		}
		if c.Budget != nil && !to.judge.Priced() {
			return bad.Errorf("--budget cannot be kept, since the price of %s is unknown: declare its price, or its price_per_call", to.Name)
		}
		if to.asker, err = judge.Asker(ctx, to.judge.Spec, to.env); err != nil {
			return fmt.Errorf("%s: %w", to.Name, err)
		}
	}
	return nil
}

func (c *caller) next(ctx context.Context, free int) (next []question) {
	for len(next) < free && len(c.waiting) > 0 && ctx.Err() == nil && c.Budget.Allows() {
		c.Budget.Start()
		next, c.waiting = append(next, c.waiting[0]), c.waiting[1:]
	}
	return next
}

func (c *caller) ask(ctx context.Context, q question) answer {
	text, a, err := q.to.judge.Consult(ctx, q.to.asker, q.packet, c.study.Blobs)
	if a.Cause != "" {
		text = a.Reason
	}
	return answer{q, ledger.CallRecord{Cause: a.Cause, Retry: a.Retry, Usage: a.Usage, Prompt: a.Prompt, Reply: a.Reply, Logs: a.Logs}, text, err}
}

func (c *caller) keep(ctx context.Context, answers []answer) error {
	if len(answers) == 0 {
		return nil
	}
	return c.study.Update(ctx, func(tx *study.Tx) error {
		for _, a := range answers {
			if err := a.store(tx, &a.call, a.text); err != nil {
				return err
			}
			c.count(a)
		}
		c.progress(c.Answered)
		return nil
	})
}

func (c *caller) count(a answer) {
	cost := a.call.Usage.CostUSD
	c.Budget.Settle(cost, a.call.Cause)
	if cost != nil || !a.call.Retry {
		c.addCost(cost)
	}
	if a.call.Retry {
		c.failures[a.to]++
		c.trouble[a.to.Name] = a.text
	} else {
		c.Answered, c.Due, c.failures[a.to] = c.Answered+1, c.Due-1, 0
	}
	if a.call.Cause != "" && !a.call.Retry {
		c.Missing[string(a.call.Cause)]++
	}
	if a.err != nil {
		c.trouble[a.to.Name] = a.err.Error()
	}
	if a.err != nil || c.failures[a.to] >= mostFailures+c.Width {
		c.waiting = slices.DeleteFunc(c.waiting, func(q question) bool { return q.to == a.to })
	}
}

func (c *caller) whyUnfinished(ctx context.Context) string {
	if ctx.Err() != nil {
		return "interrupted"
	}
	var reasons []string
	for name, trouble := range c.trouble {
		reasons = append(reasons, fmt.Sprintf("%s was not heard: %.300s", name, trouble))
	}
	if slices.Sort(reasons); c.Budget.Spent() {
		reasons = append(reasons, "the budget is spent")
	}
	return strings.Join(reasons, "; ")
}
