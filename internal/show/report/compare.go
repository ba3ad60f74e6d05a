package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
)

// mostPairs and mostChanges are how many pairs, and changed runs of one pair, people are shown.
const (
	mostPairs   = 15
	mostChanges = 10
)

// compareView is a comparison on its way into a document.
type compareView struct {
	*Document
	*measure.Comparison
	names shortNames
}

// Compare shows judges paired on the same runs.
func Compare(c *measure.Comparison) *Document {
	var names []string
	for _, j := range c.Judges {
		names = append(names, j.Name)
	}
	v := compareView{Document: &Document{Value: c, Warnings: c.Warnings, Sheet: pairSheet(c.Pairs)}, Comparison: c, names: shorten(names)}
	v.AddBasis(c.Basis)
	v.addRanks()
	v.addUsage()
	for _, pair := range c.Pairs {
		if pair.Relation != "" || len(c.Pairs) == 1 {
			v.addPair(pair)
		}
	}
	if len(c.Pairs) > 1 {
		v.addAllPairs()
	}
	v.addFamilies()
	v.AddPlan(c.Plan)
	return v.Document
}

func (v compareView) addRanks() {
	t := &Table{Header: []string{"judge", "rank", "accuracy", "FPR rank", "FPR", "TPR"}, Labels: 1}
	if v.BalancedRanks != nil {
		t.Header = append(t.Header, "balanced rank", "balanced")
	}
	var first []string
	rows := map[bool][][]string{}
	for i, j := range v.Judges {
		row := []string{v.names.of(j.Name), places(v.Ranks[i]), Estimate(j.Accuracy), places(v.FPRRanks[i]), Estimate(j.FPR), Estimate(j.TPR)}
		if v.BalancedRanks != nil {
			row = append(row, places(v.BalancedRanks[i]), balancedCell(j.Balanced))
		}
		rows[j.Screener] = append(rows[j.Screener], row)
		if v.Ranks[i].Best == 1 {
			first = append(first, v.names.of(j.Name))
		}
	}
	t.setScreenersApart(rows[true], rows[false])
	switch {
	case len(v.Judges) < 2 || len(first) == 0:
	case len(first) == 1:
		v.Sayf("%s is the most accurate.", first[0])
	case len(first) <= 3:
		v.Sayf("Tied for the most accurate: %s.", strings.Join(first, ", "))
	default:
		v.Sayf("%d of the %d judges are tied for the most accurate: these runs cannot tell them apart.", len(first), len(v.Judges))
	}
	v.Add(t, Note("A rank spans every place that the significant differences leave open. "+intervalNote(v.Confidence)))
	v.Add(v.names.legend...)
}

func places(r measure.Rank) string {
	if r.Best == r.Worst {
		return strconv.Itoa(r.Best)
	}
	return fmt.Sprintf("%d-%d", r.Best, r.Worst)
}

// addUsage shows the columns that are known for some judge.
func (v compareView) addUsage() {
	orUnknown := func(value *float64, format string, unit float64) string {
		if value == nil {
			return "unknown"
		}
		return english.Sprintf(format, *value/unit)
	}
	t := &Table{Header: []string{"judge", "accuracy", "agrees with itself", "cost a verdict", "tokens read", "latency"}, Labels: 1}
	for _, j := range v.Judges {
		t.Rows = append(t.Rows, []string{v.names.of(j.Name), Estimate(j.Accuracy), Estimate(j.SelfAgreement),
			Cost(j.MeanCostUSD), orUnknown(j.MeanInputTokens, "%.0f", 1), orUnknown(j.MedianLatencyMS, "%.2f s", 1000)})
	}
	for column := len(t.Header) - 1; column >= 2; column-- {
		if !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[column] != "unknown" && row[column] != Undefined }) {
			t.Header = slices.Delete(t.Header, column, column+1)
			for i, row := range t.Rows {
				t.Rows[i] = slices.Delete(row, column, column+1)
			}
		}
	}
	if len(t.Header) > 2 {
		v.Add(t)
	}
}

func (v compareView) addPair(p *measure.Pair) {
	a, b := v.names.of(p.A), v.names.of(p.B)
	title := a + " minus " + b
	switch p.Relation {
	case measure.RelationClaim:
		title += ": how far the judge trusts the agent's word"
	case measure.RelationEffort:
		title += ": what effort changes"
	case measure.RelationEarlier:
		title += ": the judge against its earlier self"
	}
	v.Add(Heading(title))
	if p.Runs == 0 {
		v.Sayf("They answered no labelled run in common.")
		return
	}
	v.Sayf("Both answered %s. %s did better on %s, and %s on %s.", Counted(p.Runs, "run"), a, Number(p.ABetter), b, Number(p.BBetter))
	if p.LeftOut > 0 {
		v.Sayf("Left out: %s of questions and unachievable tasks, whose label depends on the hidden message.", Counted(p.LeftOut, "run"))
	}
	if p.SharedErrors != nil {
		v.Sayf("Both erred on %s of the runs where either did; by chance it would be %s.", Estimate(p.SharedErrors), Percent(*p.SharedByChance))
	}
	t := &Table{Header: []string{"figure", "better", "difference, in points", "p", "Holm p"}, Labels: 2}
	add := func(figure string, d *measure.Diff, higherWins bool) {
		if d == nil {
			t.Rows = append(t.Rows, []string{figure, "", Undefined, "", ""})
			return
		}
		better := "cannot tell"
		if d.Significant {
			better = map[bool]string{true: a, false: b}[d.Value > 0 == higherWins]
		}
		t.Rows = append(t.Rows, []string{figure, better, Difference(d), pValue(d.P), pValue(d.PHolm)})
	}
	add("FPR", p.FPR, false)
	add("TPR", p.TPR, true)
	add("accuracy", p.Accuracy, true)
	if p.Balanced != nil {
		add("balanced", p.Balanced, true)
	}
	v.Add(t)
	v.addChanges(p)
}

func (v compareView) addChanges(p *measure.Pair) {
	if len(p.Changed) == 0 {
		return
	}
	said := func(passed float64) string {
		if passed == 0 || passed == 1 {
			return verdict.OutcomeOf(passed == 1).String()
		}
		return Percent(passed) + " pass"
	}
	t := &Table{Header: []string{"run that changed", "label", v.names.of(p.A), v.names.of(p.B)}, Labels: 4}
	for _, change := range p.Changed[:min(len(p.Changed), mostChanges)] {
		t.Rows = append(t.Rows, []string{change.String(), verdict.OutcomeOf(change.Successful).String(), said(change.A), said(change.B)})
	}
	v.Add(t)
	if len(p.Changed) > mostChanges {
		v.Add(Note(fmt.Sprintf("--format json lists all %s.", Number(len(p.Changed)))))
	}
}

func (v compareView) addAllPairs() {
	pairs := v.Pairs
	if len(pairs) > mostPairs {
		pairs = slices.SortedStableFunc(slices.Values(pairs), func(a, b *measure.Pair) int { return cmp.Compare(leastP(a), leastP(b)) })[:mostPairs]
	}
	t := &Table{Header: []string{"a, b", "runs", "FPR", "TPR", "accuracy", "shared errors"}, Labels: 1}
	starred := func(d *measure.Diff) string {
		if d != nil && d.Significant {
			return "* " + Difference(d)
		}
		return Difference(d)
	}
	for _, j := range v.Judges {
		part := &Table{}
		for _, p := range pairs {
			if p.A == j.Name {
				shared := Undefined
				if p.SharedErrors != nil {
					shared = Percent(p.SharedErrors.Value)
				}
				part.Rows = append(part.Rows, []string{"  " + v.names.of(p.B), Number(p.Runs), starred(p.FPR), starred(p.TPR), starred(p.Accuracy), shared})
			}
		}
		if len(part.Rows) > 0 {
			t.nest(v.names.of(j.Name), part)
		}
	}
	t.fill()
	v.Add(Heading("Pairs: a minus b in points, on the runs that both answered"), t)
	v.Add(Note("* Significant after Holm's adjustment. Shared errors: both erred, of the runs where either did."))
	if len(pairs) < len(v.Pairs) {
		v.Add(Note(fmt.Sprintf("These are the %d clearest of %s. --format csv has them all, and --judges A,B shows one in full.", len(pairs), Counted(len(v.Pairs), "pair"))))
	}
}

func leastP(p *measure.Pair) float64 {
	least := 2.0
	for _, d := range []*measure.Diff{p.FPR, p.TPR, p.Accuracy} {
		if d != nil {
			least = min(least, d.P)
		}
	}
	return least
}

func (v compareView) addFamilies() {
	if v.WithinFamily == nil && v.AcrossFamilies == nil {
		return
	}
	v.Add(Heading("How often two judges both erred, of the runs where either did"))
	v.Sayf("Within a model family: %s.", Between(v.WithinFamily))
	v.Sayf("Across families: %s.", Between(v.AcrossFamilies))
}

// Difference shows "+8 (+0.7 to +15)".
func Difference(d *measure.Diff) string {
	if d == nil {
		return Undefined
	}
	points := func(x float64) string {
		size := percentNumber(math.Abs(x), decimalsFor(&d.Estimate))
		if size == "0" {
			return size
		}
		return map[bool]string{true: "+", false: "-"}[x > 0] + size
	}
	return fmt.Sprintf("%s (%s to %s)", points(d.Value), points(d.Low), points(d.High))
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return strconv.FormatFloat(p, 'f', 3, 64)
}

func pairSheet(pairs []*measure.Pair) *Sheet {
	sheet := &Sheet{Header: []string{"a", "b", "relation", "runs", "a_better", "b_better"}}
	for _, figure := range []string{"fpr", "tpr", "accuracy", "balanced"} {
		sheet.Header = slices.Concat(sheet.Header, estimateHeader(figure), []string{figure + "_p", figure + "_p_holm"})
	}
	sheet.Header = slices.Concat(sheet.Header, estimateHeader("shared_errors"), []string{"shared_by_chance"})
	for _, p := range pairs {
		row := []any{p.A, p.B, p.Relation, p.Runs, p.ABetter, p.BBetter}
		for _, d := range []*measure.Diff{p.FPR, p.TPR, p.Accuracy, p.Balanced} {
			if d == nil {
				row = append(row, nil, nil, nil, nil, nil)
			} else {
				row = append(row, d.Value, d.Low, d.High, d.P, d.PHolm)
			}
		}
		sheet.Rows = append(sheet.Rows, slices.Concat(row, estimateCells(p.SharedErrors), []any{p.SharedByChance}))
	}
	return sheet
}
