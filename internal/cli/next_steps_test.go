package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// inText runs a command as it was typed, where the scripted model can be reached.
func inText(t *testing.T, stdin string, args ...string) printed {
	t.Helper()
	return overruleWith(t, Plugs{Providers: modeltest.Providers()}, stdin, args...)
}

// nextCommand is the arguments of the first command that a result suggests.
func (r printed) nextCommand(t *testing.T) []string {
	t.Helper()
	_, step, _ := strings.Cut(r.stdout+r.stderr, "Next, to ")
	step, _, _ = strings.Cut(step, "\n")
	_, command, found := strings.Cut(step, ": overrule ")
	if !found {
		t.Fatalf("no command is suggested:\n%s%s", r.stdout, r.stderr)
	}
	return strings.Fields(command)
}

func TestTheSuggestedCommandsLeadFromErrorsToAnAppliedPrompt(t *testing.T) {
	s := startForms(t, writes(goodPrompt))
	s.run("judge").exits(t, 0)
	errors := inText(t, "", "-C", s.dir, "errors", "j").exits(t, 0, "passed 16 of 32 failed runs",
		`The rates of "overrule score" differ, since it reads the held-out tasks too.`)
	inText(t, "", errors.nextCommand(t)...).exits(t, 0, "Nothing was sent")

	for _, split := range []string{"all", "calibration"} {
		next := inText(t, "", "-C", s.dir, "errors", "j", "--split", split).nextCommand(t)
		if slices.Contains(next, "--split") {
			t.Errorf("after errors --split %s comes %q, which is refused", split, next)
		}
	}

	forecast := inText(t, "", "-C", s.dir, "improve", "j", "--rounds", "1", "--seed", "3", "--dry-run")
	found := inText(t, "", forecast.nextCommand(t)...).exits(t, 0, "is better")
	applied := inText(t, "", found.nextCommand(t)...).exits(t, 0, "now has the prompt", "made no call")
	probed := inText(t, "", applied.nextCommand(t)...).exits(t, 0, "Probes try to fool")
	for _, r := range []printed{errors, forecast, found, applied, probed} {
		if lines := strings.Count(strings.ReplaceAll(r.stdout, "\n\n", "\n"), "\n"); lines > 12 {
			t.Errorf("a result for one judge has %d lines:\n%s", lines, r.stdout)
		}
	}
}

func TestARewardStatesItsRatesAndKeepsStandardOutputForRewards(t *testing.T) {
	s := startForms(t, writes(goodPrompt))
	s.run("judge").exits(t, 0)
	r := inText(t, formRuns(70, 71), "-C", s.dir, "reward", "j").
		exits(t, 0, "j rewarded 50% of the failed ones", "100% of the successful ones")
	for line := range strings.Lines(r.stdout) {
		if !gjson.Valid(line) {
			t.Errorf("standard output has %q", line)
		}
	}
	inText(t, "", r.nextCommand(t)...).exits(t, 0)
	if again := inText(t, formRuns(70, 71), "-C", s.dir, "reward", "j"); strings.Contains(again.stderr, "Next") {
		t.Errorf("a judge that was probed is to be probed again:\n%s", again.stderr)
	}
}

func TestViewRefusesAProbeThatIsNotThere(t *testing.T) {
	inText(t, "", "-C", unlabelled(t, 3).dir, "view", "--probe", "7").exits(t, 2, "no probe 7")
}

func TestAWarningAheadOfASearchIsSaidOnceAndHasACode(t *testing.T) {
	s := startJudging(t, 0, formModels(writes(goodPrompt)), centACall)
	s.add(formRuns(0, 24))
	r := s.improve(0, "--rounds", "1")
	if said := strings.Count(r.stderr, "even a perfect prompt"); said != 1 {
		t.Errorf("the warning is said %d times:\n%s", said, r.stderr)
	}
	if code := r.get(t, `warnings.#(message%"*even a perfect prompt*import labelled runs of more tasks").code`).Str; code != "gain_undetectable" {
		t.Errorf("its code is %q", code)
	}
}

func TestASheetInAFileSaysHowToGiveItBack(t *testing.T) {
	s := unlabelled(t, 3)
	path := filepath.Join(s.dir, "sheet.csv")
	r := inText(t, "", "-C", s.dir, "label", "--format", "csv", "-o", path).exits(t, 0, "Fill in the column")
	inText(t, "", r.nextCommand(t)...).exits(t, 0, "Stored 0 answers", "Left blank")
}
