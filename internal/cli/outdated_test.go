package cli

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/must"
	"github.com/overrule/overrule/internal/testutil/need"
)

// markedStudy has 80 failed and 80 successful runs, whose instruction is the mark out of 10 that
// the model gives them: 4 or 6 for the failed ones, and 9 or now and then 4 for the others.
type markedStudy struct {
	dir, config string
	model       *modeltest.Server
	run         func(stdin string, args ...string) printed
}

var markInPrompt = regexp.MustCompile(`mark=(\d+)`)

// newMarkedStudy declares the judge j with those further keys, and does not run it.
func newMarkedStudy(t *testing.T, keys string) *markedStudy {
	s := &markedStudy{model: modeltest.Start(t, func(r modeltest.Request) modeltest.Response {
		return modeltest.Response{Text: `{"score": ` + markInPrompt.FindStringSubmatch(r.Text())[1] + `}`}
	})}
	var runs strings.Builder
	for i := range 80 {
		runs.WriteString(runLine(fmt.Sprint("f", i), fmt.Sprint("mark=", 4+2*(i%4/3)), "false"))
		runs.WriteString(runLine(fmt.Sprint("s", i), fmt.Sprint("mark=", 9-5*(i%10/9)), "true"))
	}
	s.config = fmt.Sprintf("judges:\n  j: {model: openai/m, base_url: %q, prompt: p.md, reply: {json: score}, %s}\n", s.model.BaseURL(), keys)
	s.dir, s.run = inStudy(t, Plugs{Providers: modeltest.Providers()}, s.config, writeFile(t, t.TempDir(), "runs.jsonl", runs.String()))
	writeFile(t, s.dir, "p.md", "Give a mark.")
	return s
}

// follow runs the command that a message quotes after "run".
func follow(t *testing.T, run func(string, ...string) printed, message string) printed {
	t.Helper()
	quoted := regexp.MustCompile(`[Rr]un "overrule ([^"]+)"`).FindStringSubmatch(message)
	if quoted == nil {
		t.Fatalf("no command is advised in %q", message)
	}
	return run("", strings.Fields(quoted[1])...)
}

func TestNoGateIsMetOnTheVerdictsOfAnEarlierPrompt(t *testing.T) {
	s := newMarkedStudy(t, "threshold: 7")
	s.run("", "plan", "--max-fpr", "0.2").exits(t, 0)
	s.run("", "judge", "j", "self-report").exits(t, 0)
	s.run("", "panel", "--judges", "j", "--max-fpr", "0.2", "--save", "alone").exits(t, 0)
	gates := []string{
		"score --judges j --max-fpr 0.2", "score --judges j --min-tpr 0.5", "score --planned", "score --judges alone --max-fpr 0.2",
		"report --judges j --max-fpr 0.2", "calibrate --max-fpr 0.2 --dry-run", "panel --max-fpr 0.2",
	}
	for _, gate := range gates {
		s.run("", strings.Fields(gate)...).exits(t, 0)
	}
	earlier := "j@" + s.run("", "score", "--judges", "j").get(t, "judges.0.identity").Str[:12]

	writeFile(t, s.dir, "p.md", "Always give 10.")
	for _, gate := range gates {
		s.run("", strings.Fields(gate)...).exits(t, 3, "has not been measured as it is declared now")
	}
	s.run("", "score", "--judges", earlier, "--max-fpr", "0.2").exits(t, 0).has(t, `warnings.#(code=="judge_outdated")#`, "[]")
	s.run("", "score", "--judges", "self-report").exits(t, 0).has(t, `warnings.#(code=="judge_outdated")#`, "[]")
	s.run("", "check", "--judges", "j").exits(t, 0).has(t, `findings.#(code=="judge_outdated").severity`, `"warning"`)
	for _, command := range []string{"score", "compare", "report", "history add"} {
		r := s.run("", append(strings.Fields(command), "--format", "text")...).exits(t, 0)
		if !strings.Contains(r.stdout, "has not been measured as it is declared now") &&
			!strings.Contains(r.stdout, "j and alone have not been measured as they are declared now") {
			t.Errorf("%s does not say so in its result:\n%s", command, r.stdout)
		}
	}
	exported := s.run("", "export", "verdicts", "--judges", "j").stdout
	s.run(exported, "score", "-", "--max-fpr", "0.2").exits(t, 3)

	follow(t, s.run, s.run("", "score", "--judges", "j").get(t, "warnings.0.message").Str).exits(t, 0)
	s.run("", "score", "--judges", "j", "--max-fpr", "0.2").exits(t, 0)
	// The plan is still that of the earlier prompt.
	s.run("", "score", "--planned").exits(t, 3, "has changed since the plan")

	writeFile(t, s.dir, "p.md", "Give a mark.")
	calls := len(s.model.Requests())
	s.run("", "score", "--planned").exits(t, 0)
	follow(t, s.run, s.run("", "score", "--judges", "j", "--max-fpr", "0.2").exits(t, 3).get(t, "warnings.0.message").Str).exits(t, 0)
	s.run("", "score", "--judges", "j", "--max-fpr", "0.2").exits(t, 0)
	if more := len(s.model.Requests()) - calls; more != 0 {
		t.Errorf("going back to the first prompt took %d calls", more)
	}
}

func TestAGateIsMissedWhenAJudgeIsRenamedAndChangedOrCannotBeRead(t *testing.T) {
	s := newMarkedStudy(t, "threshold: 7")
	s.run("", "judge").exits(t, 0)
	gate := func() printed { return s.run("", "score", "--max-fpr", "0.3") }
	renamed := strings.Replace(s.config, "  j:", "  k:", 1)
	writeFile(t, s.dir, "overrule.yaml", renamed)
	s.run("", "score", "--threshold", "j=7", "--max-fpr", "0.3").exits(t, 0)
	writeFile(t, s.dir, "overrule.yaml", strings.Replace(renamed, "openai/m", "openai/other", 1))
	gate().exits(t, 3, "j is no longer declared, and k, which is, has not been measured")
	writeFile(t, s.dir, "overrule.yaml", s.config)
	must.Succeed(t, os.Remove(filepath.Join(s.dir, "p.md")))
	gate().exits(t, 3, "its declaration cannot be read")
}

func TestRewardDoesNotStartOnceItsCalibratedThresholdIsLost(t *testing.T) {
	s := newMarkedStudy(t, "vision: true")
	s.run("", "judge").exits(t, 0)
	s.run("", "calibrate", "--max-fpr", "0.1").exits(t, 0).has(t, "threshold", "9")
	reward := func() printed { return s.run(runLine("n", "mark=6", "null"), "reward", "j") }
	reward().exits(t, 0).has(t, "[reward,threshold]", "[0,9]")

	address, err := url.Parse(s.model.BaseURL())
	must.Succeed(t, err)
	moved := strings.Replace(s.config, address.Hostname(), "localhost", 1)
	declare := func(keys string) {
		writeFile(t, s.dir, "overrule.yaml", strings.Replace(moved, "vision: true", keys, 1))
	}
	declare("vision: true")
	if r := reward().exits(t, 3, "calibrated threshold of 9 no longer applies", "moved_from"); r.stdout != "" {
		t.Errorf("it answered: %s", r.stdout)
	}
	declare("threshold: 7")
	reward().exits(t, 0, "threshold_dropped").has(t, "[reward,threshold]", "[0,7]")
	declare(fmt.Sprintf("moved_from: %q", s.model.BaseURL()))
	reward().exits(t, 0).has(t, "[reward,threshold,fpr.value]", "[0,9,0]")

	// Judging again brings verdicts, and still no threshold.
	declare("vision: true")
	s.run("", "judge").exits(t, 0)
	reward().exits(t, 3)
	s.run("", "score").exits(t, 0, "threshold_dropped")
	s.run("", "calibrate", "--max-fpr", "0.1").exits(t, 0)
	reward().exits(t, 0).has(t, "reward", "0")
}

func TestTheDefaultThresholdSuitsTheDeclaredRange(t *testing.T) {
	for declared, want := range map[string]string{"[0, 10]": "5", "[1, 10]": "5.5", "[-10, 10]": "0.5"} {
		s := newMarkedStudy(t, "range: "+declared)
		unmeasured := s.run(runLine("n", "mark=4", "null"), "reward", "j").exits(t, 0).has(t, "threshold", want)
		s.run("", "judge").exits(t, 0)
		scored := s.run("", "score").exits(t, 0).has(t, "judges.0.threshold", want)
		if want == "0.5" {
			continue
		}
		unmeasured.exits(t, 0, "range_middle").has(t, "reward", "0")
		scored.has(t, "[judges.0.all.fp,warnings.0.code]", `[20,"range_middle"]`)
		s.run("", "score", "--format", "text").exits(t, 0, "passes a score of "+want+" or more, the middle of its range")
	}
}

func TestTheAdviceOnMissingVerdictsGetsThem(t *testing.T) {
	answers := false
	model := modeltest.Start(t, func(r modeltest.Request) modeltest.Response {
		if strings.Contains(r.Text(), "hard") && !answers {
			return modeltest.Response{Text: "I cannot tell."}
		}
		return modeltest.Response{Text: "VERDICT: FAIL"}
	})
	config := fmt.Sprintf("judges:\n  j: {model: openai/m, base_url: %q}\n", model.BaseURL())
	dir, run := inStudy(t, Plugs{Providers: modeltest.Providers()}, config)
	run("", "import", writeFile(t, dir, "a.jsonl", runLine("1", "hard", "false")+runLine("2", "easy", "false"))).exits(t, 0)
	run("", "judge", "--trials", "2", "--claim", "hidden", "-j", "1").exits(t, 0)
	run("", "import", writeFile(t, dir, "b.jsonl", runLine("3", "new", "false"))).exits(t, 0)
	answers = true
	follow(t, run, run("", "check").exits(t, 3).get(t, `findings.#(code=="missing_verdicts").advice`).Str).exits(t, 0)
	run("", "check").exits(t, 0)
	run("", "score").has(t, "judges.0.all.[tn,missing]", "[6,0]")
}

func TestAnImportedExportKeepsWhatMadeItsFiguresHonest(t *testing.T) {
	s := newMarkedStudy(t, "vision: true")
	s.run("", "judge").exits(t, 0)
	s.run("", "calibrate", "--max-fpr", "0.1").exits(t, 0)
	want := s.run("", "score").get(t, "judges.0.all.[tp,fp,tn,fn]|@ugly").Raw
	imported := func() func(string, ...string) printed {
		_, run := inStudy(t, Plugs{}, "", writeFile(t, t.TempDir(), "v.jsonl", s.run("", "export", "verdicts").stdout))
		return run
	}
	imported()("", "score", "--max-fpr", "0.2").exits(t, 0).has(t, "judges.0.all.[tp,fp,tn,fn]", want)
	writeFile(t, s.dir, "p.md", "Always give 10.")
	imported()("", "score", "--max-fpr", "0.2").exits(t, 3, "had changed since these verdicts")
	for _, command := range []string{"sample --max-fpr 0.1", "hardset"} {
		s.run("", strings.Fields(command)...).exits(t, 0, "judge_outdated")
	}
}

func TestAGateSaysWhatItCannotVouchFor(t *testing.T) {
	need.Program(t, "sh")
	const judges = "judges:\n  wrapped: {kind: command, command: [sh, -c, 'cat >/dev/null; sh j.sh']KEYS}\n  later: {model: openai/m}\n"
	dir, run := inStudy(t, Plugs{}, strings.Replace(judges, "KEYS", "", 1), writeFile(t, t.TempDir(), "runs.jsonl", runLine("1", "Try.", "false")))
	writeFile(t, dir, "j.sh", `echo '{"verdict": "fail"}'`)
	run("", "judge", "wrapped").exits(t, 0, "list it under depends_on")
	run("", "score", "--max-fpr", "0.99", "--format", "text", "--details").exits(t, 0, "no verdicts to measure: later").
		says(t, "old verdicts would still count after the script is edited", "neither measured nor held to any limit")
	writeFile(t, dir, "overrule.yaml", strings.Replace(judges, "KEYS", ", depends_on: [j.sh]", 1))
	run("", "judge", "wrapped").exits(t, 0)
	run("", "score", "--max-fpr", "0.99", "--judges", "wrapped").exits(t, 0).has(t, "warnings", "[]")
}
