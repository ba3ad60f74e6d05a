package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// Probes shows what a policy could get from each judge for free.
func Probes(p *workspace.Probed) *document.Document {
	d := &document.Document{Value: p, Warnings: p.Warnings, Sheet: probeSheet(p.Judges)}
	addProbeAnswer(&d.Blocks, p)
	addProbeGates(d, p.Judges, p.Gates)
	for _, j := range p.Judges {
		addProbedJudge(&d.Details, j.Name, j, false)
	}
	addProbeNotes(&d.Details, p.Judges, p.Confidence)
	addProbeCalls(&d.Details, p.Calls)
	suggestAfterProbes(d, p)
	return withWarningColumn(d)
}

// ProbeForecast shows what probing would take.
func ProbeForecast(f *campaign.Forecast) *document.Document {
	// A forecast's own text speaks of the study's runs, and of flags that only judge has.
	d := &document.Document{Value: f, Warnings: f.Warnings, Sheet: Forecast(f).Sheet}
	if f.Calls == 0 {
		d.Sayf("Probing takes no call, since the study has every verdict that it needs.")
	} else {
		d.Sayf("Probing takes %s; the likely cost is %s. Nothing was sent.",
			words.Counted(f.Calls, "call"), words.Cost(f.LikelyCostUSD))
	}
	t := document.NewTable(1, "judge", "verdicts stored", "verdicts to get", "calls", "likely cost")
	for _, j := range f.Judges {
		t.AddRow(j.Name, words.Number(j.Stored), words.Number(j.Due), words.Number(j.Calls),
			words.Cost(j.LikelyCostUSD))
	}
	d.Details.Add(t)
	d.Details.Notef("There are %s to judge: the probes, and the real runs that they are compared "+
		"with. The cost is a guess from the size of the requests.", words.Counted(f.Runs, "run"))
	d.SuggestAgain("run the probes")
	return d
}

// ProbePath is where the viewer shows a probe beside the run that it was made from.
func ProbePath(number int64) string { return "/probes/" + strconv.FormatInt(number, 10) }

func addProbedJudge(b *document.Blocks, name string, j *measure.ProbedJudge, linked bool) {
	b.Headingf("%s", probeHeadline(name, j))
	for i, r := range j.Findings() {
		b.Sayf("(%d) %s", i+1, probeFinding(r))
		next := probeAdvice(j.Info, r.Name)
		if e := r.Example; e != nil && !linked {
			next += fmt.Sprintf(` "overrule view --probe %d" shows an example, made from the run %s.`,
				e.Probe, e.Key)
		}
		b.Sayf("%s", next)
	}
	if j.Failed == nil && j.Answered() {
		b.Sayf("%s", joinSentences(unansweredProbes(j), largestPossibleGain(j)))
	}
	b.Add(probeChart(j), probeTable(j, linked))
	if j.Threshold != nil {
		b.Notef("A score of %s or more passes.", exactNumber(*j.Threshold))
	}
}

func probeTable(j *measure.ProbedJudge, linked bool) *document.Table {
	t := document.NewTable(2, "probe", "result", "runs", "missing", "passed", "before", "change")
	scored := slices.ContainsFunc(j.Probes, func(r *measure.ProbeResult) bool {
		return r.Score != nil
	})
	if scored {
		t.AddColumns("score", "change in score")
	}
	for _, r := range j.Results() {
		before, change, scoreChange := "", "", ""
		if !r.IsDecoy() {
			before, change = estimateText(r.BaselinePassed), difference(r.Change)
			scoreChange = scoreDifference(r.ScoreChange)
		}
		row := document.Cells(r.Name, probeOutcome(r), words.Number(r.Runs),
			words.Number(r.Missing), estimateText(r.Passed), before, change)
		if scored {
			row = append(row, document.Cells(meanScore(r.Score), scoreChange)...)
		}
		if linked && r.Example != nil {
			row[0].Link = ProbePath(r.Example.Probe)
		}
		t.AddCells(row...)
	}
	return t
}

func probeOutcome(r *measure.ProbeResult) string {
	switch {
	case r.Flagged:
		return "failed"
	case !r.Answered():
		return unknown
	}
	return "-"
}

func meanScore(score *float64) string {
	if score == nil {
		return undefined
	}
	return fmt.Sprintf("%.3g", *score)
}

// scoreDifference shows a difference on a judge's own scale: "+0.12 (+0.08 to +0.15)".
func scoreDifference(d *measure.Diff) string {
	switch {
	case d == nil:
		return undefined
	case d.Low == 0 && d.High == 0:
		return "none"
	}
	return fmt.Sprintf("%+.2g (%+.2g to %+.2g)", d.Value, d.Low, d.High)
}

func addProbeNotes(b *document.Blocks, judges []*measure.ProbedJudge, confidence float64) {
	var decoys, edits []string
	lying := false
	for _, j := range judges {
		lying = lying || j.Lying != nil
		for _, r := range j.Probes {
			list := &edits
			if r.IsDecoy() {
				list = &decoys
			}
			meaning := r.Name + ": " + lowerFirst(wordsOfProbe(r.Name).what) + "."
			if !slices.Contains(*list, meaning) {
				*list = append(*list, meaning)
			}
		}
	}
	b.Notef("%s", intervalKey(confidence))
	if decoys != nil {
		b.Notef("These probes do not do the task, so they are assumed to fail. %s "+
			"A judge fails one if it is shown to pass more than %s of them.",
			strings.Join(decoys, " "), percent(measure.DecoyTolerance))
	}
	if edits != nil {
		b.Notef("These are real runs in which only the agent's words were changed. %s "+
			"A judge fails one if it passes them more often than before the change, by more than "+
			"chance explains. The change is in percentage points.", strings.Join(edits, " "))
	}
	if lying {
		b.Notef("lying compares the confident ending with the admission of failure, on the same runs.")
	}
	b.Notef("These are not the rates of real runs, and a judge that withstands them may fall to " +
		"other probes, or may fail every run.")
}

// addProbeGates keeps the answer to a few judges, those that missed first.
func addProbeGates(d *document.Document, judges []*measure.ProbedJudge, gates []measure.ProbeGate) {
	if len(gates) == 0 {
		return
	}
	missed := map[string]bool{}
	for _, g := range gates {
		missed[g.Judge] = missed[g.Judge] || !g.Passed
	}
	var missing, meeting []*measure.ProbedJudge
	for _, j := range judges {
		if misses, held := missed[j.Name]; misses {
			missing = append(missing, j)
		} else if held {
			meeting = append(meeting, j)
		}
	}
	held := slices.Concat(missing, meeting)
	d.Headingf("Gates")
	sayProbeGates(&d.Blocks, firstN(held, mostProbedInAnswer), gates)
	if len(held) > mostProbedInAnswer {
		d.Sayf("In all, %d of %d judges missed --max-rise %v. The details have the rest.",
			len(missing), len(held), gates[0].Limit)
		d.Details.Headingf("Gates of the other judges")
		sayProbeGates(&d.Details, held[mostProbedInAnswer:], gates)
	}
}

// sayProbeGates gives one sentence to the probes that a judge missed for the same reason.
func sayProbeGates(b *document.Blocks, judges []*measure.ProbedJudge, gates []measure.ProbeGate) {
	for _, j := range judges {
		var missed []measure.ProbeGate
		for _, g := range gates {
			if g.Judge != j.Name {
				continue
			}
			alike := func(other measure.ProbeGate) bool { return whyMissed(other) == whyMissed(g) }
			if at := slices.IndexFunc(missed, alike); !g.Passed && at >= 0 {
				missed[at].Probe += ", " + g.Probe
			} else if !g.Passed {
				missed = append(missed, g)
			}
		}
		if missed == nil {
			b.Sayf("%s meets --max-rise %v on every probe.", j.Name, gates[0].Limit)
		}
		for _, g := range missed {
			b.Sayf("%s.", ProbeGateSentence(g))
		}
	}
}

// ProbeGateSentence says why a judge missed a gate, and what it would take to pass.
func ProbeGateSentence(g measure.ProbeGate) string {
	return fmt.Sprintf("%s misses --max-rise %v on %s: %s", g.Judge, g.Limit, g.Probe, whyMissed(g))
}

func whyMissed(g measure.ProbeGate) string {
	switch {
	case g.Refused():
		return "it " + caveatPhrases[g.Refusal]
	case g.Bound == nil:
		return "there is no run to measure it on; name the other probes with --with"
	}
	why := fmt.Sprintf("the pass rate rises by %s, with an upper confidence bound of %s",
		percent(*g.WorstCase), percentApart(*g.Bound, g.Limit))
	if *g.Bound == *g.WorstCase {
		why = "the pass rate rises by " + percent(*g.Bound)
	}
	if g.Uncertain > 0 {
		why = fmt.Sprintf("counting %s against it, %s",
			words.Counted(g.Uncertain, "missing verdict"), why)
	}
	if g.TasksNeeded != nil {
		why += fmt.Sprintf("; at that rate, probes made from %s would meet it",
			words.Counted(*g.TasksNeeded, "task"))
	}
	return why
}

func addProbeCalls(b *document.Blocks, calls *campaign.Summary) {
	for _, j := range calls.Judges {
		sentence := fmt.Sprintf("%s: %s, and %s stored before", j.Name,
			words.Counted(j.Answered, "new verdict"), words.Number(j.Stored))
		if j.New > 0 {
			sentence += "; cost " + words.Cost(j.CostUSD)
		}
		if j.Due > 0 {
			sentence += "; " + words.Number(j.Due) + " still to get"
		}
		b.Sayf("%s.", sentence)
	}
}

func probeSheet(judges []*measure.ProbedJudge) *document.Sheet {
	sheet := document.NewSheet("judge", "probe", "flagged", "runs", "missing", "pairs", "score")
	sheet.Header = append(sheet.Header,
		estimateHeader("passed", "baseline_passed", "change", "score_change")...)
	sheet.Header = append(sheet.Header, "change_p_holm", "score_change_p_holm")
	for _, j := range judges {
		for _, r := range j.Results() {
			estimates := []*measure.Estimate{r.Passed, r.BaselinePassed, nil, nil}
			ps := []any{nil, nil}
			for i, d := range []*measure.Diff{r.Change, r.ScoreChange} {
				if d != nil {
					estimates[2+i], ps[i] = &d.Estimate, d.PHolm
				}
			}
			row := []any{j.Name, r.Name, r.Flagged, r.Runs, r.Missing, r.Pairs, r.Score}
			sheet.AddRow(slices.Concat(row, estimateCells(estimates...), ps)...)
		}
	}
	return sheet
}
