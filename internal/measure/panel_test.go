package measure

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
)

func TestPanelIsMeasuredOnlyWhereEveryMemberVoted(t *testing.T) {
	runs := newDraft("a", "b").repeat(1, "", label.No, 1, 1).repeat(3, "", label.No, 1, 0).repeat(6, "", label.No, 0, noScore).table()
	p := ScorePanels(runs, []panel.Rule{panel.All}, runs.Judges, 0.95)
	if s := p.Panels[0].All; s.FPR.Value != 0.25 || s.Missing != 6 || p.Members[0].All.FPR.Value != 1 {
		t.Errorf("got %+v", p)
	}
}

func searched(d *draft, maxFPR float64) *PanelSearch {
	runs := d.table()
	return SearchPanels(runs, runs.Judges, maxFPR, 0.95)
}

func TestSearchTakesTheHighestTPRUnderTheCeiling(t *testing.T) {
	// Each of a, b and c errs alone, on both sides; only their majority is always right.
	d := newDraft("a", "b", "c", "timid")
	for _, split := range []string{table.Calibration, table.Test} {
		d.repeat(30, split, label.No, 1, 0, 0, 0).repeat(30, split, label.No, 0, 1, 0, 0).repeat(30, split, label.No, 0, 0, 1, 0)
		d.repeat(30, split, label.Yes, 0, 1, 1, 0).repeat(30, split, label.Yes, 1, 0, 1, 0).repeat(30, split, label.Yes, 1, 1, 0, 1)
	}
	if s := searched(d, 0.05); s.Choice.Name != "majority(a, b, c)" || !s.Met || s.Searched != 4+6*2+4*3 {
		t.Errorf("chose %+v of %d", s.Choice, s.Searched)
	}
}

func TestSearchBreaksTiesByCost(t *testing.T) {
	d := newDraft("a-unpriced", "b-dear", "c-cheap").repeat(60, table.Calibration, label.No, 0, 0, 0).repeat(60, table.Calibration, label.Yes, 1, 1, 1)
	d.judges[1].Cost.Set(0, 0.5)
	d.judges[2].Cost.Set(0, 0.01)
	if s := searched(d, 0.05); s.Choice.Name != "c-cheap" || s.Met {
		t.Errorf("chose %s, and with no test tasks met is %v", s.Choice.Name, s.Met)
	}
}

func TestSearchDoesNotFallBackOnARunnerUp(t *testing.T) {
	d := newDraft("lucky", "sound").repeat(100, table.Calibration, label.No, 0, 0).repeat(90, table.Calibration, label.Yes, 1, 1).repeat(10, table.Calibration, label.Yes, 1, 0)
	d.repeat(80, table.Test, label.No, 0, 0).repeat(20, table.Test, label.No, 1, 0).repeat(100, table.Test, label.Yes, 1, 1)
	if s := searched(d, 0.05); s.Choice.Name != "lucky" || s.Met {
		t.Errorf("chose %s, met %v", s.Choice.Name, s.Met)
	}
}

// The judges err independently of each other and by task, so every panel's true FPR is known.
func TestPanelKeepsItsGuaranteeOnClusteredTasks(t *testing.T) {
	const draws, ceiling, each = 300, 0.1, 0.102
	trueFPR := map[string]float64{
		"all1": each, "all2": each * each, "all3": each * each * each, "majority3": 3*each*each - 2*each*each*each,
		"any2": 1 - (1-each)*(1-each), "any3": 1 - (1-each)*(1-each)*(1-each),
	}
	random, names := rand.New(rand.NewPCG(8, 2)), strings.Split("abcdefgh", "")
	badChoices, broken, met := 0, 0, 0
	for range draws {
		d := newDraft(names...)
		for task := range 120 {
			// With few calibration tasks the winner is often a lucky one.
			split, noises := map[bool]string{true: table.Calibration, false: table.Test}[task < 20], make([]func() float64, len(names))
			for i := range noises {
				noises[i] = taskNoise(random, 0.95)
			}
			for run := range 2 + random.IntN(3) {
				scores := make([]float64, len(names))
				for i, noise := range noises {
					// Each judge alone has a higher TPR than any safe panel, which tempts the search.
					scores[i] = happens(noise(), map[bool]float64{true: 0.45, false: each}[run == 0])
				}
				d.add(1+task, split, label.TruthOf(run == 0), scores...)
			}
		}
		s := searched(d, ceiling)
		over := trueFPR[fmt.Sprint(s.Choice.Rule, len(s.Choice.Members))] > ceiling
		badChoices, broken, met = badChoices+oneIf(over), broken+oneIf(over && s.Met), met+oneIf(s.Met)
	}
	t.Logf("of %d searches, %d chose a panel over the ceiling, %d were said to meet it, %d of those wrongly", draws, badChoices, met, broken)
	if broken > draws*5/100 || badChoices <= draws*5/100 || met == 0 {
		t.Errorf("%d bad choices, %d met, %d wrongly", badChoices, met, broken)
	}
}
