// Package result holds an audit's results as plain values, for reports and pages.
package result

import (
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/measure"
)

// Funnel counts what became of a hard set's candidates.
type Funnel struct {
	Candidates int `json:"candidates"`
	// These five add up to Candidates.
	Kept     int `json:"kept"`
	Defects  int `json:"defects"`
	Disputed int `json:"disputed"`
	Waiting  int `json:"waiting"`
	Given    int `json:"given"`
	// Of the defects; the others await a person.
	Relabelled int `json:"relabelled"`
	Removed    int `json:"removed"`
	// Of those waiting; the others await reviews.
	Split int `json:"split"`
	// ByOrigin counts the outcomes by who decided them.
	ByOrigin map[label.Origin]map[ledger.Status]int `json:"by_origin"`
}

// Count adds one candidate.
func (f *Funnel) Count(o ledger.Outcome) {
	f.Candidates++
	for _, count := range map[ledger.Status][]*int{
		ledger.Kept: {&f.Kept}, ledger.Given: {&f.Given}, ledger.Disputed: {&f.Disputed},
		ledger.Waiting: {&f.Waiting}, ledger.Split: {&f.Waiting, &f.Split},
		ledger.Defect: {&f.Defects}, ledger.Relabelled: {&f.Defects, &f.Relabelled}, ledger.Removed: {&f.Defects, &f.Removed},
	}[o.Status] {
		*count++
	}
	if o.Origin == "" {
		return
	}
	if f.ByOrigin == nil {
		f.ByOrigin = map[label.Origin]map[ledger.Status]int{}
	}
	if f.ByOrigin[o.Origin] == nil {
		f.ByOrigin[o.Origin] = map[ledger.Status]int{}
	}
	f.ByOrigin[o.Origin][o.Status]++
}

// Direction says which way the screening judges erred.
type Direction string

// The directions.
const (
	FalsePass Direction = "false_pass"
	FalseFail Direction = "false_fail"
)

// Candidate is a run that a screening judge got wrong.
type Candidate struct {
	run.Key
	// Run is its number in the study.
	Run        int64     `json:"-"`
	SelectedBy []string  `json:"selected_by"`
	Direction  Direction `json:"direction"`
	ledger.Outcome
}

// HardSet is a set's candidates as they stand now.
type HardSet struct {
	Set string `json:"set"`
	// Screeners include those that selected nothing.
	Screeners []string `json:"screeners"`
	// Screened counts the labelled runs that were searched; 0 for an imported set.
	Screened   int          `json:"screened,omitzero"`
	Funnel     Funnel       `json:"funnel"`
	Candidates []Candidate  `json:"candidates"`
	Warnings   finding.List `json:"-"`
}

// Why is the reason for which a run is in the queue.
type Why string

// The reasons, in the queue's order.
const (
	SplitVote        Why = "split_vote"
	UnruledDefect    Why = "defect"
	IncompleteReview Why = "incomplete_review"
	FamiliesDisagree Why = "families_disagree"
	FalseSuccess     Why = "false_success_on_question"
	Sampled          Why = "sampled_disagreement"
)

// Whys lists the reasons in the queue's order.
var Whys = []Why{SplitVote, UnruledDefect, IncompleteReview, FamiliesDisagree, FalseSuccess, Sampled}

// Item is a run that deserves a person's time. It holds no judge's verdict.
type Item struct {
	run.Key
	// Run is its number in the study, and Ticket a name for it that no spreadsheet rewrites.
	Run    int64  `json:"-"`
	Ticket string `json:"item"`
	Why    Why    `json:"why"`
	// Passed is nil for a run with no label.
	Passed *bool `json:"gt_success"`
}

// Queue is what deserves a person's time, in order.
type Queue struct {
	Items []Item `json:"queue"`
	// Disagreements counts the runs that the sample was drawn from.
	Disagreements int          `json:"disagreements"`
	Seed          uint64       `json:"seed"`
	Warnings      finding.List `json:"-"`
}

// Brief is what a person needs at hand to rule on a run.
type Brief struct {
	Instruction, FinalMessage, Expected, CheckerOutput string
	Reviews                                            []ledger.Review
}

// Mix is why judges missed the runs that an audit kept. All of it is model-labelled.
type Mix struct {
	// Reader names the model that classified the misses. It is empty if none has.
	Reader        string `json:"reader"`
	ModelLabelled bool   `json:"model_labelled"`
	// Mechanisms are those that were found, the commonest first.
	Mechanisms []string   `json:"mechanisms"`
	Judges     []JudgeMix `json:"judges"`
	// SharedRuns have a classified miss of several judges, and on DifferentRuns their mechanisms differ.
	SharedRuns       int               `json:"shared_runs"`
	DifferentRuns    int               `json:"different_runs"`
	DifferentReasons *measure.Estimate `json:"different_reasons"`
	Misses           []Miss            `json:"misses"`
	Warnings         finding.List      `json:"-"`
}

// JudgeMix counts one judge's confirmed misses.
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

// Calls is what one command asked of models.
type Calls struct {
	Answered int `json:"answered"`
	// Missing counts, by cause, the answers that could not be used. They are not asked for again.
	Missing map[string]int `json:"missing"`
	Due     int            `json:"due"`
	// CostUSD is nil if a price is unknown. In a Forecast it is a guess at what is due.
	CostUSD  *float64 `json:"cost_usd"`
	Forecast bool     `json:"dry_run,omitzero"`
	// Unfinished says why calls that were wanted are still due.
	Unfinished string `json:"-"`
}

// Release is what was published of a hard set.
type Release struct {
	Set      string       `json:"set"`
	Dir      string       `json:"dir"`
	Canary   string       `json:"canary"`
	Public   Part         `json:"public"`
	HeldOut  Part         `json:"held_out"`
	Warnings finding.List `json:"-"`
}

// Part is the size of one part of a release.
type Part struct {
	Runs  int `json:"runs"`
	Tasks int `json:"tasks"`
}

// Ruled counts the rulings of one command.
type Ruled struct {
	Rulings []RunOutcome `json:"rulings"`
	// Repeated were on record already, and Blank rows of a sheet had no ruling.
	Repeated int `json:"repeated"`
	Blank    int `json:"blank"`
}

// RunOutcome is an outcome with its run, and the label that it leaves.
type RunOutcome struct {
	run.Key
	ledger.Outcome
	Successful *bool `json:"gt_success"`
}
