package report

import (
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// This file owns the next step of the commands that fill a study and measure nothing.

// SuggestForStage gives the next step after a command that has added no run.
func SuggestForStage(d *document.Document, s workspace.Stage) {
	switch {
	case !s.Runs:
		d.Suggest("add your agent's runs from a file or folder", "import", "PATH")
	case s.Judges:
		suggestMeasuring(d, s)
	default:
		suggestJudging(d, s)
	}
}

// suggestJudging is for runs that no judge has seen.
func suggestJudging(d *document.Document, s workspace.Stage) {
	switch {
	case !s.Evidence && s.Claims && s.Labels:
		d.Suggest("see how often the agent wrongly claims success", "claims")
	case !s.Evidence:
		d.Suggest("add what the agent did in these runs, for a judge to read", "import", "PATH")
	case s.Declared:
		d.Suggest("run the judges in overrule.yaml on these runs", "judge")
	default:
		d.Suggest("have an LLM such as openai/gpt-6-astra judge the runs",
			"judge", "--model", "PROVIDER/NAME")
		if s.Claims && s.Labels {
			d.Suggest("take the agent at its word, which needs no API key",
				"judge", verdict.SelfReport)
		}
	}
}

// suggestMeasuring is for a study that has verdicts.
func suggestMeasuring(d *document.Document, s workspace.Stage) {
	if s.Labels {
		d.SuggestOnSameRuns("see how often each judge is wrong", "score")
		d.SuggestOnSameRuns("get that as a page with charts", "report", "-o", "report.html")
		return
	}
	d.SuggestOnSameRuns("see the verdicts summed up on one page", "report", "-o", "report.html")
	switch {
	case !s.Evidence:
	case s.Declared && !s.Probes:
		d.SuggestOnSameRuns("see what it costs to test whether a judge can be fooled",
			"probe", "--dry-run")
	default:
		d.Suggest("label some runs, so that the judges' errors can be counted", "label")
	}
}
