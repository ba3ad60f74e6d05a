package labelling

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// What a sample is drawn with, unless the user says otherwise.
const (
	DefaultName    = "labels"
	DefaultSize    = 120
	DefaultOverlap = 0.2
	DefaultMaxFPR  = 0.05
)

// Design is how a sample was drawn, and how it is to be labelled.
type Design struct {
	measure.SampleDesign
	From table.Selection `json:"from"`
	// Relabel means that runs with a label could be drawn too.
	Relabel bool `json:"relabel"`
	// Population counts the runs that could be drawn, and LeftOut those that had a label.
	Population int `json:"population"`
	LeftOut    int `json:"left_out"`
	// FinishedAt lists the sizes at which the sample was finished, and then enlarged.
	FinishedAt []int `json:"finished_at"`

	// Success is the user's own line on what counts as one.
	Success string `json:"success"`
	// Overlap is the share of the runs that a second labeller labels too.
	Overlap float64 `json:"overlap"`
	// MaxFPR is the ceiling that the count of failed tasks is set against.
	MaxFPR float64 `json:"max_fpr"`
}

// Request asks for a sample. What is left zero stays as it is, or takes its default.
type Request struct {
	Name    string
	Size    int
	By      []string
	From    table.Selection
	Relabel bool
	// Seed takes the place of the study's.
	Seed *uint64

	Success         *string
	Overlap, MaxFPR *float64
}

// Loader reads the selected runs of the study.
type Loader func(table.Selection) (*table.Table, error)

// Start draws the sample if there is none of that name. Otherwise it applies what the request
// changes, and enlarges the sample if it asks for more runs.
func Start(tx *study.Tx, r Request, seed uint64, load Loader) (warnings finding.List, err error) {
	s, err := find(tx, r.Name)
	if err != nil {
		return nil, err
	}
	if s == nil {
		s = &Sample{set: study.Set{Name: r.Name, Kind: study.Labelling, At: tx.Now()}}
		s.Design = Design{
			SampleDesign: measure.SampleDesign{By: r.By, Seed: *cmp.Or(r.Seed, &seed)},
			From:         r.From, Relabel: r.Relabel,
			Overlap: DefaultOverlap, MaxFPR: DefaultMaxFPR,
		}
		r.Size = cmp.Or(r.Size, DefaultSize)
	} else if err := s.checkSameDraw(r); err != nil {
		return nil, err
	}
	s.Success = *cmp.Or(r.Success, &s.Success)
	s.Overlap = *cmp.Or(r.Overlap, &s.Overlap)
	s.MaxFPR = *cmp.Or(r.MaxFPR, &s.MaxFPR)
	if r.Size > len(s.items) {
		warnings, err = s.draw(tx, r.Size, load)
	}
	if err != nil {
		return nil, err
	}
	return warnings, s.saveDesign(tx)
}

// checkSameDraw refuses a request that could only be met by another sample.
func (s *Sample) checkSameDraw(r Request) error {
	var differs string
	switch {
	case r.Size != 0 && r.Size < len(s.items):
		return bad.Errorf("the sample %s has %s, and can only grow: leave out --size to go on, "+
			"or draw another with --name", r.Name, words.Counted(len(s.items), "run"))
	case r.By != nil && !slices.Equal(r.By, s.By):
		differs = "--by"
	case r.Seed != nil && *r.Seed != s.Seed:
		differs = "--seed"
	case r.Relabel && !s.Relabel:
		differs = "--relabel"
	case r.From.ChoosesRuns() && !sameRuns(r.From, s.From):
		differs = "--set, --where or --split"
	default:
		return nil
	}
	return bad.Errorf("the sample %s was not drawn with this %s: leave that out to go on, "+
		"or draw another with --name", r.Name, differs)
}

func sameRuns(a, b table.Selection) bool {
	sameWhere := len(a.Where)+len(b.Where) == 0 || reflect.DeepEqual(a.Where, b.Where)
	return a.Set == b.Set && a.Split == b.Split && sameWhere
}

// draw brings the sample to a size.
func (s *Sample) draw(tx *study.Tx, size int, load Loader) (warnings finding.List, err error) {
	t, err := s.population(tx, load)
	if err != nil {
		return nil, err
	}
	earlier := make([]int, len(s.items))
	for i, it := range s.items {
		earlier[i], _ = slices.BinarySearch(t.Stored, it.Run)
	}
	s.Size = size
	drawn, err := measure.DrawToLabel(t, s.SampleDesign, earlier)
	if err != nil {
		return nil, err
	}
	if len(s.items) > 0 && drawn.Runs > len(s.items) && s.finished() {
		s.FinishedAt = append(s.FinishedAt, len(s.items))
	}
	s.Population = drawn.Population
	members := make([]study.Member, len(drawn.Members))
	for i, m := range drawn.Members {
		members[i] = study.Member{
			Run: t.Stored[m.Row], Probability: &m.Probability, Stratum: m.Stratum, Position: i + 1,
		}
	}
	drawn.Warnings.Add(s.warnOfEarlierLabels(t, drawn.Members)...)
	if s.set.ID != 0 {
		return drawn.Warnings, tx.ReplaceMembers(s.set.ID, members)
	}
	s.set.ID, err = tx.AddSet(s.set, members)
	return drawn.Warnings, err
}

// warnOfEarlierLabels says what a draw does with the runs that have a label.
func (s *Sample) warnOfEarlierLabels(
	t *table.Table, members []measure.SampledRun,
) (warnings finding.List) {
	if s.LeftOut > 0 {
		warnings.Addf(finding.LabelledLeftOut,
			"the sample leaves out %s with a label: to draw from all, add --relabel and a new --name",
			words.Counted(s.LeftOut, "run"))
	}
	if !s.Relabel {
		return warnings
	}
	warnings.Addf(finding.Relabelling,
		"the sample includes runs that already have a label: you will not see it, "+
			"and yours will replace it")
	audited := 0
	for _, m := range members {
		if label.Origin(t.Value(table.LabelOrigin, m.Row)).Audited() {
			audited++
		}
	}
	if audited > 0 {
		warnings.Addf(finding.Relabelling,
			"an audit or a ruling gave the label of %s in the sample, and no answer changes it: "+
				`use "overrule audit rule" there`, words.Counted(audited, "run"))
	}
	return warnings
}

// population is the runs that the sample is drawn from, as they were when it was first drawn.
// A run that came later had no chance then, so it could not get an equal one now.
func (s *Sample) population(tx *study.Tx, load Loader) (*table.Table, error) {
	t, err := load(s.From)
	if err != nil {
		return nil, err
	}
	if t.SelectedBy != nil && s.From.Set != "" {
		return nil, bad.Errorf("%s is a hard set, whose labels are checked with "+
			`"overrule audit": draw from a sample, or from all runs`, s.From.Set)
	}
	hadLabel, err := tx.RunsAt(s.set.At)
	if err != nil {
		return nil, err
	}
	member := make(map[int64]bool, len(s.items))
	for _, it := range s.items {
		member[it.Run] = true
	}
	var all, unlabelled []int32
	selectedMembers := 0
	for _, row := range measure.NaturalRows(t) {
		id := t.Stored[row]
		labelled, readable := hadLabel[id]
		if readable {
			all = append(all, row)
		}
		if readable && (!labelled || member[id]) {
			unlabelled = append(unlabelled, row)
		}
		if readable && member[id] {
			selectedMembers++
		}
	}
	switch {
	case selectedMembers < len(s.items):
		return nil, bad.Errorf("the conditions that %s was drawn under no longer hold for all of "+
			"its runs, so it cannot grow: draw another with --name", s.set.Name)
	case len(all) == 0:
		return nil, bad.Errorf("there is no run to label: a run needs an instruction or steps, " +
			`which a table of verdicts lacks; bring the runs in with "overrule import"`)
	case s.Relabel || len(unlabelled) == 0:
		s.Relabel = true
		return t.Take(all), nil
	}
	s.LeftOut = len(all) - len(unlabelled)
	return t.Take(unlabelled), nil
}

// SetSuccess changes the line on what counts as a success.
func (s *Sample) SetSuccess(tx *study.Tx, line string) error {
	s.Success = line
	return s.saveDesign(tx)
}

func (s *Sample) saveDesign(tx *study.Tx) error {
	design, err := json.Marshal(s.Design, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil || string(design) == s.set.Design {
		return err
	}
	return tx.SetDesign(s.set.ID, string(design))
}
