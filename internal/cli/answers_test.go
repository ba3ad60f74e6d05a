package cli

import (
	"fmt"
	"strings"
	"testing"
)

// manyJudges has 40 failed and 40 successful runs, 10 traps and 20 runs with no label.
// Judge i passes the first i failed runs.
func manyJudges(judges int) string {
	var text strings.Builder
	text.WriteString("run_id,task_id,source,gt_success,judge,verdict,score\n")
	for j := range judges {
		for i := range 110 {
			source, truth, said, score := "natural", "false", "fail", 0.1
			switch {
			case i >= 90:
				truth = ""
			case i >= 80:
				source = "truncated"
			case i >= 40:
				truth = "true"
			}
			if i < j || i > 40 && i < 80 || i >= 100 {
				said, score = "pass", 0.9
			}
			fmt.Fprintf(&text, "r%d,t%[1]d,%s,%s,j%d,%s,%v\n", i, source, truth, j, said, score)
		}
	}
	return text.String()
}

func TestAnAnswerStaysShortWithManyJudges(t *testing.T) {
	path := writeFile(t, t.TempDir(), "v.csv", manyJudges(30))
	for command, last := range map[string]string{
		"compare": "j29", "compare --max-fpr-rise 0.2 --against " + path: "j9", "panel": "j9",
		"estimate": "j9", "sample --max-fpr 0.2": "j9", "estimate --judge j0 --by task_id": "t99",
	} {
		args := append(strings.Fields(command), path)
		brief := overrule(t, args...)
		if lines := strings.Count(brief.stdout+brief.stderr, "\n"); lines > 40 || brief.code == 2 {
			t.Errorf("%s exits %d with %d lines:\n%s%s", command, brief.code, lines, brief.stdout, brief.stderr)
		}
		overrule(t, append(args, "--details")...).exits(t, brief.code, last)
	}
}

func TestAFigureThatIncludesTrapsSaysThatScoreDiffers(t *testing.T) {
	path := writeFile(t, t.TempDir(), "v.csv", manyJudges(2))
	for _, command := range []string{
		"compare", "compare --against " + path, "panel", "panel --max-fpr 0.3",
		"calibrate --judge j0 --max-fpr 0.3", "sample --max-fpr 0.2",
	} {
		args := append(strings.Fields(command), path)
		overrule(t, args...).exits(t, 0, "include 10 traps", "the headline of")
		natural := overrule(t, append(args, "--where", "source=natural")...)
		if strings.Contains(natural.stdout+natural.stderr, "traps") {
			t.Errorf("%s speaks of traps, and has none:\n%s%s", command, natural.stdout, natural.stderr)
		}
	}
}

func TestARefusalGivesItsReasonOnce(t *testing.T) {
	dir := t.TempDir()
	path := writeFile(t, dir, "v.csv", manyJudges(2))
	for command, reason := range map[string]string{
		"calibrate --judge j0 --max-fpr 0.01":                                                     "takes 299 failed runs",
		"panel --max-fpr 0.01":                                                                    "takes 299 failed runs",
		"compare --judges j0 --max-fpr-rise 0.01 --against " + path:                               "cannot rule out a rise",
		"estimate --judge j0 --where source=natural --where gt_success=false --where gt_success=": "both failed and successful",
	} {
		args := append(strings.Fields(command), path)
		if r := overrule(t, args...).exits(t, 3); strings.Count(r.stdout+r.stderr, reason) != 1 {
			t.Errorf("%s does not say %q once:\n%s%s", command, reason, r.stdout, r.stderr)
		}
		// A log that lacks the result still has the reason.
		for _, elsewhere := range [][]string{{"--format", "csv"}, {"-o", dir + "/result.txt"}} {
			if r := overrule(t, append(args, elsewhere...)...).exits(t, 3); !strings.Contains(r.stderr, reason) {
				t.Errorf("%s %v lacks %q:\n%s", command, elsewhere, reason, r.stderr)
			}
		}
	}
}

func TestTheLimitThatCalibrateSuggestsCanBeMet(t *testing.T) {
	path := writeFile(t, t.TempDir(), "v.csv", halvedTable())
	// With none of 100 failed runs passed, the bound is 1 - 0.05^(1/100) = 2.95%.
	r := overrule(t, "calibrate", path, "--max-fpr", "0.01").exits(t, 3, "--max-fpr 0.03")
	_, next, _ := strings.Cut(r.stdout, ": overrule ")
	overrule(t, strings.Fields(next)...).exits(t, 0, "at most 3% of failed runs")
}
