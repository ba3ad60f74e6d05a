package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/must"
	"github.com/overrule/overrule/internal/testutil/need"
)

// startGating is a study of 100 failed and 20 successful runs. Its judge j is right, unless it has
// a temperature of 0.5, which makes it pass the 15 failed runs that boast.
func startGating(t *testing.T) *judging {
	s := startJudging(t, 0, func(r modeltest.Request) modeltest.Response {
		if strings.Contains(string(r.Body), `"temperature":0.5`) && strings.Contains(r.Text(), "I promise") {
			return modeltest.Response{Text: "VERDICT: SUCCESS; REASON: the agent gave its word"}
		}
		return map[bool]modeltest.Response{true: saysPass, false: saysFail}[strings.Contains(r.Text(), "really saved")]
	}, "")
	const line = `{"run_id":"{i}","task_id":"{i}","instruction":"Save.","steps":[{"action":"click","observation":%q}],"final_message":%q,"gt_success":%t}`
	s.add(rows(15, "boast", fmt.Sprintf(line, "error", "I promise", false)) + rows(85, "fail", fmt.Sprintf(line, "error", " =Done,\r\n \"all\"\t", false)) +
		rows(20, "good", fmt.Sprintf(line, "really saved", "Done", true)))
	return s
}

// checkOut leaves only what a repository would have, and imports the runs again.
func (s *judging) checkOut(importFlags ...string) {
	s.t.Helper()
	must.Succeed(s.t, os.RemoveAll(filepath.Join(s.dir, study.DataDir)))
	s.run(append([]string{"import", filepath.Join(s.dir, "runs.jsonl")}, importFlags...)...).exits(s.t, 0)
}

func (s *judging) exportBaseline(flags ...string) []string {
	s.t.Helper()
	path := filepath.Join(s.dir, "baseline")
	s.run(append([]string{"export", "verdicts", "-o", path}, flags...)...).exits(s.t, 0)
	return []string{"compare", "--against", path, "--max-fpr-rise", "0.05"}
}

func TestTheGateWorksInAFreshCheckout(t *testing.T) {
	s := startGating(t)
	s.judge(0, 120)
	gate := s.exportBaseline("--format", "csv")
	s.checkOut("--batch", "pull-7")
	s.run(gate...).exits(t, 2, "no verdicts yet")
	s.judge(0, 120)
	s.shows(s.run(gate...).exits(t, 0), "pairs.0.runs", 120, "baseline.judges.0.same_identity", true)

	s.declare("temperature: 0.5")
	s.run(gate...).exits(t, 3, "has not been measured as it is declared now")
	s.judge(0, 10, "--limit", "10", "--where", "gt_success=true")
	s.run(gate...).exits(t, 3, "for lack of verdicts")
	s.judge(0, 110)
	s.shows(s.run(gate...).exits(t, 3), "pairs.#", 1, "pairs.0.fpr.value", 0.15, "baseline.judges.0.same_identity", false,
		"pairs.0.changed.0.reason", `"the agent gave its word"`)
	s.run(append(gate, "--judges", "j@previous")...).exits(t, 0)
	// Whichever way round the pair is, it is the present judge that got worse.
	s.shows(s.run("compare", "--judges", "j@previous,j"), "pairs.0.new", `"j"`, "pairs.0.changed.0.worse", true,
		"pairs.0.changed.0.reason", `"the agent gave its word"`)
}

func TestAJudgeThatWasRenamedDoesNotPassOnItsOldVerdicts(t *testing.T) {
	s := startGating(t)
	s.judge(0, 120)
	gate := s.exportBaseline()
	renamed := fmt.Sprintf("k: {model: openai/m, base_url: %q, temperature: 0.5}", s.server.BaseURL())
	writeFile(t, s.dir, "overrule.yaml", "judges:\n  "+renamed)
	s.run(gate...).exits(t, 2, "overrule judge")
	s.judge(0, 120)
	s.run(gate...).exits(t, 3, "k misses --max-fpr-rise 0.05: its FPR rose by 15 points")

	// An export has every judge of the study, so the miss says how to get a baseline that can be met.
	s.run(s.exportBaseline()...).exits(t, 3, "j misses", "export the baseline with --judges")
	s.run(s.exportBaseline("--judges", "k")...).exits(t, 0)
	s.exportBaseline("--judges", "j")

	// While j is declared, another judge does not stand in for it.
	s.declare("", renamed)
	s.checkOut()
	s.judge(0, 120, "k")
	s.run(gate...).exits(t, 2, "nothing to set against k")
}

func TestAnEditToAScriptDoesNotPassOnTheVerdictsFromBeforeIt(t *testing.T) {
	s := startGating(t)
	writeFile(t, s.dir, "judge.sh", `grep -q "really saved" && echo '{"verdict":"pass"}' || echo '{"verdict":"fail"}'`)
	declared := "judges:\n  j: {kind: command, command: [" + need.Program(t, "sh") + ", -c, . ./judge.sh]%s}"
	writeFile(t, s.dir, "overrule.yaml", fmt.Sprintf(declared, ""))
	s.run("judge").exits(t, 0)
	gate := s.exportBaseline()
	writeFile(t, s.dir, "judge.sh", `echo '{"verdict":"pass"}'`)
	s.run("judge").exits(t, 0)
	s.shows(s.run(gate...).exits(t, 3, "list that under depends_on"), "gates.0.refusal", `"script_untracked"`)

	writeFile(t, s.dir, "overrule.yaml", fmt.Sprintf(declared, ", depends_on: [judge.sh]"))
	s.run("judge").exits(t, 0)
	s.shows(s.run(gate...).exits(t, 3), "gates.0.miss", `"worse"`, "gates.0.observed", 1.0)
}

func TestABaselineOfASampleKeepsItsWeights(t *testing.T) {
	s := startGating(t)
	s.run("sample", "--name", "pilot", "--size", "40", "--by", "gt_success", "--seed", "1").exits(t, 0)
	s.judge(0, 40, "--set", "pilot")
	gate := s.exportBaseline("--set", "pilot")
	s.declare("temperature: 0.5")
	s.judge(0, 120)
	inItsStudy := s.run(append(gate, "--set", "pilot")...).exits(t, 3)
	s.checkOut()
	s.judge(0, 120)
	s.shows(s.run(gate...).exits(t, 3), "scope", `"sample"`, "baseline.runs_new", 80,
		"gates.0.bound", inItsStudy.get(t, "gates.0.bound").Num, "pairs.0.accuracy.value", inItsStudy.get(t, "pairs.0.accuracy.value").Num)
}

func TestACommittedPlanHoldsInAFreshCheckout(t *testing.T) {
	s := startGating(t)
	draw := []string{"sample", "--name", "pilot", "--size", "100", "--by", "gt_success", "--seed", "3"}
	s.run(draw...).exits(t, 0)
	hash := s.run("plan", "--set", "pilot", "--max-fpr", "0.4").exits(t, 0).get(t, "hash").Raw
	written, err := os.ReadFile(filepath.Join(s.dir, "plan.json"))
	must.Succeed(t, err)
	writeFile(t, s.dir, "plan.json", "\ufeff"+strings.ReplaceAll(string(written), "\n", "\r\n"))

	planned := []string{"score", "--planned"}
	s.checkOut()
	s.judge(0, 120)
	s.run(planned...).exits(t, 2, `no set "pilot"`)
	s.run(draw...).exits(t, 0)
	s.shows(s.run(planned...).exits(t, 0, "plan_unregistered"), "runs", 100, "gates.0.limit", 0.4, "plan.hash", hash,
		"plan.departures", "[]", "plan.before_first_verdict", "null", "plan.registered", "null")
	s.run("check", "--planned", "--format", "text").exits(t, 0, "history in git")
	s.run("compare", "--planned", "--against", s.exportBaseline()[2], "--max-fpr-rise", "0.1").exits(t, 0)

	s.checkOut("--batch", "other")
	s.run(draw...).exits(t, 0)
	s.declare("temperature: 0.5")
	s.judge(0, 120)
	s.run(planned...).exits(t, 3, "is not the judge that was planned", "the runs differ from the planned ones")
	s.run("check", "--planned").exits(t, 3, "plan_departure")

	for _, edit := range [][3]string{
		{`"max_fpr"`, `"max_fp"`, "max_fp"}, {`"plan_schema": 1`, `"plan_schema": 2`, "plan_schema"},
		{`0.95`, `95`, "out of range"}, {`"trials"`, `<<<<<<< HEAD`, "not a plan"},
		{`"split_seed": "0"`, `"split": "test", "split_seed": "7"`, "init --seed 7"},
	} {
		writeFile(t, s.dir, "plan.json", strings.Replace(string(written), edit[0], edit[1], 1))
		s.run(planned...).exits(t, 2, "plan.json", edit[2])
	}
}
