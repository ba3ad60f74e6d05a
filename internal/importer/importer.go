// Package importer is what every format of runs is written against: a Format
// finds its Sources in a Tree, and reads each into Records.
package importer

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/attach"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Format is one harness's way of writing runs.
type Format struct {
	// Name is the value of --from.
	Name string
	// Find returns what the tree holds of this format. It takes every file that
	// it will read or that gives an outcome away, and the tree offers the rest
	// to the next format.
	Find func(*Tree) []Source
}

// Source is a file or folder that holds one run or many. Sources are read concurrently.
type Source struct {
	// Name is its path within the tree.
	Name string
	// Read emits the runs. Its error means that the rest of the source is lost.
	Read func(*Reader) error
}

// Record is one run as it was read.
type Record struct {
	Run   *run.Run
	Label label.Label
	// Line is where it starts in a source of many runs.
	Line int
	// Attacher has read the run's screenshots and files, if it has any.
	Attacher *attach.Attacher
	// Dir is the run's own folder within the tree, or that of its file.
	Dir string
}

// Options are the user's choices.
type Options struct {
	// PassAt is the least reward that passes.
	PassAt float64
	// Scorer chooses among several scores of a run; by default the first counts.
	Scorer string
	// ShowBrief adds a simulated user's private brief to the instruction.
	ShowBrief bool
}

// Sink takes what a source holds. An error from it ends the reading.
type Sink interface {
	Emit(Record) error
	// Reject names a run that cannot be read, among others that may be.
	Reject(line int, cause error) error
	// Warnf is said once, however often it is called with the same words.
	Warnf(code, format string, args ...any)
	// OfferScorers says which names --scorer could take for a run.
	OfferScorers(scorers ...string)
}

// Reader is what a source is read with.
type Reader struct {
	*Tree
	Options
	Sink
	Blobs blob.Putter
}

// NewAttacher starts on one run's screenshots and files, whose paths start from dir.
func (r *Reader) NewAttacher(dir string) *attach.Attacher {
	return &attach.Attacher{Blobs: r.Blobs, Root: r.root, Dir: dir, Allow: r.allowAttaching}
}

// EmitEach gives read the values of a source of many runs, and rejects those that it fails on.
func (r *Reader) EmitEach(read func(value []byte) (Record, error)) func(line int, value []byte) error {
	return func(line int, value []byte) error {
		record, err := read(value)
		if err != nil {
			return r.Reject(line, err)
		}
		record.Line = line
		return r.Emit(record)
	}
}

// LabelFromReward labels a run by a checker's reward. An unknown reward leaves it unlabelled.
func (r *Reader) LabelFromReward(reward scan.Number, by, detail string) label.Label {
	if !reward.Known {
		return label.Label{Detail: detail}
	}
	if reward.Value > 1 && r.PassAt == 1 {
		r.Warnf("reward_scale", "%s gives rewards above 1, and every reward from 1 up passes; if its scale is another, set --pass-at", by)
	}
	l := label.Ordinary(reward.Value >= r.PassAt, label.Checked)
	l.Reward, l.By, l.Detail = reward.Float(), by, detail
	return l
}

// Digest stands in for an id that a format lacks. Its parts must not depend on
// where the run lies or on any flag, or importing again would count it twice.
func Digest(parts ...any) string {
	data, err := json.Marshal(parts, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(fmt.Sprintf("a run's id cannot be made from these parts: %v", err))
	}
	return blob.Hash(data)[:12]
}

// Columns makes a run's further columns from names and values in turn, leaving out the empty ones.
func Columns(pairs ...string) map[string]string {
	columns := map[string]string{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			columns[pairs[i]] = pairs[i+1]
		}
	}
	return columns
}
