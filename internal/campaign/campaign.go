package campaign

import (
	"cmp"
	"context"
	"slices"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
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
	// Wanted, if set, says which rows each judge is given.
	Wanted func(j *judge.Judge, row int) bool
	// Unstored holds the content of runs that the study lacks, by number. An order that has
	// any can only be forecast.
	Unstored map[int64]*run.Content
	// Copies maps the parents of probes to their copies among Runs.
	Copies map[int64]int64
	// Trials means trials 1 to that, or with Fresh that many beyond each run's last.
	Trials int
	Fresh  bool
	// Retry makes a trial due again if its verdict is missing for one of these causes.
	Retry []verdict.Cause
	// Limit is the most verdicts to get, over all judges; 0 is no limit.
	Limit int
	// Unnamed stores the verdicts under the judges' identities alone. They are then in no table,
	// and no name changes its meaning, until one of those judges is declared.
	Unnamed bool
	// Declare, if set, writes the judges into the config. It is called, and they get their names,
	// only once one has answered, so that a mistyped model or address leaves no judge behind.
	Declare func() error
	// CostsLike, if set, is the identity whose past costs a forecast goes by.
	CostsLike string
	// Warnings arose in making the order, and go with its result.
	Warnings finding.List
}

// Campaign is the trials of an order that were due at one moment.
type Campaign struct {
	study *study.Study
	order Order
	// contents gives each run's content hash, by the run's number in the study.
	contents map[int64]string
	// seen is the study's last attempt at that moment.
	seen     int64
	queues   []*queue
	warnings finding.List
}

// queue is one judge's share of a campaign.
type queue struct {
	judge *judge.Judge
	// id is the identity's number in the study, or 0 before it has one.
	id  int64
	due []rowTrial
	// stored counts the wanted verdicts that the study had; deferred those beyond the limit.
	stored, deferred int
	// trialsOf counts the due trials of each row, if they are grouped for the prompt cache.
	trialsOf map[int32]int
	// copied holds the answers that probing has paid for already.
	copied map[study.Trial]verdict.Attempt
}

func (q *queue) unpriced() bool { return q.judge.Spec.Model != "" && q.judge.Spec.Price == nil }

// rowTrial is a trial's number, with the row of its run in the order's table.
type rowTrial struct{ row, number int32 }

// New finds what is due of an order. It changes nothing.
func New(ctx context.Context, s *study.Study, order Order) (*Campaign, error) {
	c := &Campaign{study: s, order: order, warnings: slices.Clone(order.Warnings)}
	err := s.View(ctx, c.findDue)
	c.applyLimit()
	for _, q := range c.queues {
		q.groupRepeats()
	}
	return c, err
}

// Due counts the verdicts to get.
func (c *Campaign) Due() int {
	due := 0
	for _, q := range c.queues {
		due += len(q.due)
	}
	return due
}

func (c *Campaign) findDue(tx *study.Tx) (err error) {
	c.seen, err = tx.LastAttempt()
	if err != nil {
		return err
	}
	c.contents, err = tx.ContentHashes()
	if err != nil {
		return err
	}
	known, err := tx.Judges()
	if err != nil {
		return err
	}
	for _, j := range c.order.Judges {
		c.warnings.Add(j.Warnings...)
		c.warnIfChanged(j, known.Of(j.Name))
		if err := c.addQueue(tx, j); err != nil {
			return err
		}
	}
	return nil
}

func (c *Campaign) warnIfChanged(j *judge.Judge, history []study.StoredJudge) {
	if c.order.Unnamed || len(history) == 0 || history[0].Identity == j.Identity {
		return
	}
	result := "so it is another judge; its earlier verdicts are kept as"
	isSame := func(earlier study.StoredJudge) bool { return earlier.Identity == j.Identity }
	if slices.ContainsFunc(history, isSame) {
		result = "back to an earlier version, whose verdicts are reused; the others are kept as"
	}
	c.warnings.Addf(finding.JudgeChanged, "%s has changed (%s), %s %s",
		j.Name, judge.Differences(history[0].JudgeInfo, j.JudgeInfo), result, j.Name.Previous())
}

// addQueue gives the judge a queue, unless one with the same identity has one.
func (c *Campaign) addQueue(tx *study.Tx, j *judge.Judge) error {
	for _, other := range c.queues {
		if other.judge.Identity == j.Identity {
			c.warnings.Addf(finding.SameJudge,
				"%s is declared just as %s is, so the two share their verdicts; "+
					"--trials repeats a judge",
				j.Name, other.judge.Name)
			return nil
		}
	}
	id, _, err := tx.FindJudge(j.Identity)
	if err != nil {
		return err
	}
	standings, err := tx.Standings(id)
	if err != nil {
		return err
	}
	if err := c.reopen(tx, id, standings); err != nil {
		return err
	}
	q := &queue{judge: j, id: id}
	if err := c.shareWithCopies(tx, q, standings); err != nil {
		return err
	}
	c.fill(q, standings)
	c.queues = append(c.queues, q)
	return nil
}

// reopen takes the trials that the order wants asked again to be unanswered.
func (c *Campaign) reopen(
	tx *study.Tx, judgeID int64, standings map[study.Trial]study.Standing,
) error {
	if len(c.order.Retry) == 0 {
		return nil
	}
	causes, err := tx.MissingCauses(judgeID)
	for trial, cause := range causes {
		if slices.Contains(c.order.Retry, cause) {
			standings[trial] = study.Standing{Tried: true}
		}
	}
	return err
}

// fill puts first trials first, so that work which is cut short covers most
// runs, and retries last, so that runs which always fail hold up no others.
func (c *Campaign) fill(q *queue, standings map[study.Trial]study.Standing) {
	last := map[int64]int{}
	if c.order.Fresh {
		for trial := range standings {
			last[trial.Run] = max(last[trial.Run], trial.Number)
		}
	}
	rows := c.judgeableRows(q.judge)
	var retries []rowTrial
	for number := 1; number <= c.order.Trials; number++ {
		for _, row := range rows {
			t := rowTrial{row, int32(last[c.order.Runs.Stored[row]] + number)}
			switch standing := standings[c.trial(q, t)]; {
			case standing.Answered && !c.outdated(q, t, standing):
				q.stored++
			case standing.Tried:
				retries = append(retries, t)
			default:
				q.due = append(q.due, t)
			}
		}
	}
	q.due = append(q.due, retries...)
}

func (c *Campaign) judgeableRows(j *judge.Judge) (rows []int32) {
	runs := c.order.Runs
	left := 0
	for row, id := range runs.Stored {
		switch {
		case c.order.Wanted != nil && !c.order.Wanted(j, row):
		case c.contents[id] != "" || c.order.Unstored[id] != nil || j.SelfReports():
			rows = append(rows, int32(row))
		default:
			left++
		}
	}
	if left > 0 {
		c.warnings.Addf(finding.NothingRecorded, "%d of the %d runs have no instruction or steps "+
			"in the study, so there is nothing of them to judge", left, runs.Len())
	}
	return rows
}

// outdated reports whether a verdict of self-report no longer fits the run's claim,
// as happens when a claim is later read from the final message.
func (c *Campaign) outdated(q *queue, t rowTrial, standing study.Standing) bool {
	return q.judge.SelfReports() &&
		standing.Outcome != judge.Believe(c.order.Runs.Claim[t.row]).Outcome
}

// applyLimit shares the limit evenly, so that judges are tried on the same runs.
func (c *Campaign) applyLimit() {
	if c.order.Limit == 0 {
		return
	}
	shortestFirst := slices.SortedStableFunc(slices.Values(c.queues), func(a, b *queue) int {
		return cmp.Compare(len(a.due), len(b.due))
	})
	left := c.order.Limit
	for i, q := range shortestFirst {
		sharers := len(c.queues) - i
		share := min(len(q.due), left/sharers+min(left%sharers, 1))
		q.deferred = len(q.due) - share
		q.due = q.due[:share]
		left -= share
	}
}

func (c *Campaign) trial(q *queue, t rowTrial) study.Trial {
	return study.Trial{Run: c.order.Runs.Stored[t.row], Judge: q.id, Number: int(t.number)}
}

func (c *Campaign) job(q *queue, t rowTrial) job.Job {
	j := job.Job{Identity: q.judge.Identity, Repeats: q.sends(t) > 1}
	if q.judge.SelfReports() {
		j.Claim = c.order.Runs.Claim[t.row]
	} else {
		j.Content = c.contents[c.order.Runs.Stored[t.row]]
	}
	return j
}
