package report

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

func (o *overview) answer() *document.Answer {
	if o.Score.WithoutLabels != nil {
		return o.answerWithoutLabels()
	}
	a := &document.Answer{
		Selection:     o.Selection,
		Counts:        o.counts(),
		CountsInWords: countsSentence(o.Score.Basis),
		Scope:         basisLimits(o.Score.Basis),
		Caveats:       o.caveats(),
	}
	a.Headline, a.Details = o.headline()
	if outcome := gateOutcome(o.Score.Gates); outcome != "" {
		a.Details = slices.Insert(a.Details, 0, outcome)
	}
	return a
}

// headline is that of the scores. With no judge, it is about the agents' claims.
func (o *overview) headline() (text string, details []string) {
	h := headlineOf(o.Score)
	falseClaims := o.Claims.All.FalseSuccessRate
	switch {
	case o.Score.Runs == 0:
		return "There are no runs yet.", nil
	case len(h.details) > 0 || falseClaims == nil:
		return h.text, h.details
	}
	claims := fmt.Sprintf("%s of the agents' claims of success were false (%s %s).",
		valueOf(falseClaims), exactPercent(o.Score.Confidence), intervalOf(falseClaims))
	if len(o.Score.Judges) == 0 {
		return claims, []string{"There are no verdicts, so no judge is measured."}
	}
	return h.text, []string{claims}
}

// Opening is the headline of an Overview, and then how its gates came out, if it has any.
func Opening(f *workspace.Summary) string {
	text, _ := (&overview{Summary: f}).headline()
	return joinSentences(text, gateOutcome(f.Score.Gates))
}

func (o *overview) counts() (counts []document.Count) {
	add := func(n int, label measure.Standing, of string) {
		cell := o.count(n, measure.Filter{Label: label})
		counts = append(counts, document.Count{Cell: cell, Of: of})
	}
	b := o.Score.Basis
	add(b.Runs, "", "runs, of "+words.Counted(b.Tasks, "task"))
	failed := "failed"
	if ordinary := o.Score.Ordinary; ordinary != nil && b.Kept == 0 && b.Failed > ordinary.Failed {
		failed += ", counting " + words.Counted(b.Failed-ordinary.Failed, "trap")
	}
	add(b.Failed, measure.Failed, failed)
	add(b.Successful, measure.Successful, "successful")
	if b.Unlabelled > 0 {
		add(b.Unlabelled, measure.Unlabelled, "with no label")
	}
	if b.SetAside > 0 {
		add(b.SetAside, measure.SetAside, setAsideWords)
	}
	return counts
}

// caveats lists the missed gates, then the findings, then any other warnings.
func (o *overview) caveats() (caveats []document.Caveat) {
	for _, gate := range o.Score.Gates {
		if !gate.Passed {
			message := GateSentence(o.names.Short(gate.Judge), gate)
			caveats = append(caveats, document.Caveat{Message: message, Unsound: true})
		}
	}
	for _, f := range o.Score.Findings {
		caveats = append(caveats, document.Caveat{
			Message: f.Message, Advice: f.Advice, Unsound: f.Severity == finding.Error,
		})
	}
	for _, w := range o.AllWarnings() {
		same := func(c document.Caveat) bool { return c.Message == w.Message }
		if !slices.ContainsFunc(caveats, same) {
			caveats = append(caveats, document.Caveat{Message: w.Message})
		}
	}
	shorten := o.names.replacer()
	for i := range caveats {
		caveats[i].Message = shorten.Replace(caveats[i].Message)
	}
	return caveats
}
