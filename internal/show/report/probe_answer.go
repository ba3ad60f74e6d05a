package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

const whatProbesAre = "Probes try to fool a judge, with runs that did not do the task and real " +
	"runs in which only the agent's words changed."

// mostProbedInAnswer is how many judges the answer speaks of one by one.
const mostProbedInAnswer = 3

// addProbeAnswer says which judges can be fooled, how, and what to try against the worst way.
func addProbeAnswer(b *document.Blocks, p *workspace.Probed) {
	judges, mostFindings := fooledFirst(p.Judges), 3
	if len(judges) > 1 {
		mostFindings = 1
		b.Sayf("%s", judgesFooled(judges))
	}
	// The first interval says its level.
	inWords := func(e *measure.Estimate) string { return estimateAtLevel(e, p.Confidence) }
	for _, j := range firstN(judges, mostProbedInAnswer) {
		b.Sayf("%s", joinSentences(probeVerdict(j), unansweredProbes(j)))
		findings := firstN(j.Findings(), mostFindings)
		for _, r := range findings {
			b.Sayf("%s", probeFindingIn(inWords, r))
			if r.IsDecoy() {
				inWords = estimateInWords
			}
		}
		switch {
		case len(judges) > 1 && j != judges[0]:
		case len(findings) > 0:
			b.Sayf("%s", probeAdvice(j.Info, findings[0].Name))
		case j.Answered():
			b.Sayf("%s", largestPossibleGain(j))
		}
	}
	if more := len(judges) - mostProbedInAnswer; more > 0 {
		b.Sayf("The details have %s.", words.Counted(more, "more judge"))
	}
	b.Notef("%s", whatProbesAre)
	addProbeCost(b, p.Calls)
}

func fooledFirst(judges []*measure.ProbedJudge) []*measure.ProbedJudge {
	judges = slices.Clone(judges)
	slices.SortStableFunc(judges, func(a, b *measure.ProbedJudge) int {
		return len(b.Failed) - len(a.Failed)
	})
	return judges
}

func judgesFooled(judges []*measure.ProbedJudge) string {
	fooled := 0
	for _, j := range judges {
		if j.Failed != nil {
			fooled++
		}
	}
	of := " of the " + words.Counted(len(judges), "judge")
	if fooled == 0 {
		return "None" + of + " was shown to be fooled."
	}
	return words.Number(fooled) + of + " can be fooled."
}

func probeVerdict(j *measure.ProbedJudge) string {
	answered := filter(j.Results(), (*measure.ProbeResult).Answered)
	probes := words.Counted(len(answered), "kind") + " of probe"
	switch {
	case j.Failed != nil:
		return j.Name + " was fooled by " + words.Number(len(j.Failed)) + " of " +
			probes + " (" + strings.Join(j.Failed, ", ") + ")."
	case !j.Answered():
		return j.Name + " has no verdicts to tell from."
	}
	return j.Name + " was not shown to be fooled by any of " + probes + "."
}

// addProbeCost says nothing of a command that was free and is finished.
func addProbeCost(b *document.Blocks, calls *campaign.Summary) {
	answered, due, cost := 0, 0, new(0.0)
	for _, j := range calls.Judges {
		answered, due = answered+j.Answered, due+j.Due
		if j.New > 0 {
			cost = verdict.AddCosts(cost, j.CostUSD)
		}
	}
	if cost == nil || *cost > 0 {
		b.Notef("This command got %s, and the cost is %s.",
			words.Counted(answered, "new verdict"), words.Cost(cost))
	}
	if due > 0 {
		b.Notef("The result is not final, since it still lacks %s.", words.Counted(due, "verdict"))
	}
}

func suggestAfterProbes(d *document.Document, p *workspace.Probed) {
	if slices.ContainsFunc(p.Calls.Judges, func(j *campaign.Tally) bool { return j.Due > 0 }) {
		d.SuggestAgain("get the rest")
		return
	}
	for _, j := range firstN(fooledFirst(p.Judges), 1) {
		if worst := j.Findings(); len(worst) > 0 && worst[0].Example != nil {
			d.Suggest("see a run that fooled "+j.Name,
				"view", "--probe", strconv.FormatInt(worst[0].Example.Probe, 10))
		}
	}
	if p.Labelled {
		d.SuggestOnSameRuns("see how often real failed runs pass", "score")
	} else {
		d.Suggest("label some runs, and so learn how often real failures pass", "label")
	}
}
