package panel

import (
	"cmp"
	"slices"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// VoteOf is a judge's vote on a run: the majority of its trials.
func VoteOf(j *table.Judge, row int) verdict.Outcome {
	passes, returned := j.Votes(row)
	return Tally{Passes: passes, Fails: returned - passes}.Vote()
}

// IdentityOf is the identity of a rule over judges as they stand in a table.
func IdentityOf(rule Rule, judges []*table.Judge) string {
	members := make([]Member, len(judges))
	for i, j := range judges {
		members[i] = Member{Name: j.Name.String(), Identity: j.Identity, Threshold: j.Threshold}
	}
	return Identify(rule, members)
}

// Measured is the panel as a judge to be measured. It has a verdict only where
// every member voted: the runs that fewer votes settle all fall the same way,
// and would bias its rates.
func Measured(name string, rule Rule, members []*table.Judge) *table.Judge {
	return combine(name, rule, members, func(votes Tally) bool { return votes.Passes+votes.Fails == len(members) })
}

// InUse is the panel as a judge to be obeyed. It has a verdict wherever the
// missing votes could not change it.
func InUse(name string, rule Rule, members []*table.Judge) *table.Judge {
	return combine(name, rule, members, func(votes Tally) bool { return rule.Decide(votes, len(members)) != verdict.Missing })
}

func combine(name string, rule Rule, members []*table.Judge, enough func(Tally) bool) *table.Judge {
	b := &table.JudgeBuilder{Judge: table.Judge{JudgeInfo: verdict.JudgeInfo{Name: verdict.NameOf(name), Kind: Kind, Identity: IdentityOf(rule, members)}}}
	runs := len(members[0].Start) - 1
	for row := range runs {
		var votes Tally
		for _, j := range members {
			votes.Add(VoteOf(j, row))
		}
		v := verdict.Verdict{Outcome: rule.Decide(votes, len(members))}
		if !enough(votes) {
			v = verdict.Absent(whyNoVerdict(members, row), "")
		}
		if v.Cause == verdict.NotJudged {
			continue
		}
		i := b.Add(row, 1, v)
		if cost, known := costOf(members, row); known {
			b.Cost.Set(i, cost)
		}
	}
	combined := b.Build(runs)
	for _, j := range members {
		combined.Fit.Include(j.Fit)
	}
	return combined
}

// whyNoVerdict names the cause that withheld a vote, whatever the members' order.
func whyNoVerdict(members []*table.Judge, row int) verdict.Cause {
	var causes []verdict.Cause
	for _, j := range members {
		from, to := j.Verdicts(row)
		switch _, returned := j.Votes(row); {
		case from == to:
			return verdict.NotJudged
		case returned == 0:
			causes = append(causes, j.CauseOf(from))
		case VoteOf(j, row) == verdict.Missing:
			causes = append(causes, verdict.Conflict)
		}
	}
	return slices.Min(causes)
}

func costOf(members []*table.Judge, row int) (total float64, known bool) {
	for _, j := range members {
		from, to := j.Verdicts(row)
		for i := from; i < to; i++ {
			cost, priced := j.Cost.At(i)
			if !priced && j.Outcome[i] != verdict.Missing {
				return 0, false
			}
			total, known = total+cost, known || priced
		}
	}
	return total, known
}

// Expense is what one vote of a judge takes, to go by its stored verdicts.
type Expense struct {
	// Trials is the commonest number of trials on a run, and at least 1.
	Trials int
	// USD is the mean cost of that many trials, where Priced.
	USD    float64
	Priced bool
}

// ExpenseOf reads a judge's expense from its verdicts.
func ExpenseOf(j *table.Judge) Expense {
	e := Expense{Trials: 1}
	runsWith := map[int]int{}
	for row := range len(j.Start) - 1 {
		if from, to := j.Verdicts(row); to > from {
			trials := to - from
			if runsWith[trials]++; cmp.Or(runsWith[trials]-runsWith[e.Trials], e.Trials-trials) > 0 {
				e.Trials = trials
			}
		}
	}
	var total, priced float64
	for i := range j.Outcome {
		if cost, known := j.Cost.At(i); known {
			total, priced = total+cost, priced+1
		}
	}
	if priced > 0 {
		e.USD, e.Priced = total/priced*float64(e.Trials), true
	}
	return e
}

// Compare orders expenses from the cheapest up. An unknown price comes last.
func (e Expense) Compare(other Expense) int {
	switch {
	case e.Priced == other.Priced:
		return cmp.Compare(e.USD, other.USD)
	case e.Priced:
		return -1
	}
	return 1
}
