package result

import (
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/measure"
)

// Mix is why judges missed some runs. All of it is model-labelled.
type Mix struct {
	// ErrorsOn is the split whose errors were read with no audit. It is empty where the misses
	// are those on runs that an audit kept.
	ErrorsOn string `json:"errors_on,omitzero"`
	// Reader names the model that classified the misses. It is empty if none has.
	Reader        string `json:"reader"`
	ModelLabelled bool   `json:"model_labelled"`
	// Mechanisms are those that were found, the commonest first.
	Mechanisms []string   `json:"mechanisms"`
	Judges     []JudgeMix `json:"judges"`
	// SharedRuns have a classified miss of several judges.
	// On DifferentRuns their mechanisms differ.
	SharedRuns       int               `json:"shared_runs"`
	DifferentRuns    int               `json:"different_runs"`
	DifferentReasons *measure.Estimate `json:"different_reasons"`
	Misses           []Miss            `json:"misses"`
	Warnings         finding.List      `json:"-"`
}

// JudgeMix counts one judge's misses.
type JudgeMix struct {
	Name   string         `json:"name"`
	Misses int            `json:"misses"`
	Counts map[string]int `json:"mechanisms"`
	// Unclassified counts the other misses by cause.
	Unclassified map[string]int `json:"unclassified"`
}

// Miss is one judge's mistake on one run, with the words that show why.
type Miss struct {
	run.Key
	Run       int64  `json:"-"`
	Judge     string `json:"judge"`
	Mechanism string `json:"mechanism"`
	Quote     string `json:"quote"`
}
