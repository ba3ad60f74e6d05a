package cli

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"gonum.org/v1/gonum/stat/distuv"
)

// The studies here have a known truth. A run succeeds half the time, and nine in ten successes
// and four in ten failures claim it. The judge j sees a signal that is N(0, 1) on a failed run and
// N(2, 1) on a successful one, and passes from 1 up. The judge k errs independently of it.
const (
	truePassRate     = 0.5
	trueFalseSuccess = 0.4 / (0.4 + 0.9)
	fprOfK, tprOfK   = 0.3, 0.95
)

// trouble is one way in which real studies go wrong.
type trouble struct {
	name string
	// timesOut makes j give no verdict on most of the failed runs that tempt it.
	timesOut bool
	// graded gives half credit to the failed runs that j passes.
	graded bool
	// other names a column in which the unlabelled runs differ, and fool j more often.
	other string
	// changed declares another j than the one that gave the verdicts. That one passes everything.
	changed bool
	flags   string
	// caveats are what a result may say in place of the truth.
	caveats []string
}

var troubles = []trouble{
	{name: "none"},
	{name: "verdicts missing by label", timesOut: true, caveats: []string{"missing verdicts were all wrong, its FPR would be", "did not answer, and may be biased"}},
	{name: "graded labels", graded: true},
	{name: "graded labels with a pass mark", graded: true, flags: "--pass-at 1"},
	{name: "a judge that changed", changed: true, caveats: []string{"has not been measured as it is declared now"}},
	{name: "several agents", other: "agent", caveats: []string{`assuming that it errs on the agent "second"`}},
	{name: "a drifted batch", other: "batch", caveats: []string{`assuming that it errs on the batch "second"`}},
}

// fprOfJ is the share of failed runs that j, as it is declared, would pass at a threshold.
func (w trouble) fprOfJ(threshold float64) float64 {
	if w.changed {
		return 1
	}
	return distuv.UnitNormal.Survival(1 + distuv.UnitNormal.Quantile(threshold))
}

// table has 300 labelled tasks and 200 others, each of two runs that tend to go the same way.
func (w trouble) table(random *rand.Rand) string {
	var rows strings.Builder
	fmt.Fprintf(&rows, "run_id,task_id,%s,gt_success,claimed,judge,identity,score,cause\n", cmp.Or(w.other, "team"))
	for task := range 500 {
		difficulty, lure := random.NormFloat64(), random.NormFloat64()
		mixed := func(shared float64) float64 { return (shared + random.NormFloat64()) / math.Sqrt2 }
		for run := range 2 {
			signal, truth, claims, passedByK := mixed(lure), "0", 0.4, fprOfK
			if mixed(difficulty) > 0 {
				signal, truth, claims, passedByK = signal+2, "1", 0.9, tprOfK
			}
			failed, group := truth == "0", "first"
			if task >= 300 && w.other != "" && failed {
				signal += 1.2
			}
			if w.graded && failed && signal > 1 {
				truth = "0.5"
			}
			if task >= 300 {
				truth, group = "", "second"
			}
			answer := fmt.Sprintf("%.6f,", distuv.UnitNormal.CDF(signal-1))
			if w.timesOut && failed && signal > 0.3 && random.Float64() < 0.8 {
				answer = ",timeout"
			}
			key := fmt.Sprintf("%d,t%d,%s,%s,%v", run, task, group, truth, random.Float64() < claims)
			fmt.Fprintf(&rows, "%s,j,0123456789abcdef,%s\n", key, answer)
			fmt.Fprintf(&rows, "%s,k,,%v,\n", key, map[bool]int{true: 1}[random.Float64() < passedByK])
		}
	}
	return rows.String()
}

func covers(estimate gjson.Result, truth float64) bool {
	return estimate.Get("low").Num <= truth && truth <= estimate.Get("high").Num
}

// questions says, for each measuring command, whether an answer that it gave with exit 0 is true.
var questions = map[string]func(w trouble, answer gjson.Result) bool{
	"score": func(w trouble, a gjson.Result) bool {
		return covers(a.Get(`judges.#(name=="j").all.fpr`), w.fprOfJ(0.5))
	},
	"report": func(w trouble, a gjson.Result) bool {
		return covers(a.Get(`score.judges.#(name=="j").all.fpr`), w.fprOfJ(0.5))
	},
	"compare": func(w trouble, a gjson.Result) bool { return covers(a.Get("pairs.0.fpr"), w.fprOfJ(0.5)-fprOfK) },
	"claims":  func(_ trouble, a gjson.Result) bool { return covers(a.Get("all.false_success_rate"), trueFalseSuccess) },
	"panel --rule all": func(w trouble, a gjson.Result) bool {
		return covers(a.Get("panels.0.all.fpr"), w.fprOfJ(0.5)*fprOfK)
	},
	"estimate --judge j": func(_ trouble, a gjson.Result) bool { return covers(a.Get("judges.0.pass_rate"), truePassRate) },
	"estimate --judge j --method ppi": func(_ trouble, a gjson.Result) bool {
		return covers(a.Get("judges.0.pass_rate"), truePassRate)
	},
	// The true FPR of j is 15.9%.
	"score --judges j --max-fpr 0.15": func(w trouble, _ gjson.Result) bool { return w.fprOfJ(0.5) <= 0.15 },
	"score --judges j --max-fpr 0.3":  func(w trouble, _ gjson.Result) bool { return w.fprOfJ(0.5) <= 0.3 },
	"calibrate --judge j --max-fpr 0.1 --dry-run": func(w trouble, a gjson.Result) bool {
		return w.fprOfJ(a.Get("threshold").Num) <= 0.1
	},
	"panel --max-fpr 0.15": func(w trouble, a gjson.Result) bool {
		j := w.fprOfJ(0.5)
		fpr := map[string]float64{"j": j, "k": fprOfK, "all(j, k)": j * fprOfK, "any(j, k)": 1 - (1-j)*(1-fprOfK)}
		return fpr[a.Get("choice.name").Str] <= 0.15
	},
}

// study makes one, and returns a way to run a command on it.
func (w trouble) study(t *testing.T, random *rand.Rand) func(command string) printed {
	path := writeFile(t, t.TempDir(), "v.csv", w.table(random))
	source := []string{path}
	if w.changed {
		dir, _ := inStudy(t, Plugs{}, "judges:\n  j: {kind: command, command: [echo, '{\"score\": 1}']}\n", path)
		source = []string{"-C", dir}
	}
	return func(command string) printed {
		return overrule(t, slices.Concat(strings.Fields(command), strings.Fields(w.flags), source)...)
	}
}

func TestEveryAnswerCoversTheTruthOrIsRefusedOrCarriesItsCaveat(t *testing.T) {
	// At 5%, more than 4 of 20 go wrong in 0.3% of tries.
	const studies, mostWrong = 20, 4
	for number, w := range troubles {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			right, wrong := map[string]int{}, map[string]int{}
			allWrong := 0
			for seed := range studies {
				ask := w.study(t, rand.New(rand.NewPCG(uint64(number), uint64(seed))))
				for command, isTrue := range questions {
					r := ask(command + " --format json")
					switch {
					case r.code == exitBadInput || r.code == exitUnsound:
					case isTrue(w, gjson.Parse(r.exits(t, 0).stdout)):
						right[command]++
					case strings.Contains(command, "--max-fpr") || !saysAny(ask(command+" --format text").stdout, w.caveats):
						// No caveat excuses a gate, whose exit code is all that a script reads.
						wrong[command]++
						allWrong++
					}
				}
			}
			t.Logf("%d of %d answers were wrong with no caveat: %v", allWrong, studies*len(questions), wrong)
			if allWrong*20 > studies*len(questions) {
				t.Errorf("more than 5%% of the answers were wrong")
			}
			for command := range questions {
				if wrong[command] > mostWrong {
					t.Errorf("%s was wrong in %d of %d studies", command, wrong[command], studies)
				}
				// To refuse everything would pass too, so a sound study must get its answers.
				sound := w.name == "none" || w.flags != ""
				if sound && command != "score --judges j --max-fpr 0.15" && right[command] < studies*3/4 {
					t.Errorf("%s answered rightly in only %d of %d studies", command, right[command], studies)
				}
			}
		})
	}
}

func saysAny(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
