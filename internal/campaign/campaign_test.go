package campaign

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/must"
)

// fixture is a study, and an executor that answers in place of its judges.
type fixture struct {
	t     *testing.T
	study *study.Study
	// answers are by instruction. Any other run passes, at a cost of 25 cents.
	answers map[string]verdict.Attempt
	// asked are the instructions of the runs that the last campaign judged, in order.
	asked []string
}

// newFixture has one run for each instruction.
func newFixture(t *testing.T, instructions ...string) *fixture {
	t.Helper()
	s, err := study.Create(t.Context(), t.TempDir(), 0)
	must.Succeed(t, err)
	t.Cleanup(func() { _ = s.Close() })
	for i, instruction := range instructions {
		r := &run.Run{Key: run.Key{ID: fmt.Sprint("r", i)}, Content: run.Content{Instruction: instruction}}
		must.Succeed(t, s.Update(t.Context(), func(tx *study.Tx) error {
			_, _, err := tx.AddRun(r)
			return err
		}))
	}
	return &fixture{t: t, study: s}
}

func (f *fixture) Open(context.Context, *judge.Judge) error { return nil }

func (f *fixture) Execute(_ context.Context, j job.Job) (verdict.Attempt, error) {
	content, err := j.Load(f.study.Blobs)
	if err != nil {
		return verdict.Attempt{}, err
	}
	f.asked = append(f.asked, content.Instruction)
	if attempt, scripted := f.answers[content.Instruction]; scripted {
		return attempt, nil
	}
	usage := verdict.Usage{CostUSD: new(0.25)}
	return verdict.Attempt{Verdict: verdict.Verdict{Outcome: verdict.Pass}, Usage: usage}, nil
}

// judge declares a command that is never run. Its program gives it its identity.
func (f *fixture) judge(name, program string) *judge.Judge {
	f.t.Helper()
	spec := config.JudgeSpec{Kind: config.KindCommand, Command: []string{program}}
	spec.PricePerCall = new(0.25)
	j, err := judge.New(f.t.Context(), verdict.NameOf(name), spec, judge.Env{Dir: f.study.Dir})
	must.Succeed(f.t, err)
	return j
}

// campaign gives the order all runs, and the judge j if it names none.
func (f *fixture) campaign(order Order) *Campaign {
	f.t.Helper()
	runs, err := f.study.RawTable(f.t.Context(), study.Query{})
	must.Succeed(f.t, err)
	order.Runs = runs
	if order.Judges == nil {
		order.Judges = []*judge.Judge{f.judge("j", "first")}
	}
	c, err := New(f.t.Context(), f.study, order)
	must.Succeed(f.t, err)
	return c
}

// run fails the test unless the runs are judged in that order, given as in "a b a".
func (f *fixture) run(order Order, want string) *Summary {
	f.t.Helper()
	f.asked = nil
	summary, err := f.campaign(order).Run(f.t.Context(), Options{Executor: f, Width: 1})
	must.Succeed(f.t, err)
	if got := strings.Join(f.asked, " "); got != want {
		f.t.Errorf("judged %q, want %q", got, want)
	}
	return summary
}

func warnsOf(s *Summary, text string) bool {
	return strings.Contains(fmt.Sprint(s.Warnings), text)
}

var unavailable = verdict.Attempt{Verdict: verdict.Absent(verdict.Error, "status 503"), Retry: true}

func TestFirstTrialsComeFirstAndNoneIsRepeated(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.run(Order{Trials: 2}, "a b a b")
	f.run(Order{Trials: 2}, "")
	if tally := f.run(Order{Trials: 3}, "a b").Judges[0]; tally.Stored != 4 || tally.New != 2 {
		t.Errorf("%+v", tally)
	}
	f.run(Order{Trials: 1, Fresh: true}, "a b")
	f.run(Order{Trials: 4}, "")
}

func TestRetriesComeLast(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.answers = map[string]verdict.Attempt{"a": unavailable}
	summary := f.run(Order{Trials: 1, Limit: 2}, "a b")
	if !slices.Equal(summary.Unfinished, []string{"some calls got no answer"}) {
		t.Errorf("unfinished: %q", summary.Unfinished)
	}
	f.run(Order{Trials: 1}, "c a")
}

func TestALimitIsSharedAndWhatOneJudgeLeavesGoesToTheOthers(t *testing.T) {
	f := newFixture(t, "a", "b", "c", "d")
	f.run(Order{Trials: 1, Limit: 3}, "a b c")
	judges := []*judge.Judge{f.judge("k", "second"), f.judge("j", "first"), f.judge("l", "third")}
	summary := f.run(Order{Judges: judges, Trials: 1, Limit: 5}, "a a b d b")
	for i, want := range [][2]int{{2, 2}, {1, 0}, {2, 2}} {
		if tally := summary.Judges[i]; [2]int{tally.New, tally.Due} != want {
			t.Errorf("%s got %d with %d due, want %v", tally.Name, tally.New, tally.Due, want)
		}
	}
	if len(summary.Unfinished) > 0 {
		t.Errorf("a limit left the campaign unfinished: %q", summary.Unfinished)
	}
}

func TestVerdictsBelongToAnIdentityAndNotToAName(t *testing.T) {
	f := newFixture(t, "a")
	twins := []*judge.Judge{f.judge("j", "first"), f.judge("twin", "first")}
	if s := f.run(Order{Judges: twins, Trials: 1}, "a"); !warnsOf(s, "share their verdicts") {
		t.Errorf("two names of one judge: %v", s.Warnings)
	}
	changed := []*judge.Judge{f.judge("j", "second")}
	if s := f.run(Order{Judges: changed, Trials: 1}, "a"); !warnsOf(s, "j has changed (command)") {
		t.Errorf("a changed judge: %v", s.Warnings)
	}
}

func TestARunWithNothingRecordedIsNotDue(t *testing.T) {
	f := newFixture(t, "a")
	labelOnly := &table.Table{Passed: []label.Truth{label.No}}
	labelOnly.ID.Append([]byte("from a table"))
	must.Succeed(t, f.study.Update(t.Context(), func(tx *study.Tx) error {
		_, err := tx.AddTable(labelOnly, "")
		return err
	}))
	if s := f.run(Order{Trials: 1}, "a"); !warnsOf(s, "1 of the 2 runs") {
		t.Error(s.Warnings)
	}
}

func TestTheCostIsSpreadOverTheVerdictsThatAreNotMissing(t *testing.T) {
	f := newFixture(t, "a", "b", "unreadable", "down")
	usage := verdict.Usage{CostUSD: new(0.5), UncachedCostUSD: new(1.0)}
	f.answers = map[string]verdict.Attempt{
		"unreadable": {Verdict: verdict.Absent(verdict.Unparsed, "no verdict"), Usage: usage},
		"down":       unavailable,
	}
	tally := f.run(Order{Trials: 1}, "a b unreadable down").Judges[0]
	if tally.Pass != 2 || tally.Missing != 2 || tally.Due != 1 {
		t.Errorf("%+v", tally)
	}
	got := [3]float64{*tally.CostUSD, *tally.CostPerVerdict, *tally.UncachedCostUSD}
	if got != [3]float64{1, 0.5, 1.5} {
		t.Errorf("in all, per verdict and without caching: %v", got)
	}
}

func TestOneUnknownCostMakesTheTotalUnknown(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.answers = map[string]verdict.Attempt{"b": {Verdict: verdict.Verdict{Outcome: verdict.Fail}}}
	if cost := f.run(Order{Trials: 1}, "a b c").Judges[0].CostUSD; cost != nil {
		t.Errorf("the cost is %v", *cost)
	}
}

func TestAForecastCoversWhatIsDue(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.run(Order{Trials: 1, Limit: 2}, "a b")
	forecast, err := f.campaign(Order{Trials: 2}).Forecast(t.Context())
	must.Succeed(t, err)
	if forecast.Judges[0].Stored != 2 || forecast.Calls != 4 || *forecast.LikelyCostUSD != 1 {
		t.Errorf("%+v", forecast)
	}
	f.run(Order{Trials: 2}, "c a b c")
}
