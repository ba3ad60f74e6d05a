package reward

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/semaphore"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/show/document"
)

func runOf(id, instruction string) string {
	return fmt.Sprintf(`{"run_id":%q,"instruction":%q}`, id, instruction)
}

func memberThat(decide func(context.Context, *run.Content) (verdict.Verdict, error)) *Member {
	return &Member{Trials: 1, Failed: func(error) {}, Decide: func(ctx context.Context, c *run.Content, _ blob.Store) (verdict.Attempt, error) {
		v, err := decide(ctx, c)
		return verdict.Attempt{Verdict: v}, err
	}}
}

func verdictOf(letter byte) verdict.Verdict {
	if letter == '?' {
		return verdict.Absent(verdict.Unparsed, "")
	}
	return verdict.Verdict{Outcome: verdict.OutcomeOf(letter == 'p')}
}

// obedient goes by the first letter of the instruction: p passes, f fails, ? gives no verdict.
func obedient() *Member {
	return memberThat(func(_ context.Context, c *run.Content) (verdict.Verdict, error) {
		return verdictOf(c.Instruction[0]), nil
	})
}

func rewarderOf(rule panel.Rule, members ...*Member) *Rewarder {
	return &Rewarder{Card: Card{Envelope: Envelope{Schema: document.Schema}, Judge: "j"}, Rule: rule, Members: members, Slots: semaphore.NewWeighted(64)}
}

func outcome(a Answer) string {
	if a.Reward == nil {
		return string(*a.Cause)
	}
	return fmt.Sprint(*a.Reward)
}

func TestPanelStopsOnceTheOutcomeIsSettled(t *testing.T) {
	for _, c := range []struct {
		rule panel.Rule
		// Each word is a member, with a letter for each of its trials.
		members string
		want    string
		calls   int
	}{
		{panel.All, "f p p", "0", 1},
		{panel.All, "p p p", "1", 3},
		{panel.All, "? f p", "0", 2},
		{panel.All, "? p p", "unparsed", 3},
		{panel.Any, "p f", "1", 1},
		{panel.Any, "f ?", "unparsed", 2},
		{panel.Majority, "p p f", "1", 2},
		{panel.Majority, "p ? p", "1", 3},
		{panel.Majority, "p f ?", "unparsed", 3},
		{panel.All, "ppf p", "1", 3},
		{panel.All, "pff p", "0", 3},
		{panel.All, "pf p", "conflict", 3},
		{panel.All, "p?? p", "1", 4},
	} {
		r, calls := rewarderOf(c.rule), 0
		for trials := range strings.FieldsSeq(c.members) {
			member := memberThat(func(context.Context, *run.Content) (v verdict.Verdict, _ error) {
				v, trials, calls = verdictOf(trials[0]), trials[1:], calls+1
				return v, nil
			})
			member.Trials = len(trials)
			r.Members = append(r.Members, member)
		}
		if got := outcome(r.Answer(t.Context(), []byte(runOf("r", "x")))); got != c.want || calls != c.calls {
			t.Errorf("%s of %s: %s after %d calls, want %s after %d", c.rule, c.members, got, calls, c.want, c.calls)
		}
	}
}

func TestAScorePassesAtOrAboveItsThreshold(t *testing.T) {
	for _, c := range []struct {
		given     verdict.Outcome
		threshold *float64
		want      string
	}{
		{verdict.Scored, nil, "1"}, {verdict.Scored, new(0.7), "1"}, {verdict.Scored, new(0.71), "0"},
		{verdict.Fail, nil, "0"}, {verdict.Pass, new(0.9), "0"},
	} {
		member := memberThat(func(context.Context, *run.Content) (verdict.Verdict, error) {
			return verdict.Verdict{Outcome: c.given, Score: new(0.7)}, nil
		})
		member.Threshold = c.threshold
		if a := rewarderOf("", member).Answer(t.Context(), []byte(runOf("r", "x"))); outcome(a) != c.want || *a.Score != 0.7 {
			t.Errorf("%+v: %s", c, outcome(a))
		}
	}
}

func TestGroundTruthDecidesUnlessItWasSetAside(t *testing.T) {
	for keys, want := range map[string]string{
		`"gt_success":false`:                           "0 label",
		`"gt_success":null`:                            "1 judge",
		`"gt_success":false,"label_status":"disputed"`: "1 judge",
	} {
		a := rewarderOf("", obedient()).Answer(t.Context(), []byte(`{"run_id":"r","instruction":"p",`+keys+`}`))
		if got := outcome(a) + " " + a.DecidedBy; got != want {
			t.Errorf("%s: %s, want %s", keys, got, want)
		}
	}
}

func TestARefusedKeyIsNoRewardAndIsNotTriedForEveryRun(t *testing.T) {
	var calls, told atomic.Int32
	member := memberThat(func(context.Context, *run.Content) (verdict.Verdict, error) {
		calls.Add(1)
		return verdict.Verdict{}, errors.New("the key was refused")
	})
	member.Failed = func(error) { told.Add(1) }
	r := rewarderOf("", member)
	for range 3 {
		if a := r.Answer(t.Context(), []byte(runOf("r", "x"))); outcome(a) != "error" || !a.Retry || a.Reason != "the key was refused" {
			t.Errorf("got %+v", a)
		}
	}
	if calls.Load() != 1 || told.Load() != 1 {
		t.Errorf("%d calls, told %d times", calls.Load(), told.Load())
	}
}
