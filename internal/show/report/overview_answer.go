package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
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
	natural, kept := o.judgesOn(run.SourceNatural), o.judgesOn(run.SourceKept)
	switch judges, of := o.judgesByFPR(); {
	case len(natural) > 0 && len(kept) > 0:
		// If the policy has learnt a judge's blind spots, the pooled rate holds for neither.
		a.Headline, a.Details = answerByFPR(natural, untrainedRuns)
		headline, details := answerByFPR(kept, keptRuns)
		a.Headline, a.Details = a.Headline+" "+headline, append(a.Details, details...)
	case len(judges) > 0:
		a.Headline, a.Details = answerByFPR(judges, of)
	default:
		a.Headline, a.Details = o.answerWithoutFPR()
	}
	return a
}

// ratedJudge is a judge with the figures that the answer is about.
type ratedJudge struct {
	name string
	*measure.Slice
}

// What an FPR over the runs of one source is a share of.
const (
	naturalRuns   = "failed natural runs"
	untrainedRuns = "failed runs outside training"
	keptRuns      = "failed runs kept in training"
)

// leadIns start a sentence about the runs of one source.
var leadIns = map[string]string{
	naturalRuns: "Traps aside, ", untrainedRuns: "Outside training, ", keptRuns: "In training, ",
}

// failedRunsOf says what an FPR over all runs is a share of, where that needs saying.
var failedRunsOf = map[measure.Scope]string{
	measure.ScopeHardSet: "the failed runs in this hard set",
	measure.ScopeTraps:   "these traps",
	measure.ScopePooled:  "failed runs and traps together",
}

// judgesByFPR lists the judges that have an FPR, the best first, and says what it is a
// share of. A rate that pools traps depends on their share, so that of natural runs is preferred.
func (o *overview) judgesByFPR() (judges []ratedJudge, of string) {
	if o.Score.Scope == measure.ScopePooled {
		if natural := o.judgesOn(run.SourceNatural); len(natural) > 0 {
			return natural, naturalRuns
		}
	}
	all := o.sortByFPR(func(j *measure.JudgeScore) *measure.Slice { return &j.All })
	if o.Score.PoolsKept() {
		return all, "failed runs in and outside training together"
	}
	return all, cmp.Or(failedRunsOf[o.Score.Scope], "failed runs")
}

// judgesOn is empty unless the figures are grouped by source.
func (o *overview) judgesOn(source string) []ratedJudge {
	return o.sortByFPR(func(j *measure.JudgeScore) *measure.Slice {
		return j.By[table.Source][source]
	})
}

func (o *overview) sortByFPR(sliceOf func(*measure.JudgeScore) *measure.Slice) []ratedJudge {
	var judges []ratedJudge
	for _, j := range o.Score.Judges {
		if s := sliceOf(j); s != nil && s.FPR != nil {
			judges = append(judges, ratedJudge{o.names.Short(j.Name), s})
		}
	}
	slices.SortStableFunc(judges, func(a, b ratedJudge) int {
		return measure.CompareByFPR(a.Slice, b.Slice)
	})
	return judges
}

func answerByFPR(all []ratedJudge, of string) (headline string, details []string) {
	// A judge is not called the strictest for skipping runs, failing them all or copying the label.
	ranked := slices.DeleteFunc(slices.Clone(all), ratedJudge.isSetApart)
	if len(ranked) == 0 {
		ranked = all[:1]
	}
	first, last := ranked[0], ranked[len(ranked)-1]
	headline, details = rangeOfFPRs(ranked, of), []string{first.sentence(of)}
	if len(ranked) > 1 {
		details = append(details, last.sentence(of))
	}
	const mostNamed = 3
	var qualified []ratedJudge
	for _, j := range all {
		if j.qualifiers() != "" {
			qualified = append(qualified, j)
		}
	}
	for _, j := range firstN(qualified, mostNamed) {
		headline += j.qualifiers()
		if j.name != first.name && j.name != last.name {
			details = append(details, j.sentence(of))
		}
	}
	if rest := len(qualified) - mostNamed; rest > 0 {
		headline += fmt.Sprintf(" The warnings name %s.", words.Counted(rest, "more judge"))
	}
	return headline, details
}

func rangeOfFPRs(judges []ratedJudge, of string) string {
	byValue := func(a, b ratedJudge) int { return cmp.Compare(a.FPR.Value, b.FPR.Value) }
	least := valueOf(slices.MinFunc(judges, byValue).FPR)
	most := valueOf(slices.MaxFunc(judges, byValue).FPR)
	switch first := judges[0]; {
	case len(judges) == 1 && first.TPR != nil:
		return fmt.Sprintf("%s passed %s of %s, and %s of successful ones.",
			first.name, least, of, valueOf(first.TPR))
	case len(judges) == 1:
		return fmt.Sprintf("%s passed %s of %s.", first.name, least, of)
	case least == most:
		return fmt.Sprintf("Each of %d judges passed %s of %s.", len(judges), least, of)
	case valueOf(first.FPR) != least:
		// The lowest FPR may be so only for the verdicts that are missing.
		return fmt.Sprintf("%d judges passed from %s to %s of %s.", len(judges), least, most, of)
	case len(judges) == 2:
		return fmt.Sprintf("The stricter of 2 judges passed %s of %s, and the other %s.",
			least, of, most)
	}
	return fmt.Sprintf("The strictest of %d judges passed %s of %s, and the most lenient %s.",
		len(judges), least, of, most)
}

func (j ratedJudge) isSetApart() bool {
	return !j.MostlyAnswered() || j.Uninformative() ||
		slices.Contains(j.Caveats, finding.EqualsLabel)
}

// qualifiers is what the headline must say of the judge, if anything.
func (j ratedJudge) qualifiers() string {
	text := caveatSentences(j.name, j.Caveats)
	if !j.MostlyAnswered() {
		verdicts := j.TP + j.FP + j.TN + j.FN + j.Missing
		text += fmt.Sprintf(" %s lacks %s of its %s.",
			j.name, words.Number(j.Missing), words.Counted(verdicts, "verdict"))
	}
	return text
}

func (j ratedJudge) sentence(of string) string {
	return leadIns[of] + strings.Join(fprSentences(j.name, j.Slice), " ")
}

func (o *overview) answerWithoutFPR() (headline string, details []string) {
	const soUndefined = ", so the false pass rate is undefined."
	falseClaims := o.Claims.All.FalseSuccessRate
	if falseClaims != nil {
		details = []string{
			"Of the agents' claims of success, " + estimateInWords(falseClaims) + " were false.",
		}
	}
	switch {
	case o.Score.Runs == 0:
		return "There are no runs yet.", nil
	case len(o.Score.Judges) == 0 && falseClaims != nil:
		return valueOf(falseClaims) + " of the agents' claims of success were false.", []string{
			"That is " + estimateAtLevel(falseClaims, o.Score.Confidence) + ". " +
				"There are no verdicts, so no judge is measured.",
		}
	case len(o.Score.Judges) == 0:
		return "No judge has given a verdict yet.", details
	case o.Score.Failed == 0:
		return "There is no failed run to try a judge on" + soUndefined, details
	}
	return "No judge gave a verdict on a failed run" + soUndefined, details
}

func (o *overview) counts() (counts []document.Count) {
	add := func(n int, label measure.Standing, of string) {
		cell := o.count(n, measure.Filter{Label: label})
		counts = append(counts, document.Count{Cell: cell, Of: of})
	}
	b := o.Score.Basis
	add(b.Runs, "", "runs, of "+words.Counted(b.Tasks, "task"))
	add(b.Failed, measure.Failed, "failed")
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
