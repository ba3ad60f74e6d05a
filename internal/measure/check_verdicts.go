package measure

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/verdict"
)

func missingVerdicts(judges []scoredJudge) finding.List {
	onlySkipped := true
	var lacking []string
	for _, j := range judges {
		if j.slice.Missing > 0 {
			lacking = append(lacking, fmt.Sprintf("%s lacks %d", j.Name, j.slice.Missing))
		}
		if j.slice.Missing > j.slice.Causes[verdict.Skipped] {
			onlySkipped = false
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	f := finding.Newf(finding.MissingVerdicts,
		"missing verdicts are left out of the rates: %s", shortList(lacking))
	f.Advice = howToGetVerdicts(judges)
	if onlySkipped {
		f.Severity = finding.Warning
	}
	return finding.List{f}
}

// howToGetVerdicts names the commands that ask again for just what is missing.
func howToGetVerdicts(judges []scoredJudge) string {
	var steps []string
	for _, j := range judges {
		step := j.howToGetVerdicts()
		if step != "" && !slices.Contains(steps, step) && len(steps) < maxExamples {
			steps = append(steps, step)
		}
	}
	return strings.Join(append(steps, "--judges chooses the judges to measure."), " ")
}

func (j scoredJudge) howToGetVerdicts() string {
	causes := maps.Clone(j.slice.Causes)
	// Asking again changes nothing for these.
	delete(causes, verdict.Skipped)
	delete(causes, verdict.BrokenEvidence)
	switch {
	case len(causes) == 0 || j.Name.HasVersion():
		return ""
	case j.Kind == panel.Kind:
		return "A panel needs a vote from each of its members."
	case j.Kind == "":
		return "Verdicts that came from a table have to be filled in there."
	}
	command := "overrule judge " + j.Name.String()
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		if cause != verdict.NotJudged && cause != verdict.Invalidated {
			command += " --retry " + string(cause)
		}
	}
	lastMissing := 1
	for i, outcome := range j.Outcome {
		if outcome == verdict.Missing {
			lastMissing = max(lastMissing, j.TrialOf(i))
		}
	}
	if lastMissing > 1 {
		command += fmt.Sprintf(" --trials %d", lastMissing)
	}
	if set := j.runs.table.Set; set != "" {
		command += " --set " + set
	}
	return `Run "` + command + `".`
}

func unevenlyMissing(judges []scoredJudge, confidence float64) finding.List {
	var uneven []string
	for _, j := range judges {
		if j.slice.Missing == 0 {
			continue
		}
		failed := j.missingRate(label.No, confidence)
		successful := j.missingRate(label.Yes, confidence)
		if failed == nil || successful == nil {
			continue
		}
		if clearlyAbove(failed, successful) || clearlyAbove(successful, failed) {
			uneven = append(uneven, fmt.Sprintf(
				"%s lacks %.3g%% of its verdicts on failed runs and %.3g%% on successful ones",
				j.Name, 100*failed.Value, 100*successful.Value))
		}
	}
	if len(uneven) == 0 {
		return nil
	}
	f := finding.Newf(finding.MissingVerdicts,
		"missing verdicts may bias the rates: %s", shortList(uneven))
	f.Advice = "The runs that were answered are then not typical of all. " +
		"Go by what the rates would be if the missing verdicts were all wrong."
	return finding.List{f}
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
func (r *Runs) evidenceDiffers(judges []scoredJudge) finding.List {
	judges = slices.DeleteFunc(slices.Clone(judges), func(j scoredJudge) bool {
		return j.Evidence == nil || j.Name.IsSelfReport()
	})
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
					pair := seen.judge + " against " + j.Name.String()
					if !slices.Contains(pairs, pair) {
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
	return finding.List{withExamples(examples, finding.Newf(finding.EvidenceDiffers,
		"judges saw different evidence of %s: %s", counted(count, "run"), shortList(pairs)))}
}

// trialFlaws are what can be wrong with a trial, as the cause of a missing
// verdict or as a flag on any.
var trialFlaws = []struct {
	code  finding.Code
	cause verdict.Cause
	flags verdict.Flags
	what  string
}{
	{
		finding.BlindTrials, verdict.Blind, verdict.DidNotLook,
		"the judge did not see the screenshots",
	},
	{finding.CappedTrials, verdict.OutputCap, 0, "the reply was cut off at the output cap"},
	{finding.EvidenceCut, "", verdict.EvidenceCut, "the evidence was cut to fit"},
	{finding.NoFiles, "", verdict.NoFilesToCheck, "an agent judge had no files to inspect"},
	{
		finding.DateInjected, "", verdict.DateInjected | verdict.MentionsDates,
		"the harness gave the judge today's date, on a task that mentions dates,",
	},
	{
		finding.RequestsRefused, "", verdict.RequestRefused,
		"the gateway refused a request, such as a search,",
	},
}

func flawedTrials(judges []scoredJudge) (findings finding.List) {
	for _, flaw := range trialFlaws {
		var affected []string
		for _, j := range judges {
			if count := j.slice.Causes[flaw.cause] + j.flagged(flaw.flags); count > 0 {
				affected = append(affected, j.trialsText(count))
			}
		}
		if len(affected) > 0 {
			findings.Addf(flaw.code, "%s in %s", flaw.what, shortList(affected))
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

// invalidatedTrials reports the trials that were set aside, even those that have been
// judged again. A verdict can also come with that cause, from a file or a sandbox.
func invalidatedTrials(judges []scoredJudge, byIdentity map[string]int) finding.List {
	var affected []string
	for _, j := range judges {
		if count := max(byIdentity[j.Identity], j.slice.Causes[verdict.Invalidated]); count > 0 {
			affected = append(affected, j.trialsText(count))
		}
	}
	if len(affected) == 0 {
		return nil
	}
	return finding.List{finding.Newf(finding.InvalidatedTrials,
		"some trials were invalidated, and are not scored: %s", shortList(affected))}
}

func (j scoredJudge) trialsText(count int) string {
	return fmt.Sprintf("%s of %s", counted(count, "trial"), j.Name)
}
