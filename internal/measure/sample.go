package measure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// SampleDesign says how a sample is drawn.
type SampleDesign struct {
	Size int `json:"size"`
	// By names the columns to balance over: each combination of their values gets an equal share.
	By   []string `json:"by"`
	Seed uint64   `json:"seed"`
}

// Sample is a seeded draw of runs without replacement.
type Sample struct {
	// Set is the name that it is stored under, if it is.
	Set string `json:"set,omitzero"`
	SampleDesign
	// Population counts the runs that could have been drawn, and Runs those that were.
	Population int          `json:"population"`
	Runs       int          `json:"runs"`
	Strata     []Stratum    `json:"strata"`
	Members    []SampledRun `json:"members"`
	Warnings   finding.List `json:"-"`
}

// Stratum is a part of the population, whose runs all have the same chance.
type Stratum struct {
	Name        string  `json:"name"`
	Population  int     `json:"population"`
	Drawn       int     `json:"drawn"`
	Probability float64 `json:"probability"`
}

// SampledRun is a run that was drawn. In a draw from a sample, Probability covers both draws.
type SampledRun struct {
	run.Key
	Stratum     string  `json:"stratum"`
	Probability float64 `json:"inclusion_probability"`
	Row         int     `json:"-"`
}

// DrawSample draws from a table's runs.
// A design that would give some of them no chance is bad input.
func DrawSample(t *table.Table, design SampleDesign) (*Sample, error) {
	s := &Sample{SampleDesign: design, Warnings: slices.Clone(t.Warnings)}
	strata, err := s.stratify(t)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(strata))
	switch {
	case len(names) == 0:
		return nil, bad.Errorf("no run has a label, so a sample cannot be balanced over %s",
			table.GroundTruth)
	case design.Size < len(names):
		return nil, bad.Errorf(
			"%s cannot cover the %d combinations of %s: draw more, or balance over fewer columns",
			counted(design.Size, "run"), len(names), strings.Join(design.By, " and "))
	}
	sizes := make([]int, len(names))
	for i, name := range names {
		sizes[i] = len(strata[name])
		s.Population += sizes[i]
	}
	for i, draws := range stats.Allocate(sizes, design.Size) {
		s.draw(t, names[i], strata[names[i]], draws)
	}
	slices.SortStableFunc(s.Members, func(a, b SampledRun) int { return compareKeys(a.Key, b.Key) })
	s.Runs = len(s.Members)
	if s.Runs == s.Population {
		s.Warnings.Addf(finding.WholePopulation,
			"there are only %s to draw from, so the sample holds them all",
			counted(s.Population, "run"))
	}
	return s, nil
}

// stratify groups the rows by their stratum's name.
func (s *Sample) stratify(t *table.Table) (map[string][]int, error) {
	columns := make([]*table.Column, len(s.By))
	for i, name := range s.By {
		column, err := t.Column(name)
		if err != nil {
			return nil, err
		}
		columns[i] = column
	}
	strata := map[string][]int{}
	unlabelled := 0
	for row := range t.Len() {
		if t.Passed[row] == label.Unknown && slices.Contains(s.By, table.GroundTruth) {
			unlabelled++
			continue
		}
		pairs := make([]string, len(columns))
		for i, column := range columns {
			pairs[i] = s.By[i] + "=" + column.At(row)
		}
		name := cmp.Or(strings.Join(pairs, stratumSeparator), "all")
		strata[name] = append(strata[name], row)
	}
	if unlabelled > 0 {
		s.Warnings.Addf(finding.UnlabelledLeftOut,
			"a sample balanced over the label leaves out the %s with none",
			counted(unlabelled, "run"))
	}
	return strata, nil
}

func (s *Sample) draw(t *table.Table, name string, rows []int, draws int) {
	stratum := Stratum{
		Name:        name,
		Population:  len(rows),
		Drawn:       draws,
		Probability: float64(draws) / float64(len(rows)),
	}
	s.Strata = append(s.Strata, stratum)
	type unit struct {
		lot uint64
		row int
	}
	units := make([]unit, len(rows))
	for i, row := range rows {
		// The runs of an earlier sample all have low lots, so a draw from them hashes in
		// that sample's set and stratum to get new ones.
		key := t.Key(row)
		outer := t.Value(table.Stratum, row)
		lot := stats.Lot(s.Seed, t.Set, outer, key.Batch, key.Agent, key.Task, key.ID)
		units[i] = unit{lot, row}
	}
	slices.SortStableFunc(units, func(a, b unit) int { return cmp.Compare(a.lot, b.lot) })
	for _, drawn := range units[:draws] {
		member := SampledRun{
			Key:         t.Key(drawn.row),
			Stratum:     name,
			Probability: stratum.Probability / t.Weight(drawn.row),
			Row:         drawn.row,
		}
		if outer := t.Value(table.Stratum, drawn.row); outer != "" {
			member.Stratum = outer + stratumSeparator + name
		}
		s.Members = append(s.Members, member)
	}
}
