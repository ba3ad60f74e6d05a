package panel

import (
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

func TestAVerdictIsSettledExactlyWhenNoMissingVoteCouldChangeIt(t *testing.T) {
	passes := map[Rule]func(passes, members int) bool{
		All:      func(passes, members int) bool { return passes == members },
		Any:      func(passes, _ int) bool { return passes > 0 },
		Majority: func(passes, members int) bool { return 2*passes > members },
	}
	for rule, passed := range passes {
		for members := 1; members <= 5; members++ {
			for yes := range members + 1 {
				for no := range members - yes + 1 {
					want := verdict.Missing
					if worst, best := passed(yes, members), passed(members-no, members); worst == best {
						want = verdict.OutcomeOf(best)
					}
					if got := rule.Decide(Tally{yes, no}, members); got != want {
						t.Errorf("%s of %d with %d for and %d against: %v, want %v", rule, members, yes, no, got, want)
					}
				}
			}
		}
	}
}

// judged has a string for each run, with a letter for each trial: pass, fail or timeout.
func judged(name string, runs ...string) *table.Judge {
	b := &table.JudgeBuilder{Judge: table.Judge{JudgeInfo: verdict.JudgeInfo{Name: verdict.NameOf(name)}}}
	for row, trials := range runs {
		for i, letter := range trials {
			v := verdict.Verdict{Outcome: verdict.OutcomeOf(letter == 'p')}
			if letter == 't' {
				v = verdict.Absent(verdict.Timeout, "")
			}
			b.Cost.Set(b.Add(row, i+1, v), 0.25)
		}
	}
	return b.Build(len(runs))
}

func words(j *table.Judge) (words []string) {
	for row := range len(j.Start) - 1 {
		switch from, to := j.Verdicts(row); {
		case from == to:
			words = append(words, "-")
		case j.Outcome[from] == verdict.Missing:
			words = append(words, string(j.CauseOf(from)))
		default:
			words = append(words, j.Outcome[from].String())
		}
	}
	return words
}

func TestCombiningStoredVerdicts(t *testing.T) {
	a, b := judged("a", "ppf", "pf", "pf", "t", "", "ptt"), judged("b", "p", "p", "f", "f", "f", "f")
	for _, members := range [][]*table.Judge{{a, b}, {b, a}} {
		if got, want := words(Measured("p", All, members)), []string{"pass", "conflict", "conflict", "timeout", "-", "fail"}; !slices.Equal(got, want) {
			t.Errorf("measured: %v, want %v", got, want)
		}
		if got, want := words(InUse("p", All, members)), []string{"pass", "conflict", "fail", "fail", "fail", "fail"}; !slices.Equal(got, want) {
			t.Errorf("in use: %v, want %v", got, want)
		}
	}
	if cost, _ := Measured("p", All, []*table.Judge{a, b}).Cost.At(0); cost != 1 {
		t.Errorf("four calls at 0.25 cost %v", cost)
	}
	if got := ExpenseOf(judged("c", "p", "ppp", "fff")); got != (Expense{Trials: 3, USD: 0.75, Priced: true}) {
		t.Errorf("got %+v", got)
	}
}

func TestIdentityFollowsWhatDecidesAVerdict(t *testing.T) {
	a, b := Member{Name: "a", Identity: "1", Threshold: new(0.5)}, Member{Name: "b", Identity: "2"}
	base := Identify(All, []Member{a, b})
	if Identify(All, []Member{{Name: "renamed", Identity: "2"}, a}) != base {
		t.Error("a name or the order changed the identity")
	}
	for _, other := range []string{Identify(Any, []Member{a, b}), Identify(All, []Member{{"a", "1", new(0.6)}, b}), Identify(All, []Member{a, {Name: "b", Identity: "3"}})} {
		if other == base {
			t.Error("another panel has the same identity")
		}
	}
}
