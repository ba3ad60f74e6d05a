package campaign

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
)

// Tally is what one judge did in one campaign.
type Tally struct {
	Name     string `json:"name"`
	Identity string `json:"identity"`
	// Stored counts the wanted verdicts that needed no call, since the study had them.
	Stored int `json:"already_stored"`
	// New counts this campaign's attempts: the sum of the next four.
	New     int                   `json:"new"`
	Pass    int                   `json:"pass"`
	Fail    int                   `json:"fail"`
	Scores  int                   `json:"scores"`
	Missing int                   `json:"missing"`
	Causes  map[verdict.Cause]int `json:"causes"`
	// Answered counts the attempts that got an answer, if only an unreadable one.
	Answered int `json:"answered"`
	// Due is what is left for another campaign.
	Due int `json:"due"`
	// Cut counts the verdicts on evidence that was cut to the budget.
	Cut    int            `json:"cut"`
	Tokens verdict.Tokens `json:"tokens"`
	// The costs are nil if that of any answer or lost request is unknown. CostPerVerdict
	// spreads all of it over the verdicts that are not missing.
	CostUSD         *float64 `json:"cost_usd"`
	CostPerVerdict  *float64 `json:"cost_per_verdict_usd"`
	UncachedCostUSD *float64 `json:"uncached_cost_usd"`
	// Stopped is why the judge was given up on, if it was.
	Stopped string `json:"stopped,omitzero"`
	// Unpriced marks a model that is declared with no price.
	Unpriced bool `json:"-"`

	uncached  float64
	calls     runner.Tally
	gotAnswer bool
	// example is the first reason given for each cause.
	example map[verdict.Cause]string
	// offScale counts scores that the default threshold was not made for.
	offScale int
	// readsAtFullPrice means that the cost has cached tokens at the price of other input.
	readsAtFullPrice bool
}

func newTally(q *queue) *Tally {
	return &Tally{
		Name:     q.judge.Name.String(),
		Identity: q.judge.Identity,
		Stored:   q.stored,
		Unpriced: q.unpriced(),
		Due:      q.deferred + len(q.due),
		Causes:   map[verdict.Cause]int{},
		example:  map[verdict.Cause]string{},
	}
}

func (t *Tally) count(a verdict.Attempt, j *judge.Judge) {
	t.New++
	t.gotAnswer = t.gotAnswer || !a.Retry
	if a.Flags&verdict.EvidenceCut != 0 {
		t.Cut++
	}
	switch a.Outcome {
	case verdict.Pass:
		t.Pass++
	case verdict.Fail:
		t.Fail++
	case verdict.Scored:
		t.Scores++
		if j.Spec.Threshold == nil && j.Spec.Range == nil && (*a.Score < 0 || *a.Score > 1) {
			t.offScale++
		}
	default:
		t.countMissing(a.Verdict)
	}
	t.countUsage(a.Usage)
}

// hasAnswer reports whether the judge has answered, in this campaign or before it.
func (t *Tally) hasAnswer() bool { return t.gotAnswer || t.Stored > 0 }

func (t *Tally) countMissing(v verdict.Verdict) {
	if t.Causes[v.Cause] == 0 {
		t.example[v.Cause] = v.Reason
	}
	t.Missing++
	t.Causes[v.Cause]++
}

func (t *Tally) countUsage(u verdict.Usage) {
	t.Tokens = t.Tokens.Plus(u.Tokens)
	if u.CostUSD != nil {
		t.uncached += *cmp.Or(u.UncachedCostUSD, u.CostUSD)
	}
}

// finish adds what the runner has counted.
func (t *Tally) finish(calls runner.Tally, j *judge.Judge) {
	t.calls, t.Answered = calls, calls.Answered
	t.Stored += calls.AnsweredElsewhere
	t.Due -= calls.Answered + calls.AnsweredElsewhere
	if calls.Stopped != nil {
		t.Stopped = calls.Stopped.Error()
	}
	if calls.CostUSD == nil || *calls.CostUSD == 0 && !j.Priced() {
		return
	}
	t.CostUSD, t.UncachedCostUSD = calls.CostUSD, &t.uncached
	if price := j.Spec.Price; price != nil && price.CachedInput == nil && t.Tokens.Cached > 0 {
		// A cost that the server states is right whatever the price.
		t.readsAtFullPrice = *t.CostUSD > 0 && *t.CostUSD >= t.uncached*(1-1e-9)
	}
	if scored := t.New - t.Missing; scored > 0 {
		t.CostPerVerdict = new(*t.CostUSD / float64(scored))
	}
}

func (t *Tally) warn(warnings *finding.List) {
	for _, cause := range slices.Sorted(maps.Keys(t.Causes)) {
		message := fmt.Sprintf("%s: %d of %d verdicts are missing, with the cause %q: %s",
			t.Name, t.Causes[cause], t.New, cause, t.example[cause])
		message = strings.TrimSuffix(message, ": ")
		if cause == verdict.TooLong {
			message = strings.TrimSuffix(message, ".") +
				"; to send the model less, lower evidence.text_bytes in overrule.yaml"
		}
		warnings.Addf(finding.MissingVerdicts, "%s", message)
	}
	if lost := t.calls.LostRequests; lost > 0 && t.calls.KnownUSD > 0 {
		warnings.Addf(finding.CostUnknown, "%s: the cost is unknown, and at least %s, since %s "+
			"timed out or broke off and may be billed",
			t.Name, words.Cost(&t.calls.KnownUSD), words.Counted(lost, "request"))
	}
	if t.readsAtFullPrice {
		warnings.Addf(finding.CacheUnpriced, "%s: %s came from the prompt cache and "+
			"are priced as other input, so the cost is too high: add cached_input to its price",
			t.Name, words.Counted(int(t.Tokens.Cached), "token"))
	}
	if t.Cut > 0 {
		remedy := "; to show more, raise evidence.text_bytes in overrule.yaml"
		if t.Causes[verdict.TooLong] > 0 {
			remedy = "" // the model cannot take even this much
		}
		warnings.Addf(finding.EvidenceCut,
			"%s: in %d of %d calls the run was long, so the judge saw it without its middle%s",
			t.Name, t.Cut, t.New, remedy)
	}
	if t.offScale > 0 {
		warnings.Addf(finding.ScoreScale, "%s: %d scores lie outside 0 to 1, but a run passes "+
			"at the default threshold of %v: give the judge a threshold and range in overrule.yaml",
			t.Name, t.offScale, verdict.DefaultThreshold)
	}
}
