package report

import (
	"fmt"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

func addGates(b *document.Blocks, gates []measure.Gate, short func(string) string) {
	if len(gates) > 0 {
		b.Headingf("Gates")
	}
	for _, g := range gates {
		b.Sayf("%s.", GateSentence(short(g.Judge), g))
	}
}

// GateSentence says how the judge called name fared at a gate, and what it would take to pass.
func GateSentence(name string, g measure.Gate) string {
	flag, figure, side, label := "--max-fpr", "FPR", "an upper", "failed"
	if g.Figure == measure.FigureTPR {
		flag, figure, side, label = "--min-tpr", "TPR", "a lower", "successful"
	}
	outcome := "misses"
	if g.Passed {
		outcome = "meets"
	}
	var why string
	switch {
	case g.Refused():
		return fmt.Sprintf("%s misses %s %v: it %s", name, flag, g.Limit, refusalPhrase(g.Refusal))
	case g.Bound == nil:
		why = "it has no " + label + " run to be measured on"
	case *g.Bound == *g.WorstCase:
		why = fmt.Sprintf("its %s is %s", figure, percent(*g.Bound))
	default:
		why = fmt.Sprintf("its %s is %s, with %s confidence bound of %s",
			figure, percent(*g.WorstCase), side, percentApart(*g.Bound, g.Limit))
	}
	if g.Uncertain > 0 {
		why = fmt.Sprintf("counting %s against it, %s",
			words.Counted(g.Uncertain, "missing or set-aside verdict"), why)
	}
	return fmt.Sprintf("%s %s %s %v: %s", name, outcome, flag, g.Limit, why) +
		moreTasksClause(g, label)
}

// refusalPhrase can follow a judge's name.
func refusalPhrase(code finding.Code) string {
	switch code {
	case finding.BaselineJudgeGone:
		return "is in the baseline, and has no verdicts now or is no longer declared; " +
			"to drop it, export the baseline with --judges naming the others"
	case finding.PlanDeparture:
		return "is not the judge that was planned"
	case finding.ScriptUntracked:
		return "runs a script whose edits would go unnoticed: list that under depends_on"
	case finding.SelectingTrials:
		return "is set against the very verdicts that picked this hard set, which any judge beats"
	}
	return caveatPhrases[code]
}

// moreTasksClause ends a sentence on a gate that more tasks with that label would pass.
func moreTasksClause(g measure.Gate, label string) string {
	if g.MoreTasks == nil {
		return ""
	}
	return fmt.Sprintf("; at that rate, %s would meet it (%s in all)",
		words.Counted(*g.MoreTasks, "more "+label+" task"), words.Number(*g.TasksNeeded))
}
