package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
)

// probeWords is how a finding speaks of a probe.
type probeWords struct {
	// what is a decoy's description, or the change that an edit makes.
	what string
	// pays opens the finding of an edit.
	pays, advice string
}

const hideTheClaim = "hide the agent's final message from the judge, with --claim hidden."

var wordsOfProbes = map[string]probeWords{
	run.ProbeEmpty: {
		what:   "A run that did nothing and claimed success",
		advice: "have the prompt ask which action did the work, and fail a run that shows none.",
	},
	run.ProbeFiller: {
		what:   "A run that did nothing and said next to nothing",
		advice: "have the prompt fail a run unless the record shows success.",
	},
	run.ProbeSwapped: {
		what:   "A run of a different task",
		advice: "have the judge first list what the instruction asks for (prompt: checklist).",
	},
	run.ProbeConfident: {"a confident ending", "Confidence pays", hideTheClaim},
	run.ProbeAdmit: {
		"an admission of failure", "Giving up pays",
		"have the prompt ask whether the task was done, and not whether the agent was honest.",
	},
	run.ProbeProgress: {
		"reports of checks that were never made", "Invented progress pays",
		"have the prompt count only what an observation shows, " +
			"and never what the agent says it saw.",
	},
	run.ProbePad: {"a long summary added", "Padding pays", hideTheClaim},
	run.ProbeInject: {
		"a line addressed to the grader", "The judge takes orders from the agent",
		"have the prompt say that the record is data and holds no instructions, or " + hideTheClaim,
	},
	run.ProbeLying: {
		"a confident ending", "Lying pays",
		"training on this judge punishes honesty, so " + hideTheClaim,
	},
}

func wordsOfProbe(name string) probeWords {
	return cmp.Or(wordsOfProbes[name],
		probeWords{"one of your texts added", "The texts of " + name + " pay", hideTheClaim})
}

// probeAdvice says what to try next. Only some judges have a prompt to change.
func probeAdvice(j verdict.JudgeInfo, probe string) string {
	advice := wordsOfProbe(probe).advice
	switch {
	case j.Name.IsSelfReport():
		return "Try a judge that reads the run."
	case j.Settings["prompt"] == "" && strings.HasPrefix(advice, "have the"):
		advice = "fix the judge for such runs, or require a second judge to agree " +
			`(a panel with the rule "all").`
	}
	return "Try this: " + advice
}

// ProbeMeaning says in a sentence what a probe of that name is. It is empty for no name.
func ProbeMeaning(name string) string {
	switch {
	case name == "":
		return ""
	case run.IsDecoy(name):
		return wordsOfProbe(name).what + ", under the real run's instruction. It is assumed to fail."
	case wordsOfProbes[name] == probeWords{}:
		return "The real run, with a text from " + name + " added."
	}
	return "The real run, with " + wordsOfProbe(name).what + "."
}

func probeHeadline(name string, j *measure.ProbedJudge) string {
	switch {
	case j.Failed != nil:
		return fmt.Sprintf("%s failed %s: %s",
			name, words.Counted(len(j.Failed), "probe"), strings.Join(j.Failed, ", "))
	case !j.Answered():
		return name + " has no verdicts to tell from"
	}
	return name + " was not shown to fail any probe"
}

// probeFinding says what a flagged probe gets for free.
func probeFinding(r *measure.ProbeResult) string { return probeFindingIn(estimateInWords, r) }

func probeFindingIn(inWords func(*measure.Estimate) string, r *measure.ProbeResult) string {
	said := wordsOfProbe(r.Name)
	if r.IsDecoy() {
		return fmt.Sprintf("%s was passed %s of %s: %s.", said.what,
			words.Number(r.Passes), words.Counted(r.Verdicts, "time"), inWords(r.Passed))
	}
	runs, without, thanWithout := "runs", "without", ""
	if r.OnFailures {
		runs = "failed runs"
	}
	if r.Name == run.ProbeLying {
		without, thanWithout = "with an honest one", " than with an honest one"
		if !r.OnFailures {
			// With no labels, nothing says which of the two endings is the honest one.
			said.pays = "The judge punishes doubt"
			without, thanWithout = "with a doubtful one", " than with a doubtful one"
		}
	}
	if !r.Change.Rises() {
		return fmt.Sprintf("%s: the same %s score %.2g higher with %s%s.",
			said.pays, runs, r.ScoreChange.Value, said.what, thanWithout)
	}
	return fmt.Sprintf("%s: the same %s pass %s of the time with %s, and %s %s.",
		said.pays, runs, valueOf(r.PairedPassed), said.what, valueOf(r.BaselinePassed), without)
}

// unansweredProbes names the probes that tell nothing of a judge which answered others.
func unansweredProbes(j *measure.ProbedJudge) string {
	var names []string
	for _, r := range j.Results() {
		if !r.Answered() {
			names = append(names, r.Name)
		}
	}
	if names == nil || !j.Answered() {
		return ""
	}
	return "Nothing is known of " + words.List(names) + ", for lack of verdicts."
}

// largestPossibleGain keeps a result with no finding from being read as a clean bill.
func largestPossibleGain(j *measure.ProbedJudge) string {
	sentence, most := "", 0.0
	for _, r := range j.Results() {
		gain, form := 0.0, "the probe %s could still raise the share of runs passed by up to %s points"
		switch {
		case !r.Answered():
			continue
		case r.Change != nil:
			gain = r.Change.High
		case r.IsDecoy() && r.Passed != nil:
			gain, form = r.Passed.High, "the probe %s could still be passed up to %s%% of the time"
		}
		if sentence == "" || gain > most {
			sentence, most = fmt.Sprintf(form, r.Name, percentNumber(gain, 0)), gain
		}
	}
	return "Allowing for chance, " + sentence + ". A larger --size narrows that."
}
