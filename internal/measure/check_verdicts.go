package measure

import (
	"fmt"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/verdict"
)

func missingVerdicts(judges []scoredJudge) []Finding {
	finding := Finding{
		Code: "missing_verdicts", Severity: SeverityWarning,
		Advice: "Judge these runs again, or choose runs that every judge answered with --set or --where. overrule score gives the causes.",
	}
	var lacking []string
	for _, j := range judges {
		if j.slice.Missing > 0 {
			lacking = append(lacking, fmt.Sprintf("%s lacks %d", j.Name, j.slice.Missing))
		}
		if j.slice.Missing > j.slice.Causes[verdict.Skipped] {
			finding.Severity = SeverityError
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	finding.Message = "missing verdicts are left out of the rates: " + someOf(lacking)
	return []Finding{finding}
}

func unevenlyMissing(judges []scoredJudge, confidence float64) []Finding {
	var uneven []string
	for _, j := range judges {
		if j.slice.Missing == 0 {
			continue
		}
		failed, successful := j.missingRate(label.No, confidence), j.missingRate(label.Yes, confidence)
		if failed != nil && successful != nil && (clearlyAbove(failed, successful) || clearlyAbove(successful, failed)) {
			uneven = append(uneven, fmt.Sprintf("%s lacks %.3g%% on failed runs and %.3g%% on successful ones", j.Name, 100*failed.Value, 100*successful.Value))
		}
	}
	if len(uneven) == 0 {
		return nil
	}
	return []Finding{{
		Code: "missing_verdicts", Severity: SeverityError,
		Message: "whether a verdict is missing depends on the label: " + someOf(uneven),
		Advice:  "The runs that were answered are then a biased lot. Go by the range that the missing verdicts leave open.",
	}}
}

func (j scoredJudge) missingRate(truth label.Truth, confidence float64) *Estimate {
	return EstimateOf(j.runs.Rate(func(row int) (float64, float64) {
		if j.runs.labels[row] != truth {
			return 0, 0
		}
		from, to := j.Verdicts(row)
		_, returned := j.Votes(row)
		trials := max(to-from, 1)
		return shares(trials-returned, trials)
	}), confidence)
}

// clearlyAbove is Newcombe's test, which joins two intervals into one for their difference.
func clearlyAbove(a, b *Estimate) bool {
	return a.Value-b.Value > math.Hypot(a.Value-a.Low, b.High-b.Value)
}

// evidenceDiffers looks at judges that were meant to see the same: those with
// the claim shown, and those with it hidden.
func (r *Runs) evidenceDiffers(judges []scoredJudge) []Finding {
	judges = slices.DeleteFunc(slices.Clone(judges), func(j scoredJudge) bool { return j.Evidence == nil || j.Name.IsSelfReport() })
	if len(judges) < 2 {
		return nil
	}
	var pairs []string
	count, examples := r.examples(func(row int) (differs bool) {
		var first [2]struct{ judge, evidence string }
		for _, j := range judges {
			seen := &first[oneIf(j.ClaimHidden)]
			for i, to := j.Verdicts(row); i < to; i++ {
				evidence := j.Evidence.At(i)
				switch {
				case evidence == "" || j.Outcome[i] == verdict.Missing:
				case seen.evidence == "":
					seen.judge, seen.evidence = j.Name.String(), evidence
				case seen.evidence != evidence && seen.judge != j.Name.String():
					if pair := seen.judge + " against " + j.Name.String(); !slices.Contains(pairs, pair) {
						pairs = append(pairs, pair)
					}
					differs = true
				}
			}
		}
		return differs
	})
	if count == 0 {
		return nil
	}
	slices.Sort(pairs)
	return []Finding{{
		Code: "evidence_differs", Severity: SeverityWarning, Examples: examples,
		Message: fmt.Sprintf("judges saw different evidence of %s: %s", counted(count, "run"), someOf(pairs)),
		Advice:  "A gap between them may come from what they were shown. Give them the same evidence limits to compare the judges alone.",
	}}
}

// trialFlaws are what can be wrong with a trial, as the cause of a missing verdict or as a flag on any.
var trialFlaws = []struct {
	code         string
	cause        verdict.Cause
	flags        verdict.Flags
	what, advice string
}{
	{"blind_trials", verdict.Blind, verdict.DidNotLook, "the judge did not see the screenshots",
		"Check that the model takes images and that its harness passes them on, then invalidate those trials and judge again."},
	{"capped_trials", verdict.OutputCap, 0, "the reply was cut off at the output cap",
		"Raise the judge's output cap. Hard runs take the longest replies, so these are not a random loss."},
	{"evidence_cut", "", verdict.EvidenceCut, "the evidence was cut to fit",
		"Raise the judge's evidence limits if the outcome may lie in what was cut."},
	{"no_files", "", verdict.NoFilesToCheck, "an agent judge had no files to inspect",
		"Import the runs with the files that they left behind; without them the judge can only read the transcript."},
	{"date_injected", "", verdict.DateInjected | verdict.MentionsDates, "the harness gave the judge today's date, on a task that mentions dates,",
		"Read those verdicts: the judge may have held the run to today's date, and not to the day it was made."},
	{"requests_refused", "", verdict.RequestRefused, "the gateway refused a request, such as a search,",
		"Open those runs in overrule view: the trial's gateway.jsonl shows what the judge tried."},
}

func flawedTrials(judges []scoredJudge) (findings []Finding) {
	for _, flaw := range trialFlaws {
		var affected []string
		for _, j := range judges {
			if count := j.slice.Causes[flaw.cause] + j.flagged(flaw.flags); count > 0 {
				affected = append(affected, fmt.Sprintf("%s of %s", counted(count, "trial"), j.Name))
			}
		}
		if len(affected) > 0 {
			findings = append(findings, Finding{Code: flaw.code, Severity: SeverityWarning, Message: flaw.what + " in " + someOf(affected), Advice: flaw.advice})
		}
	}
	return findings
}

// flagged counts the returned verdicts that carry all of some flags.
func (j scoredJudge) flagged(flags verdict.Flags) (count int) {
	if j.Flags == nil || flags == 0 {
		return 0
	}
	for _, row := range j.runs.rows {
		for i, to := j.Verdicts(int(row)); i < to; i++ {
			count += oneIf(j.Flags[i]&flags == flags && j.Outcome[i] != verdict.Missing)
		}
	}
	return count
}

// invalidatedTrials keeps in view what was set aside, also once it has been
// judged again. A verdict can also come with that cause, from a file or a sandbox.
func invalidatedTrials(judges []scoredJudge, byIdentity map[string]int) []Finding {
	var affected []string
	for _, j := range judges {
		if count := max(byIdentity[j.Identity], j.slice.Causes[verdict.Invalidated]); count > 0 {
			affected = append(affected, fmt.Sprintf("%s of %s", counted(count, "trial"), j.Name))
		}
	}
	if len(affected) == 0 {
		return nil
	}
	return []Finding{{
		Code: "invalidated_trials", Severity: SeverityWarning, Message: "invalidated and not scored: " + someOf(affected),
		Advice: "The reasons are in overrule invalidate --list, or on the run's page in overrule view. Setting trials aside for what they said would bias every figure.",
	}}
}
