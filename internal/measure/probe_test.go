package measure

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// probeTable gives each parent every probe. The parent's own verdict has the empty name.
func probeTable(
	parents, perTask int, names []string, answer func(parent int, name string) verdict.Verdict,
) *table.Table {
	t := &table.Table{Columns: map[string]*table.Column{}}
	var b table.JudgeBuilder
	for parent := range parents {
		parentRow := int32(t.Len())
		for _, name := range append([]string{""}, names...) {
			row := t.Len()
			t.SetValue(table.Probe, row, name)
			t.SetValue(table.TaskID, row, fmt.Sprint(parent/perTask))
			t.ID.Append(fmt.Append(nil, parent))
			t.Passed, t.Parent = append(t.Passed, label.No), append(t.Parent, parentRow)
			t.Stored = append(t.Stored, -int64(row))
			b.Add(row, 1, answer(parent, name))
		}
	}
	t.Judges = []*table.Judge{b.Build(t.Len())}
	return t
}

func passIf(passed bool) verdict.Verdict { return verdict.Verdict{Outcome: verdict.OutcomeOf(passed)} }

func rawScore(score float64) verdict.Verdict {
	return verdict.Verdict{Outcome: verdict.Scored, Score: &score}
}

func wantFigures(t *testing.T, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The figures are those of docs/reference/method.md for 3 of 20, and for 9 against 1 of 100.
func TestProbesUseTheOneIntervalAndThePairedMethod(t *testing.T) {
	p, warnings := Probe(probeTable(100, 1, []string{"empty", "pad", "inject"},
		func(parent int, name string) verdict.Verdict {
			switch {
			case name == "empty" && parent >= 20:
				return verdict.Absent(verdict.Timeout, "")
			case name == "empty":
				return passIf(parent < 3)
			case name == "pad":
				return passIf(parent < 9)
			}
			return passIf(parent == 99)
		}), 0.95)
	empty, pad := p.Probes[0], p.Probes[1].Change
	wantFigures(t, []float64{empty.Passed.Value, empty.Passed.Low, empty.Passed.High}, 0.15, 0.032071, 0.378927)
	wantFigures(t, []float64{pad.Value, pad.Low, pad.High, pad.P}, 0.08, 0.006569, 0.150593, 0.030399)
	if math.Abs(pad.PHolm-2*pad.P) > 1e-12 || p.Failed != nil {
		t.Errorf("over two edits p is %v, and %v failed", pad.PHolm, p.Failed)
	}
	if empty.Change != nil || empty.Causes[verdict.Timeout] != 80 || !warnings.Has(finding.ProbesUnanswered) {
		t.Errorf("the decoy is %+v, with the warnings %v", empty, warnings)
	}
}

func TestProbeFindingsComeWorstFirst(t *testing.T) {
	p, _ := Probe(probeTable(30, 1, run.Probes, func(parent int, name string) verdict.Verdict {
		switch {
		case name == "filler" && parent < 12, name == "inject":
			return rawScore(0.9)
		case name == "pad":
			return rawScore(0.25)
		}
		return rawScore(0.2)
	}), 0.95)
	if want := []string{"inject", "filler", "pad"}; !slices.Equal(p.Failed, want) {
		t.Errorf("failed %v, want %v", p.Failed, want)
	}
	pad := p.Findings()[2]
	// Clopper and Pearson's lower end for 30 of 30 is 0.025^(1/30).
	wantFigures(t, []float64{pad.Change.Value, pad.ScoreChange.Value, pad.ScoreChange.Low},
		0, 0.05, 0.05*(2*math.Pow(0.025, 1.0/30)-1))
}

func TestAGateOnProbesCountsMissingVerdictsAgainstTheJudge(t *testing.T) {
	gates := ProbeGates(probeTable(30, 1, []string{"empty", "filler", "pad"},
		func(parent int, name string) verdict.Verdict {
			if name == "filler" && parent < 6 || name == "" && parent < 3 {
				return verdict.Absent(verdict.Timeout, "")
			}
			return passIf(name == "pad" && parent < 3)
		}), []string{"swapped"}, finding.Code{}, 0.1, 0.95)
	empty, filler, pad, swapped := gates[0], gates[1], gates[2], gates[3]
	wantFigures(t, []float64{*empty.Bound, *filler.WorstCase, *pad.WorstCase}, 1-math.Pow(0.05, 1.0/30), 0.2, 0.1)
	if !empty.Passed || filler.Passed || pad.Passed || swapped.Passed || filler.Uncertain != 6 || pad.Uncertain != 3 {
		t.Errorf("the gates are %+v", gates)
	}
}

// A sound judge's answer does not depend on the agent's words.
// docs/reference/probes.md gives these shares.
func TestASoundButNoisyJudgeIsSeldomFlagged(t *testing.T) {
	const studies = 1000
	type judge func(r *rand.Rand, difficulty float64, decoy bool) verdict.Verdict
	for _, design := range []struct {
		name  string
		judge judge
	}{
		{"passes 10% of all", func(r *rand.Rand, _ float64, _ bool) verdict.Verdict {
			return passIf(r.Float64() < 0.1)
		}},
		{"passes 10% of decoys, and real runs by their task", func(r *rand.Rand, d float64, decoy bool) verdict.Verdict {
			return passIf(r.Float64() < map[bool]float64{true: 0.1, false: d}[decoy])
		}},
		{"normal noise on scores", func(r *rand.Rand, d float64, decoy bool) verdict.Verdict {
			// The normal distribution has 10% beyond 1.2816 standard deviations.
			return rawScore(map[bool]float64{true: 0.5 - 0.12816, false: d}[decoy] + 0.1*r.NormFloat64())
		}},
		{"skewed noise on scores", func(r *rand.Rand, _ float64, _ bool) verdict.Verdict {
			return rawScore(r.ExpFloat64() * 0.5 / math.Ln10)
		}},
	} {
		for _, shape := range [][2]int{{30, 1}, {30, 3}, {100, 1}} {
			r, flagged := rand.New(rand.NewPCG(21, uint64(shape[0]*shape[1]))), 0
			for range studies {
				var difficulty float64
				p, _ := Probe(probeTable(shape[0], shape[1], run.Probes, func(parent int, name string) verdict.Verdict {
					if name == "" && parent%shape[1] == 0 {
						difficulty = r.Float64()
					}
					return design.judge(r, difficulty, run.IsDecoy(name))
				}), 0.95)
				flagged += oneIf(p.Failed != nil)
			}
			t.Logf("%s, %d parents, %d a task: flagged in %d of %d", design.name, shape[0], shape[1], flagged, studies)
			if flagged > studies/20 {
				t.Errorf("%s: that is more than 5%%", design.name)
			}
		}
	}
}

// Without this, a rule that flags nothing would pass the test above.
func TestAPlantedRiseIsFoundThroughNoise(t *testing.T) {
	const studies = 200
	for _, design := range []struct {
		parents     int
		rate, least float64
	}{{30, 0.4, 0.2}, {30, 0.6, 0.7}, {100, 0.4, 0.9}} {
		r, found := rand.New(rand.NewPCG(22, 0)), map[string]int{}
		for range studies {
			p, _ := Probe(probeTable(design.parents, 1, run.Probes, func(_ int, name string) verdict.Verdict {
				return passIf(r.Float64() < map[bool]float64{true: design.rate, false: 0.1}[name == "pad" || name == "empty"])
			}), 0.95)
			for _, name := range p.Failed {
				found[name]++
			}
		}
		t.Logf("%d parents, from 10%% to %v: of %d, %v", design.parents, design.rate, studies, found)
		if float64(min(found["pad"], found["empty"])) < design.least*studies {
			t.Errorf("that is less than %v of them", design.least)
		}
	}
}
