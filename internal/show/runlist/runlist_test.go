package runlist

import (
	"net/url"
	"reflect"
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/measure"
)

func TestAFilterSurvivesItsURL(t *testing.T) {
	where := func(column, value string) Filter {
		return Filter{Filter: measure.Filter{Where: map[string]string{column: value}}}
	}
	for want, f := range map[string]Filter{
		"/runs":                           {},
		"/runs?set=hard&text=a%26b%3D%23": {Set: "hard", Text: "a&b=#"},
		"/runs?judge=%40cf%2Fllama":       {Filter: measure.Filter{Judge: "@cf/llama"}},
		"/runs?column=agent&value=x+y":    where("agent", "x y"),
		// An empty value is a group of its own, which the short parameter cannot say.
		"/runs?column=source&value=": where("source", ""),
	} {
		if got := f.URL(); got != want {
			t.Errorf("%s, want %s", got, want)
		}
		address, err := url.Parse(want)
		if err != nil {
			t.Fatal(err)
		}
		if got := Parse(address.Query()); !reflect.DeepEqual(got, f) {
			t.Errorf("%s is read as %+v", want, got)
		}
	}
	if got := where("task_id", "t1").URL(); got != "/runs?task=t1" {
		t.Errorf("a task's runs are at %s", got)
	}
}

// listCase wants no runs if its filter is bad input.
type listCase struct {
	filter Filter
	want   []int64
}

func (c listCase) check(t *testing.T, got []int64, err error) {
	t.Helper()
	if !slices.Equal(got, c.want) || bad.Is(err) != (c.want == nil) {
		t.Errorf("%s lists %v (%v), want %v", c.filter.URL(), got, err, c.want)
	}
}

func TestAFunnelListsItsStages(t *testing.T) {
	set := &result.HardSet{Set: "hard", Candidates: []result.Candidate{
		{Run: 1, Outcome: ledger.Outcome{Status: ledger.Kept, Origin: label.Reviewed}},
		{Run: 2, Outcome: ledger.Outcome{Status: ledger.Defect, Origin: label.Reviewed}},
		{Run: 3, Outcome: ledger.Outcome{Status: ledger.Removed, Origin: label.Ruled}},
		{Run: 4, Outcome: ledger.Outcome{Status: ledger.Split}},
	}}
	for _, c := range []listCase{
		{Filter{Funnel: "hard"}, []int64{1, 2, 3, 4}},
		{Filter{Funnel: "hard", Stage: "defects"}, []int64{2, 3}},
		{Filter{Funnel: "hard", Stage: "waiting"}, []int64{4}},
		{Filter{Funnel: "hard", DecidedBy: string(label.Reviewed), Outcome: "kept"}, []int64{1}},
		{Filter{Funnel: "hard", Stage: "lost"}, nil},
		{Filter{Funnel: "soft"}, nil},
	} {
		got, err := c.filter.InFunnel([]*result.HardSet{set})
		c.check(t, got, err)
	}
}

func TestMissesAreOneJudgesOwn(t *testing.T) {
	missed := map[string][]int64{"lax": {1, 2}, "strict": {2}}
	mix := &result.Mix{Misses: []result.Miss{
		{Run: 1, Judge: "lax", Mechanism: "trusted_claim"},
		{Run: 2, Judge: "strict", Mechanism: "trusted_claim"},
	}}
	lax := measure.Filter{Judge: "lax"}
	for _, c := range []listCase{
		{Filter{Filter: lax, Miss: "confirmed"}, []int64{1, 2}},
		{Filter{Filter: lax, Miss: "unclassified"}, []int64{2}},
		{Filter{Filter: lax, Mechanism: "trusted_claim"}, []int64{1}},
		{Filter{Filter: lax, Miss: "near"}, nil},
		{Filter{Miss: "confirmed"}, nil},
	} {
		got, err := c.filter.Misses(missed, mix)
		c.check(t, got, err)
	}
}
