package report

import (
	"fmt"
	"slices"
	"strings"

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
	figure, side, label := "FPR", "an upper", "failed"
	if g.Figure == measure.FigureTPR {
		figure, side, label = "TPR", "a lower", "successful"
	}
	outcome := "misses"
	if g.Passed {
		outcome = "meets"
	}
	var why string
	switch {
	case g.Refused():
		return fmt.Sprintf("%s misses %s: it %s", name, gateFlag(g), refusalPhrase(g.Refusal))
	case g.Bound == nil:
		why = "it has no " + label + " run to be measured on"
	case *g.Bound == *g.WorstCase:
		why = fmt.Sprintf("its %s is %s", figure, percent(*g.Bound))
	default:
		why = fmt.Sprintf("its %s is %s, with %s confidence bound of %s",
			figure, percent(*g.WorstCase), side, percentApart(*g.Bound, g.Limit))
	}
	var counting []string
	if g.CountsTraps {
		counting = append(counting, "traps")
	}
	if g.Uncertain > 0 {
		counting = append(counting,
			words.Counted(g.Uncertain, "missing or set-aside verdict")+" against it")
	}
	if counting != nil {
		why = "counting " + strings.Join(counting, ", and ") + ", " + why
	}
	return fmt.Sprintf("%s %s %s: %s", name, outcome, gateFlag(g), why) + moreTasksClause(g, label)
}

// gateFlag is a gate as the user asks for it.
func gateFlag(g measure.Gate) string {
	if g.Figure == measure.FigureTPR {
		return fmt.Sprint("--min-tpr ", g.Limit)
	}
	return fmt.Sprint("--max-fpr ", g.Limit)
}

func isMissed(g measure.Gate) bool { return !g.Passed }

// gatesByFigure has the judges' gates on FPR and then those on TPR, of which there are any.
func gatesByFigure(gates []measure.Gate) (byFigure [][]measure.Gate) {
	for _, figure := range []string{measure.FigureFPR, measure.FigureTPR} {
		on := filter(gates, func(g measure.Gate) bool { return g.Figure == figure })
		if len(on) > 0 {
			byFigure = append(byFigure, on)
		}
	}
	return byFigure
}

// gateOutcome says whether every gate was met. It is empty if there is none.
func gateOutcome(gates []measure.Gate) string {
	var met, missed []string
	for _, on := range gatesByFigure(gates) {
		switch misses := filter(on, isMissed); len(misses) {
		case 0:
			met = append(met, gateFlag(on[0]))
		case len(on):
			missed = append(missed, gateFlag(on[0])+byAll(len(on)))
		default:
			missed = append(missed,
				fmt.Sprintf("%s by %d of %d judges", gateFlag(on[0]), len(misses), len(on)))
		}
	}
	switch {
	case missed != nil:
		return "Gate MISSED: " + strings.Join(missed, ", and ") + "."
	case met != nil:
		judges := len(gates) / len(met)
		return "Gate met: " + strings.Join(met, " and ") + byAll(judges) + "."
	}
	return ""
}

// byAll is empty for one judge.
func byAll(judges int) string {
	switch judges {
	case 1:
		return ""
	case 2:
		return " by both judges"
	}
	return fmt.Sprintf(" by all %d judges", judges)
}

// gateCell says how a judge fared at its one of the gates, and by which bound.
func gateCell(gates []measure.Gate, judge string) string {
	i := slices.IndexFunc(gates, func(g measure.Gate) bool { return g.Judge == judge })
	if i < 0 {
		return "not held to it"
	}
	g, outcome := gates[i], "MISSED"
	if g.Passed {
		outcome = "met"
	}
	if g.Refused() || g.Bound == nil {
		return outcome
	}
	return outcome + " at " + percentApart(*g.Bound, g.Limit)
}

// gateKey says how to read a gateCell, and is empty if there are no gates.
func gateKey(s *measure.Scores) string {
	if len(s.Gates) == 0 {
		return ""
	}
	runs := "all labelled runs"
	if s.Scope == measure.ScopePooled {
		runs += ", traps too"
	}
	return fmt.Sprintf("A gate goes by the one-sided confidence bound shown, over %s, "+
		"with missing verdicts as wrong.", runs)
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
