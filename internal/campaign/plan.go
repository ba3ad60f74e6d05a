// Package campaign works out which verdicts are due, hands them to an executor
// within a budget, and stores each as it arrives.
package campaign

import (
	"cmp"
	"context"
	"slices"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
)

// Order says which verdicts are wanted.
type Order struct {
	Judges []*judge.Judge
	// Runs is a table from the study.
	Runs *table.Table
	// Trials means trials 1 to that, or with Fresh that many beyond each run's last.
	Trials int
	Fresh  bool
	// Limit is the most verdicts to get, over all judges; 0 is no limit.
	Limit int
}

// Plan is what was due of an order at one moment. Making it changes nothing.
type Plan struct {
	study    *study.Study
	order    Order
	contents map[int64]string
	// seen is the study's last attempt at that moment.
	seen     int64
	queues   []*queue
	warnings finding.List
}

// queue is one judge's share of a plan.
type queue struct {
	judge *judge.Judge
	// id is the identity's number in the study, or 0 before it has one.
	id  int64
	due []slot
	// stored counts the wanted verdicts that the study had; deferred those beyond the limit.
	stored, deferred int
}

// slot is a trial on the run in a row.
type slot struct{ row, trial int32 }

// NewPlan finds what is due.
func NewPlan(ctx context.Context, s *study.Study, order Order) (*Plan, error) {
	p := &Plan{study: s, order: order}
	err := s.View(ctx, func(tx *study.Tx) (err error) {
		if p.seen, err = tx.LastAttempt(); err != nil {
			return err
		}
		if p.contents, err = tx.ContentHashes(); err != nil {
			return err
		}
		known, err := tx.Judges()
		if err != nil {
			return err
		}
		for _, j := range order.Judges {
			p.warnings.Add(j.Warnings...)
			p.noteChange(j, known.Of(j.Name))
			if err := p.addQueue(tx, j); err != nil {
				return err
			}
		}
		return nil
	})
	p.applyLimit()
	return p, err
}

// Due counts the verdicts to get.
func (p *Plan) Due() int {
	due := 0
	for _, q := range p.queues {
		due += len(q.due)
	}
	return due
}

func (p *Plan) noteChange(j *judge.Judge, history []study.StoredJudge) {
	if len(history) == 0 || history[0].Identity == j.Identity {
		return
	}
	p.warnings.Addf("judge_changed", "%s has changed (%s), so it is another judge; its earlier verdicts are kept as %s",
		j.Name, judge.Differences(history[0].JudgeInfo, j.JudgeInfo), j.Name.Previous())
}

func (p *Plan) addQueue(tx *study.Tx, j *judge.Judge) (err error) {
	if at := slices.IndexFunc(p.queues, func(q *queue) bool { return q.judge.Identity == j.Identity }); at >= 0 {
		p.warnings.Addf("same_judge", "%s is declared just as %s is, so the two share their verdicts; --trials repeats a judge", j.Name, p.queues[at].judge.Name)
		return nil
	}
	q := &queue{judge: j}
	if q.id, _, err = tx.FindJudge(j.Identity); err != nil {
		return err
	}
	standings, err := tx.Standings(q.id)
	p.fill(q, standings)
	p.queues = append(p.queues, q)
	return err
}

// fill puts first trials first, so that work which is cut short covers most
// runs, and retries last, so that runs which always fail hold up no others.
func (p *Plan) fill(q *queue, standings map[study.Trial]study.Standing) {
	last := map[int64]int{}
	if p.order.Fresh {
		for trial := range standings {
			last[trial.Run] = max(last[trial.Run], trial.Number)
		}
	}
	rows := p.judgeable(q.judge)
	var retries []slot
	for number := 1; number <= p.order.Trials; number++ {
		for _, row := range rows {
			s := slot{row, int32(last[p.order.Runs.Stored[row]] + number)}
			switch standing := standings[p.trial(q, s)]; {
			case standing.Answered && !p.outdated(q, s, standing):
				q.stored++
			case standing.Tried:
				retries = append(retries, s)
			default:
				q.due = append(q.due, s)
			}
		}
	}
	q.due = append(q.due, retries...)
}

func (p *Plan) judgeable(j *judge.Judge) (rows []int32) {
	for row, id := range p.order.Runs.Stored {
		if p.contents[id] != "" || j.SelfReports() {
			rows = append(rows, int32(row))
		}
	}
	if left := p.order.Runs.Len() - len(rows); left > 0 {
		p.warnings.Addf("nothing_recorded", "%d of the %d runs have no instruction or steps in the study, so there is nothing of them to judge", left, p.order.Runs.Len())
	}
	return rows
}

// outdated is true of self-report once a claim has been read from the final message.
func (p *Plan) outdated(q *queue, s slot, standing study.Standing) bool {
	return q.judge.SelfReports() && standing.Outcome != judge.Believe(p.order.Runs.Claim[s.row]).Outcome
}

// applyLimit shares the limit evenly, so that judges are tried on the same runs.
func (p *Plan) applyLimit() {
	if p.order.Limit == 0 {
		return
	}
	left := p.order.Limit
	shortestFirst := slices.SortedStableFunc(slices.Values(p.queues), func(a, b *queue) int { return cmp.Compare(len(a.due), len(b.due)) })
	for i, q := range shortestFirst {
		others := len(p.queues) - i
		share := min(len(q.due), left/others+min(left%others, 1))
		q.due, q.deferred, left = q.due[:share], len(q.due)-share, left-share
	}
}

func (p *Plan) trial(q *queue, s slot) study.Trial {
	return study.Trial{Run: p.order.Runs.Stored[s.row], Judge: q.id, Number: int(s.trial)}
}

func (p *Plan) job(q *queue, s slot) job.Job {
	j := job.Job{Identity: q.judge.Identity}
	if q.judge.SelfReports() {
		j.Claim = p.order.Runs.Claim[s.row]
	} else {
		j.Content = p.contents[p.order.Runs.Stored[s.row]]
	}
	return j
}

func (q *queue) tally() *Tally {
	return &Tally{Name: q.judge.Name.String(), Identity: q.judge.Identity, Stored: q.stored, Due: q.deferred + len(q.due), Causes: map[verdict.Cause]int{}}
}
