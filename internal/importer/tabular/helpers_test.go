package tabular

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

func saved(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func piped(t testing.TB, content string, options Options) (*Result, error) {
	options.Stdin = strings.NewReader(content)
	return Files(t.Context(), []string{Stdin}, options)
}

func mustRead(t testing.TB, content string, options Options) *Result {
	t.Helper()
	result, err := piped(t, content, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func mapping(t testing.TB, flags ...string) Mapping {
	t.Helper()
	m, err := ParseMapping(flags)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// describe gives a line a run, in sorted order: its key, label and verdicts.
// A verdict is JUDGE#TRIAL=OUTCOME, then any @SCORE and $COST.
func describe(t *table.Table) []string {
	var lines []string
	for row := range t.Len() {
		line := t.Key(row).String() + " " + [...]string{"?", "yes", "no"}[t.Passed[row]]
		for _, j := range t.Judges {
			for i, to := j.Verdicts(row); i < to; i++ {
				outcome := j.Outcome[i].String()
				if j.Outcome[i] == verdict.Missing {
					outcome = string(j.CauseOf(i))
				}
				line += fmt.Sprintf(" %s#%d=%s", j.Name, j.TrialOf(i), outcome)
				if score, known := j.Score.At(i); known {
					line += fmt.Sprint("@", score)
				}
				if cost, known := j.Cost.At(i); known {
					line += fmt.Sprint("$", cost)
				}
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func expectRuns(t testing.TB, result *Result, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, describe(result.Table)); diff != "" {
		t.Errorf("runs (-want +got):\n%s", diff)
	}
}

func expectWarnings(t testing.TB, result *Result, want ...string) {
	t.Helper()
	var codes []string
	for _, w := range result.Warnings {
		codes = append(codes, w.Code.String())
	}
	if !slices.Equal(codes, want) {
		t.Errorf("warnings %v, want the codes %v", result.Warnings, want)
	}
}

func expectRefusal(t testing.TB, err error, texts ...string) {
	t.Helper()
	if !bad.Is(err) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("want one line of bad input, got %v", err)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("%q lacks %q", err, text)
		}
	}
}
