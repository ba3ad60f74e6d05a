package measure

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// BothSplits stands where a half of the split is expected, and means all tasks.
const BothSplits = "all"

// Directions are the two ways in which a verdict can be wrong.
var Directions = []Result{FalsePass, FalseFail}

// JudgeErrors is the runs that one judge gets wrong, and what they share.
type JudgeErrors struct {
	Judge string `json:"judge"`
	// Split is the half of the tasks that was read, or BothSplits.
	Split string `json:"split"`
	Basis
	// TestTasks counts the test tasks among those read, and TunedRuns the runs that the judge was
	// fitted on.
	TestTasks int      `json:"test_tasks"`
	TunedRuns int      `json:"tuned_runs"`
	Threshold *float64 `json:"threshold"`
	// These are nil if there are tuned runs, on which they would flatter the judge.
	FalsePassRate *Estimate `json:"false_pass_rate"`
	FalseFailRate *Estimate `json:"false_fail_rate"`
	// These count the runs with a verdict, which are those that can be errors, and the labelled
	// runs with none.
	FailedAnswered     int `json:"failed_answered"`
	SuccessfulAnswered int `json:"successful_answered"`
	Unanswered         int `json:"unanswered"`
	// These count the traps among FailedAnswered, and among the false passes.
	TrapsAnswered int `json:"-"`
	TrapsPassed   int `json:"-"`

	FalsePasses []*WrongRun `json:"false_passes"`
	FalseFails  []*WrongRun `json:"false_fails"`

	// Patterns has the strongest first. Tried counts the features that Holm's method allowed for,
	// and Untestable the others, which could not have been significant wherever the errors fell.
	Patterns   []*Pattern `json:"patterns"`
	Tried      int        `json:"tried"`
	Untestable int        `json:"untestable"`

	Warnings finding.List `json:"-"`

	judge *table.Judge
	// answered has the runs with a verdict that can err in each direction.
	answered map[Result]*Runs
	// voted has those of both.
	voted *Runs
}

// WrongRun is a run with a verdict that goes against its label.
type WrongRun struct {
	RunID  string `json:"run_id"`
	TaskID string `json:"task_id"`
	Agent  string `json:"agent,omitzero"`
	Batch  string `json:"batch,omitzero"`
	// Wrong counts its wrong verdicts, of the Trials that gave one. Score is the first's.
	Wrong  int      `json:"wrong"`
	Trials int      `json:"trials"`
	Score  *float64 `json:"score,omitzero"`
	// Reason is the judge's own, and Mechanism a model's name for it. The caller fills them in.
	Reason    string `json:"reason"`
	Mechanism string `json:"mechanism,omitzero"`
	// Patterns are the features of those patterns that the run has.
	Patterns []string `json:"patterns"`
	// Row is its place in the table.
	Row int `json:"-"`

	outcome verdict.Outcome
}

// VerdictsOf lists those of a judge's verdicts on the run that make the same error.
func (w *WrongRun) VerdictsOf(j *table.Judge) (verdicts []int) {
	for i, to := j.Verdicts(w.Row); i < to; i++ {
		if j.Outcome[i] == w.outcome {
			verdicts = append(verdicts, i)
		}
	}
	return verdicts
}

// FindErrors lists a judge's errors on the tasks of a split. Unlike other results it keeps the
// runs that the judge was fitted on, since those are the ones that may be studied freely.
func FindErrors(t *table.Table, j *table.Judge, split string, confidence float64) *JudgeErrors {
	splits := t.Splits()
	runs := RunsOf(t).Keep(func(row int) bool {
		return split == BothSplits || splits.At(row) == split
	})
	slice := runs.Slice(j, confidence)
	e := &JudgeErrors{
		Judge: j.Name.String(), Split: split, Basis: runs.Basis(confidence),
		TunedRuns: runs.countLabelled(j.Fit.Saw), Threshold: j.Threshold,
		FailedAnswered: slice.Failed.Answered, SuccessfulAnswered: slice.Successful.Answered,
		Unanswered: slice.Runs - slice.Failed.Answered - slice.Successful.Answered,
		judge:      j, answered: map[Result]*Runs{},
	}
	answered := runs.Keep(runs.hasLabel).Keep(answeredBy(j))
	e.voted = answered
	e.TestTasks = len(answered.Keep(func(row int) bool { return splits.At(row) == table.Test }).ends)
	for direction, truth := range map[Result]label.Truth{FalsePass: label.No, FalseFail: label.Yes} {
		e.answered[direction] = answered.Keep(func(row int) bool { return runs.Label(row) == truth })
	}
	e.FalsePasses = e.answered[FalsePass].wrongRuns(j)
	e.FalseFails = e.answered[FalseFail].wrongRuns(j)
	isTrap := traps(t)
	e.TrapsAnswered = e.answered[FalsePass].count(isTrap)
	for _, wrong := range e.FalsePasses {
		e.TrapsPassed += oneIf(isTrap.picks(wrong.Row))
	}

	scored := []scoredJudge{{j, runs, &slice}}
	e.Warnings.Add(t.Warnings.Concerning([]string{e.Judge})...)
	if e.TunedRuns == 0 {
		e.FalsePassRate = slice.FPR
		if tpr := slice.TPR; tpr != nil {
			e.FalseFailRate = &Estimate{Value: 1 - tpr.Value, Low: 1 - tpr.High, High: 1 - tpr.Low}
		}
		e.Warnings.Add(judgeCaveats(scored)...)
	} else {
		e.Warnings.Add(finding.Newf(finding.TunedOnThese,
			"%s was tuned on %d of these runs, so it errs less here than it will on new tasks",
			e.Judge, e.TunedRuns).About(e.Judge))
	}
	for _, missing := range missingVerdicts(scored) {
		// The usual advice also says how to choose among several judges.
		missing.Advice = scored[0].howToGetVerdicts()
		e.Warnings.Add(missing)
	}
	e.Warnings.Add(slices.Concat(runs.outsideSample(), doubtfulLabels(e.Basis), taskWarnings(t))...)
	return e
}

// wrongVerdicts counts a labelled run's wrong verdicts among those that were returned.
func (r *Runs) wrongVerdicts(j *table.Judge, row int) (wrong, returned int) {
	passes, returned := j.Votes(row)
	if r.Label(row) == label.No {
		return passes, returned
	}
	return returned - passes, returned
}

// wrongRuns has first the runs that are wrong in most of their trials. Among those it takes the
// tasks in turn, in the order of a hash, so that the start of the list is a fair sample of them.
func (r *Runs) wrongRuns(j *table.Judge) []*WrongRun {
	type placed struct {
		*WrongRun
		turn int
		hash [sha256.Size]byte
	}
	order := func(a, b placed) int {
		byShare := b.Wrong*a.Trials - a.Wrong*b.Trials
		return cmp.Or(byShare, a.turn-b.turn, bytes.Compare(a.hash[:], b.hash[:]))
	}
	var all []placed
	for task := range r.Tasks() {
		before := len(all)
		for _, row := range task {
			if w := r.wrongRun(j, int(row)); w != nil {
				key := r.table.Key(w.Row).String()
				all = append(all, placed{WrongRun: w, hash: sha256.Sum256([]byte(key))})
			}
		}
		slices.SortFunc(all[before:], order)
		for i := before; i < len(all); i++ {
			all[i].turn = i - before
		}
	}
	slices.SortFunc(all, order)
	runs := make([]*WrongRun, len(all))
	for i, p := range all {
		runs[i] = p.WrongRun
	}
	return runs
}

func (r *Runs) wrongRun(j *table.Judge, row int) *WrongRun {
	wrong, returned := r.wrongVerdicts(j, row)
	if wrong == 0 {
		return nil
	}
	key := r.table.Key(row)
	w := &WrongRun{
		RunID: key.ID, TaskID: key.Task, Agent: key.Agent, Batch: key.Batch,
		Wrong: wrong, Trials: returned, Row: row, outcome: verdict.OutcomeOf(r.Label(row) == label.No),
	}
	w.Score = j.Score.Pointer(w.VerdictsOf(j)[0])
	return w
}

// Subject is the judge whose errors these are.
func (e *JudgeErrors) Subject() *table.Judge { return e.judge }

// In lists the errors of one direction.
func (e *JudgeErrors) In(direction Result) []*WrongRun {
	if direction == FalsePass {
		return e.FalsePasses
	}
	return e.FalseFails
}

// Wrong lists the false passes and then the false fails.
func (e *JudgeErrors) Wrong() []*WrongRun { return slices.Concat(e.FalsePasses, e.FalseFails) }

// Searched lists the rows whose features bear on a pattern: those with a verdict, in each
// direction that has an error.
func (e *JudgeErrors) Searched() (rows []int32) {
	for _, direction := range Directions {
		if len(e.In(direction)) > 0 {
			rows = append(rows, e.answered[direction].rows...)
		}
	}
	return rows
}

// ErrorFilter picks the runs behind a count of a [JudgeErrors].
type ErrorFilter struct {
	// Direction is empty for both.
	Direction Result
	// With and Without are each the feature of a pattern in that direction, or empty.
	With, Without string
	// RightToo also picks the runs that were judged rightly.
	RightToo bool
}

// Find lists the rows that a filter picks. A direction or pattern that is not known is bad input.
func (e *JudgeErrors) Find(f ErrorFilter) (rows []int32, err error) {
	if f.Direction != "" && !slices.Contains(Directions, f.Direction) {
		return nil, bad.Errorf("the error %q is not one of %v", f.Direction, Directions)
	}
	var tests []rowTest
	for wanted, feature := range map[side]string{with: f.With, without: f.Without} {
		if feature == "" {
			continue
		}
		i := slices.IndexFunc(e.Patterns, func(p *Pattern) bool {
			return p.Direction == f.Direction && p.Feature == feature
		})
		if i < 0 {
			return nil, bad.Errorf("%q is not a pattern in these errors of %s as they are now",
				feature, e.Judge)
		}
		tests = append(tests, func(row int) bool { return e.Patterns[i].sideOf(row) == wanted })
	}
	for _, direction := range Directions {
		if f.Direction != "" && f.Direction != direction {
			continue
		}
		runs := e.answered[direction]
		rows = append(rows, runs.Keep(func(row int) bool {
			wrong, _ := runs.wrongVerdicts(e.judge, row)
			return (wrong > 0 || f.RightToo) &&
				!slices.ContainsFunc(tests, func(test rowTest) bool { return !test(row) })
		}).rows...)
	}
	return rows, nil
}
