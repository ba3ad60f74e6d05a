package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

const naturalRuns = "failed natural runs"

// standing is a judge with the figures that the answer is about.
type standing struct {
	name string
	*measure.Slice
}

// standings lists the judges that have an FPR, the lowest first, and says what it is a
// rate of. A rate that pools traps depends on their share, so natural runs go before it.
func (l *layout) standings() (judges []standing, of string) {
	collect := func(slice func(*measure.JudgeScore) *measure.Slice) {
		for _, j := range l.Score.Judges {
			if s := slice(j); s != nil && s.FPR != nil {
				judges = append(judges, standing{l.names.Short(j.Name), s})
			}
		}
		slices.SortStableFunc(judges, func(a, b standing) int { return cmp.Compare(a.FPR.Value, b.FPR.Value) })
	}
	if l.Score.Scope == measure.ScopePooled {
		if collect(func(j *measure.JudgeScore) *measure.Slice { return j.By[table.Source][run.SourceNatural] }); len(judges) > 0 {
			return judges, naturalRuns
		}
	}
	collect(func(j *measure.JudgeScore) *measure.Slice { return &j.All })
	return judges, cmp.Or(map[measure.Scope]string{
		measure.ScopeHardSet: "the failed runs in this hard set",
		measure.ScopeTraps:   "these traps",
		measure.ScopePooled:  "failed runs and traps together",
	}[l.Score.Scope], "failed runs")
}

func (l *layout) answer() (answer string, lede []string) {
	judges, of := l.standings()
	if len(judges) == 0 {
		return l.answerWithoutRate()
	}
	judges, aside := withoutThin(judges)
	first, last := judges[0], judges[len(judges)-1]
	least, most := rate(first.FPR), rate(last.FPR)
	switch {
	case len(judges) == 1:
		return fmt.Sprintf("%s passed %s of %s.", first.name, least, of), []string{first.sentence(of)}
	case least == most:
		answer = fmt.Sprintf("Each of %d judges passed %s of %s.", len(judges), least, of)
	case len(judges) == 2:
		answer = fmt.Sprintf("The stricter of 2 judges passed %s of %s, and the other %s.", least, of, most)
	default:
		answer = fmt.Sprintf("The strictest of %d judges passed %s of %s, and the most lenient %s.", len(judges), least, of, most)
	}
	return answer, append([]string{first.sentence(of), last.sentence(of)}, aside...)
}

// withoutThin keeps a judge that answered few of the failed runs from being
// named the strictest or the most lenient, where two others can be. It says so.
func withoutThin(judges []standing) (kept []standing, sentences []string) {
	var thin []string
	for _, j := range judges {
		if 2*j.Failed.Answered < j.Failed.Runs {
			thin = append(thin, j.name)
		} else {
			kept = append(kept, j)
		}
	}
	if len(kept) < 2 || len(thin) == 0 {
		return judges, nil
	}
	return kept, []string{"Not counted in this answer, for a verdict on under half of the failed runs: " + strings.Join(thin, ", ") + "."}
}

// rate is an estimate's value with the digits that it has beside its interval.
func rate(e *measure.Estimate) string {
	value, _, _ := strings.Cut(report.Estimate(e), " ")
	return value
}

func (s standing) sentence(of string) string {
	sentence := report.Headline(s.name, s.Slice)
	if of == naturalRuns {
		sentence = "Traps aside, " + sentence
	}
	if s.TPR == nil {
		return sentence
	}
	return fmt.Sprintf("%s Of successful runs it passed %s.", sentence, rate(s.TPR))
}

func (l *layout) answerWithoutRate() (answer string, lede []string) {
	falseClaims := l.Claims.All.FalseSuccessRate
	if falseClaims != nil {
		lede = []string{fmt.Sprintf("Of the agents' claims of success, %s, were false.", report.Between(falseClaims))}
	}
	switch {
	case l.Score.Runs == 0:
		return "There are no runs yet.", nil
	case len(l.Score.Judges) == 0 && falseClaims != nil:
		_, interval, _ := strings.Cut(report.Between(falseClaims), ", ")
		return fmt.Sprintf("%s of the agents' claims of success were false.", rate(falseClaims)), []string{"Allowing for chance, it is " + interval + ". There are no verdicts, so no judge is measured."}
	case len(l.Score.Judges) == 0:
		return "No judge has given a verdict yet.", lede
	case l.Score.Failed == 0:
		return "There is no failed run to try a judge on, so the false pass rate is undefined.", lede
	}
	return "No judge gave a verdict on a failed run, so the false pass rate is undefined.", lede
}

// basis leaves out the first sentence of the text output's, which counts shows.
func (l *layout) basis() (sentences []string) {
	var d report.Document
	d.AddBasis(l.Score.Basis)
	for _, block := range d.Blocks[1:] {
		if sentence, ok := block.(report.Paragraph); ok {
			sentences = append(sentences, string(sentence))
		}
	}
	return sentences
}

func (l *layout) counts() []Count {
	b := l.Score.Basis
	counts := []Count{
		{l.count(b.Runs, measure.Filter{}), "runs, of " + report.Counted(b.Tasks, "task")},
		{l.count(b.Failed, measure.Filter{Label: measure.Failed}), "failed"},
		{l.count(b.Successful, measure.Filter{Label: measure.Successful}), "successful"},
	}
	if b.Unlabelled > 0 {
		counts = append(counts, Count{l.count(b.Unlabelled, measure.Filter{Label: measure.Unlabelled}), "with no label"})
	}
	if b.SetAside > 0 {
		counts = append(counts, Count{l.count(b.SetAside, measure.Filter{Label: measure.SetAside}), "set aside by an audit"})
	}
	return counts
}

// doubts has the missed gates and the errors first.
func (l *layout) doubts() (doubts []Doubt) {
	for _, gate := range l.Score.Gates {
		if !gate.Passed {
			doubts = append(doubts, Doubt{Message: report.GateSentence(l.names.Short(gate.Judge), gate), Grave: true})
		}
	}
	for _, f := range l.Score.Findings {
		doubts = append(doubts, Doubt{Message: f.Message, Advice: f.Advice, Grave: f.Severity == measure.SeverityError})
	}
	for _, w := range l.AllWarnings() {
		if !slices.ContainsFunc(doubts, func(d Doubt) bool { return d.Message == w.Message }) {
			doubts = append(doubts, Doubt{Message: w.Message})
		}
	}
	names := l.names.shortener()
	for i := range doubts {
		doubts[i].Message = names.Replace(doubts[i].Message)
	}
	return doubts
}

func (l *layout) plan() *Section {
	s := &Section{ID: "plan", Short: "Plan and gates", Title: "What was promised beforehand"}
	var d report.Document
	d.AddPlan(l.Score.Plan)
	s.addBlocks(d.Blocks)
	if len(l.Score.Gates) > 0 {
		s.add(Part{Heading: "Gates"})
	}
	for _, gate := range l.Score.Gates {
		s.add(Part{Text: report.GateSentence(l.names.Short(gate.Judge), gate) + "."})
	}
	return s
}

func (l *layout) method() (terms []Term) {
	if len(l.Score.Judges) > 0 {
		terms = append(terms,
			Term{"Rates", "FPR is the share of failed runs that a judge passed, TPR the share of successful runs, and TNR is 1 − FPR. " +
				"A rate is a mean over runs, so a run that was judged six times counts once. FP, TN, TP and FN count verdicts."},
			Term{"Missing verdicts", "A missing verdict is neither a pass nor a fail. It is left out of the rate and counted by its cause. Runs with no label are left out too."})
	}
	if l.HasClaims() {
		terms = append(terms, Term{"Claims", "The false success rate is the share of claims of success that were false. " +
			"A run is unclassified, and left out of it, if its claim was not recorded or there is no outcome to hold it against."})
	}
	return append(terms, Term{"Intervals", "Brackets and whiskers are " + report.Percent(l.Score.Confidence) + " intervals. They allow for sampling weights, and for runs of one task failing together; " +
		"with one unweighted run a task they are Clopper-Pearson's. They assume that the sample holds the population's large tasks."})
}
