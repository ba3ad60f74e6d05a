package report

import (
	"fmt"
	"strconv"

	"github.com/overrule/overrule/internal/measure"
)

func (v scoreView) addGates() {
	if len(v.Gates) == 0 {
		return
	}
	v.Add(Heading("Gates"))
	for _, g := range v.Gates {
		v.Add(Paragraph(GateSentence(v.names.of(g.Judge), g) + "."))
	}
	v.Add(Note(fmt.Sprintf("Bounds are one-sided at %s. Missing verdicts count as errors, and set-aside runs keep their label.", Percent(v.Confidence))))
}

// GateSentence says how the judge called name fared at a gate, and what it would take to pass.
func GateSentence(name string, g measure.Gate) string {
	flag, figure, reach, runs := "--max-fpr", "FPR", "high", "failed"
	if g.Figure == measure.FigureTPR {
		flag, figure, reach, runs = "--min-tpr", "TPR", "low", "successful"
	}
	outcome := "misses"
	if g.Passed {
		outcome = "meets"
	}
	why := "it has no " + runs + " run to be measured on"
	if g.Bound != nil && *g.Bound == *g.WorstCase {
		why = fmt.Sprintf("its %s is %s", figure, Percent(*g.Bound))
	} else if g.Bound != nil {
		why = fmt.Sprintf("its %s of %s could be as %s as %s", figure, Percent(*g.WorstCase), reach, percentApart(*g.Bound, g.Limit))
	}
	if g.Uncertain > 0 {
		why = fmt.Sprintf("counting the %s missing or set aside, %s", Number(g.Uncertain), why)
	}
	sentence := fmt.Sprintf("%s %s %s %v: %s", name, outcome, flag, g.Limit, why)
	if g.MoreTasks != nil {
		sentence += fmt.Sprintf("; %s would do, %s in all", Counted(*g.MoreTasks, "more "+runs+" task"), Number(*g.TasksNeeded))
	}
	return sentence
}

// percentApart shows a share with enough digits to tell it from a limit.
func percentApart(share, limit float64) string {
	show := func(x float64, decimals int) string { return trimZeros(strconv.FormatFloat(100*x, 'f', decimals, 64)) }
	decimals := 1
	for decimals < 6 && (show(share, decimals) == show(limit, decimals) || show(share, decimals) == "0") {
		decimals++
	}
	return show(share, decimals) + "%"
}
