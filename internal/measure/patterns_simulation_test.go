package measure

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/steps"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// The figures in docs/reference/errors.md come from:
//
//	go test ./internal/measure -run 'NoPatternIsInvented|PlantedCause|PowerOfThePattern' -v -pattern-studies 1000
var patternStudies = flag.Int("pattern-studies", 40, "how many studies of each design to search for patterns")

// errorDesign is a kind of study in which to look for patterns.
type errorDesign struct {
	name  string
	tasks int
	size  func(*rand.Rand) int
	// correlation is that of the errors within a task.
	correlation float64
	// byTask makes every feature the same for all runs of a task.
	byTask, weighted bool
	// A run is misjudged at the rate base, or raised if it has the cause and errs in that direction.
	base, raised float64
	cause        FeatureKind
	direction    Result
}

func runsATask(n int) func(*rand.Rand) int { return func(*rand.Rand) int { return n } }

func skewedSizes(r *rand.Rand) int { return 1 + min(int(math.Exp(1.3*r.NormFloat64())), 60) }

// plantedFeatures are the causes that a design can have. A quarter of the runs have each.
var plantedFeatures = map[FeatureKind]string{
	ToolFeature: "uses the tool tool0", ColumnFeature: "has site=0",
	EvidenceFeature: "had its evidence cut to fit", LateErrorFeature: "shows an error near the end",
	ClaimFeature: "claims success", LengthFeature: "",
}

// search draws a study, and looks for patterns in it.
func (design errorDesign) search(seed int) *JudgeErrors {
	random := rand.New(rand.NewPCG(uint64(seed), 22))
	d := newDraft("j")
	j := d.judges[0]
	j.Evidence, j.Flags = &table.Column{}, []verdict.Flags{}
	var conduct []*Conduct
	for task := 1; task <= design.tasks; task++ {
		errs, succeeds := taskNoise(random, design.correlation), taskNoise(random, 0.5)
		own := random.Uint64()
		for range design.size(random) {
			if !design.byTask {
				own = random.Uint64()
			}
			traits := rand.New(rand.NewPCG(own, 1))
			truth := label.TruthOf(happens(succeeds(), 0.5) == 1)
			row := d.add(task, table.Calibration, truth)
			has := map[FeatureKind]bool{}
			for _, kind := range []FeatureKind{ToolFeature, EvidenceFeature, LateErrorFeature, ClaimFeature} {
				has[kind] = traits.IntN(4) == 0
			}
			site, length := traits.IntN(4), traits.IntN(4000)
			has[ColumnFeature], has[LengthFeature] = site == 0, length >= 3000
			d.set("site", row, fmt.Sprint(site))
			d.set(table.Agent, row, fmt.Sprint("agent", traits.IntN(3)))
			d.set("tokens", row, fmt.Sprint(traits.IntN(9000)))
			// This goes with the label, and so with the errors if the two directions were pooled.
			d.set("tidy", row, fmt.Sprint((traits.IntN(5) == 0) == (truth == label.No)))
			d.t.Length.Set(row, float64(length))
			d.t.Claim = append(d.t.Claim, map[bool]run.Claim{true: run.ClaimSuccess, false: run.ClaimNone}[has[ClaimFeature]])
			c := &Conduct{Ending: steps.Failure(oneIf(has[LateErrorFeature]))}
			for tool := range 8 {
				if tool == 0 && has[ToolFeature] || tool > 0 && traits.IntN(1+tool) == 0 {
					c.Uses = append(c.Uses, steps.Use{Tool: fmt.Sprint("tool", tool)})
				}
			}
			conduct = append(conduct, c)
			if design.weighted {
				d.t.Probability = append(d.t.Probability, []float64{0.1, 1, 1, 1}[traits.IntN(4)])
			}
			rate := design.base
			switch planted := (design.direction == FalsePass) == (truth == label.No); {
			case planted && has[design.cause]:
				rate = design.raised
			case !planted:
				rate /= 2
			}
			wrong := happens(errs(), rate) == 1
			d.trial(0, row, 1, float64(oneIf(wrong == (truth == label.No))))
			j.Evidence.Set(row, "seen")
			j.Flags = append(j.Flags, verdict.Flags(oneIf(has[EvidenceFeature]))*verdict.EvidenceCut)
		}
	}
	t := d.table()
	e := FindErrors(t, t.Judges[0], table.Calibration, 0.95)
	e.FindPatterns(PatternSources{Conduct: conduct, Members: t.Judges})
	return e
}

// found is the share of studies in which the planted cause heads the list, and the share in
// which anything else is listed.
func (design errorDesign) found(studies int) (heads, others float64) {
	var counts [2]int
	for seed := range studies {
		patterns := design.search(seed).Patterns
		if len(patterns) > 0 && patterns[0].Kind == design.cause && patterns[0].Direction == design.direction &&
			(design.cause == LengthFeature || patterns[0].Feature == plantedFeatures[design.cause]) {
			counts[0]++
			patterns = patterns[1:]
		}
		counts[1] += oneIf(len(patterns) > 0)
	}
	return float64(counts[0]) / float64(studies), float64(counts[1]) / float64(studies)
}

func TestNoPatternIsInvented(t *testing.T) {
	fewLarge := func(r *rand.Rand) int { return 1 + 29*oneIf(r.IntN(25) == 0) }
	for _, design := range []errorDesign{
		{name: "a run a task", tasks: 600, size: runsATask(1), base: 0.4},
		{name: "clustered", tasks: 100, size: runsATask(6), correlation: 0.8, base: 0.3},
		{name: "clustered, features by task", tasks: 100, size: runsATask(6), correlation: 0.8, base: 0.3, byTask: true},
		{name: "few tasks", tasks: 20, size: runsATask(20), correlation: 0.9, base: 0.3, byTask: true},
		{name: "skewed sizes", tasks: 150, size: skewedSizes, correlation: 0.8, base: 0.3, byTask: true},
		{name: "a few large tasks", tasks: 200, size: fewLarge, correlation: 0.9, base: 0.3, byTask: true},
		{name: "weights", tasks: 200, size: runsATask(3), correlation: 0.5, base: 0.3, weighted: true},
		{name: "all at once, rare errors", tasks: 200, size: skewedSizes, correlation: 0.8, base: 0.06, byTask: true, weighted: true},
	} {
		design.direction = FalsePass
		_, invented := design.found(*patternStudies)
		t.Logf("%-28s %d features; a pattern in %.1f%% of studies", design.name, design.search(0).Tried, 100*invented)
		if invented > 0.05 {
			t.Errorf("%s: a pattern was reported in %.1f%% of studies that have none", design.name, 100*invented)
		}
	}
}

func TestAPlantedCauseHeadsThePatterns(t *testing.T) {
	for cause := range plantedFeatures {
		for _, direction := range Directions {
			design := errorDesign{
				tasks: 150, size: runsATask(4), correlation: 0.5, base: 0.1, raised: 0.6, cause: cause, direction: direction,
			}
			heads, others := design.found(*patternStudies / 4)
			t.Logf("%-10s %s: heads %.1f%%, with others in %.1f%%", cause, direction, 100*heads, 100*others)
			if heads < 0.9 || others > 0.1 {
				t.Errorf("%s, %s: it heads %.0f%% of the lists, and %.0f%% have another", cause, direction, 100*heads, 100*others)
			}
		}
	}
}

func TestPowerOfThePatternSearchGrowsWithTheStudy(t *testing.T) {
	for _, raised := range []float64{0.3, 0.5, 0.8} {
		var powers []float64
		for _, failedRuns := range []int{50, 100, 200, 400, 800} {
			design := errorDesign{
				tasks: failedRuns / 2, size: runsATask(4), correlation: 0.5, base: 0.1, raised: raised, cause: ToolFeature, direction: FalsePass,
			}
			heads, _ := design.found(*patternStudies / 4)
			powers = append(powers, heads)
		}
		t.Logf("10%% to %.0f%%, with 50 to 800 failed runs: %.2f", 100*raised, powers)
		if powers[4] < 0.8 || powers[0] >= powers[4] {
			t.Errorf("the power for a rise to %v is %.2f", raised, powers)
		}
	}
}
