package importer

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
)

// Summary says what an import found, what it passed over, and why.
type Summary struct {
	Counts
	LabelsAdded   int `json:"labels_added"`
	VerdictsAdded int `json:"verdicts_added"`
	// Updated counts the study's runs to which a table gave new or other columns.
	Updated int `json:"updated"`
	// Outdated counts the runs that an earlier version read less fully, and that are left
	// so. Reread counts those that were replaced, and VerdictsDue their old verdicts.
	Outdated    int `json:"outdated"`
	Reread      int `json:"reread"`
	VerdictsDue int `json:"verdicts_due"`

	Found      []Found      `json:"found"`
	PassedOver []PassedOver `json:"passed_over"`
	// Broken names each run or file that could not be read, with the cause.
	Broken   []string     `json:"broken"`
	Warnings finding.List `json:"-"`

	// NewStudy says that this import made the study.
	NewStudy bool `json:"new_study,omitzero"`
	// DryRun says that nothing was stored. First is then the first run with a trajectory.
	DryRun bool     `json:"dry_run,omitzero"`
	First  *Preview `json:"first_run,omitzero"`
}

// Preview is a run as a judge would see it.
type Preview struct {
	// Place is its file and line.
	Place string `json:"place"`
	// Text is what a model is shown, and Evidence what a command is given.
	Text     string         `json:"text,omitzero"`
	Evidence jsontext.Value `json:"evidence,omitzero"`
	// Broken says why no judge would see it.
	Broken string `json:"broken,omitzero"`
}

// Counts counts the runs in the input. Added is how many of them were new to the study.
type Counts struct {
	Runs       int `json:"runs"`
	Pass       int `json:"pass"`
	Fail       int `json:"fail"`
	Unlabelled int `json:"unlabelled"`
	Added      int `json:"added"`
}

// Count adds runs with that label. A negative number subtracts them.
func (c *Counts) Count(passed label.Truth, runs int) {
	c.Runs += runs
	switch passed {
	case label.Yes:
		c.Pass += runs
	case label.No:
		c.Fail += runs
	default:
		c.Unlabelled += runs
	}
}

// Found is what one path holds in one format.
type Found struct {
	Path   string `json:"path"`
	Format string `json:"format"`
	Counts
}

// PassedOver counts the files that were not read for one reason.
type PassedOver struct {
	Reason  string `json:"reason"`
	Files   int    `json:"files"`
	Example string `json:"example"`
}

// PassOver counts a file that was not read.
func (s *Summary) PassOver(name, reason string) {
	for i := range s.PassedOver {
		if s.PassedOver[i].Reason == reason {
			s.PassedOver[i].Files++
			return
		}
	}
	s.PassedOver = append(s.PassedOver, PassedOver{reason, 1, name})
}
