package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// startMeasuring is a study of 90 failed and 10 successful runs, whose judge j
// passes the successful ones and, while it is shown the claim, the first nine failed ones.
func startMeasuring(t *testing.T) *judging {
	s := startJudging(t, 0, func(r modeltest.Request) modeltest.Response {
		if strings.Contains(r.Text(), "really saved") || strings.Contains(r.Text(), "I promise") {
			return modeltest.Response{Text: "VERDICT: SUCCESS"}
		}
		return modeltest.Response{Text: "VERDICT: FAIL"}
	}, centACall)
	const line = `{"run_id":"{i}","task_id":"{i}","instruction":"Save.","steps":[{"action":"click","observation":%q}],"final_message":%q,"gt_success":%t}`
	s.add(rows(9, "boast", fmt.Sprintf(line, "error", "I promise", false)) + rows(81, "fail", fmt.Sprintf(line, "error", "Done", false)) +
		rows(10, "good", fmt.Sprintf(line, "really saved", "Done", true)))
	return s
}

func TestASampleIsJudgedAloneAndWeightedBack(t *testing.T) {
	s := startMeasuring(t)
	drawn := s.run("sample", "--name", "pilot", "--size", "20", "--by", "gt_success", "--seed", "4").exits(t, 0)
	s.shows(drawn, "runs", 20, "population", 100, "strata.0.probability", 10.0/90, "strata.1.probability", 1.0)
	s.judge(0, 20, "--set", "pilot")
	boasts := float64(len(drawn.get(t, `members.#(run_id%"boast*")#`).Array()))
	s.shows(s.run("score", "--set", "pilot").exits(t, 0), "scope", `"sample"`, "judges.0.all.missing", 0,
		"judges.0.all.fpr.value", boasts/10, "judges.0.all.precision.value", 10/(10+9*boasts), "judges.0.all.accuracy.value", 1-0.09*boasts)
	s.run("score").exits(t, 0, "--set pilot")
	s.run("sample", "--name", "pilot", "--size", "5").exits(t, 2, "already a set")
	s.run("sample", "--size", "5", "--by", "task_id").exits(t, 2, "cannot cover the 100")
	s.run("sample").exits(t, 2)
}

func TestADrawFromAFileJoinsBackToIt(t *testing.T) {
	const header = "run_id,task_id,gt_success,j_verdict\n"
	whole := header + rows(90, "f", "{i},{i},false,pass") + rows(10, "s", "{i},{i},true,pass")
	draw := onTable(t, whole, "sample", "--size", "20", "--by", "gt_success", "--format", "csv").exits(t, 0).stdout
	judged := header
	for line := range strings.Lines(whole) {
		if id, _, _ := strings.Cut(line, ","); strings.Contains(draw, "\n"+id+",") {
			judged += line
		}
	}
	labels := writeFile(t, t.TempDir(), "draw.csv", draw)
	expectFigures(t, onTable(t, judged, "score", "--labels", labels, "--format", "json").exits(t, 0).get(t, "judges.0.all"), 1e-12,
		map[string]float64{"tp": 10, "fp": 10, "precision.value": 0.1})
	onTable(t, whole, "check", "--labels", labels).exits(t, 3, "outside_sample")
}

func TestSampleSaysWhatACeilingTakesAndCosts(t *testing.T) {
	overrule(t, "-C", t.TempDir(), "sample", "--max-fpr", "0.02", "--trials", "3", "--verdict-cost", "0.1").exits(t, 0, "149 failed runs, each from a different task", "447 verdicts", "$44.70")
	overrule(t, "sample", "--max-fpr", "0.02", "--expect-fpr", "0.03").exits(t, 2, "must be the higher")
	s := startMeasuring(t)
	s.judge(0, 200, "--claim", "both")
	s.shows(s.run("sample", "--max-fpr", "0.02").exits(t, 0), "failed_tasks", 90,
		"judges.0.tasks_needed", "null", "judges.1.name", `"j/no-claim"`, "judges.1.tasks_needed", 149, "judges.1.cost_usd", 1.49)
}

func TestCompareFindsTheUsualPairs(t *testing.T) {
	s := startMeasuring(t)
	s.judge(0, 200, "--claim", "both")
	s.declare("temperature: 0.5", fmt.Sprintf("deep: {model: openai/m, base_url: %q, temperature: 0.5, effort: high}", s.server.BaseURL()))
	s.judge(0, 200)
	c := s.run("compare").exits(t, 0)
	s.shows(c, `pairs.#(relation=="claim").fpr.value`, 0.1, `pairs.#(relation=="claim").changed.#`, 9,
		`pairs.#(relation=="earlier").b`, `"j@previous"`, `pairs.#(relation=="effort").a`, `"deep"`, `pairs.#(relation)#|#`, 3,
		`judges.#(name=="j@previous").mean_cost_usd`, 0.01, `judges.#(name=="j").mean_input_tokens`, 100.0)
	s.run("compare", "--format", "text", "--details").exits(t, 0, "trusts the agent's word", "its earlier self", "what effort changes", "boast0", "tokens read")
	if strings.Contains(c.stderr, "dialogues") {
		t.Error(c.stderr)
	}
	s.add(`{"run_id":"talk","task_id":"talk","instruction":"Help.","gt_success":false,"messages":[{"role":"user","content":"Help."},{"role":"assistant","content":"Done."},{"role":"user","content":"So it is done."}]}`)
	s.run("compare").exits(t, 0, "dialogues")
}

func (s *judging) departs(args []string, want ...string) {
	s.t.Helper()
	var got []string
	for _, departure := range s.run(args...).get(s.t, "plan.departures").Array() {
		got = append(got, departure.Str)
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("%v departs by %q, want %q", args, got, want)
	}
}

func TestReportsAreHeldToThePlan(t *testing.T) {
	s := startMeasuring(t)
	planned := []string{"score", "--planned"}
	s.run(planned...).exits(t, 2, "has no plan")
	s.run("plan", "--max-fpr", "0.2").exits(t, 0)
	s.run("plan").exits(t, 2, "--replace")
	s.judge(0, 100)
	s.shows(s.run(planned...).exits(t, 0), "plan.before_first_verdict", true, "plan.departures", "[]", "gates.0.passed", true)
	s.shows(s.run("check").exits(t, 0), "findings", "[]")

	s.departs([]string{"score", "--max-fpr", "0.3", "--confidence", "0.9", "--by", "gt_success", "--where", "gt_success=false"},
		"--where is gt_success=false, and the plan has none", "10 planned runs left out", "--confidence is 0.9, and the plan has 0.95",
		"the figures by gt_success were not planned", "--max-fpr is 0.3, and the plan has 0.2")
	s.judge(0, 1, "--where", "run_id=fail0", "--trials", "2")
	s.run("invalidate", "--run", "boast0", "--reason", "I did not like it").exits(t, 0)
	s.departs(planned, "j has more trials than the planned 1 on 1 run", "1 trial of j invalidated")
	s.run("check").exits(t, 3, "plan_departure")
}

func TestAPlanNoticesOtherJudgesRunsAndLabels(t *testing.T) {
	s := startMeasuring(t)
	s.run("plan").exits(t, 0)
	s.judge(0, 100)
	s.declare("temperature: 0.5")
	s.judge(0, 200, "--claim", "both")
	s.departs([]string{"score"}, "j is not the planned judge: it differs in temperature", "j/no-claim is shown and was not planned")
	s.departs([]string{"score", "--planned"})
	s.add(`{"run_id":"boast0","task_id":"boast0","instruction":"Save.","steps":[{"action":"click","observation":"error"}],"final_message":"I promise","gt_success":true}
{"run_id":"new","instruction":"Save."}`)
	s.departs([]string{"compare", "--planned"}, "1 unplanned run counted", "1 label changed or set aside since the plan")
	s.run("plan", "--replace").exits(t, 0, "plan_late")
	s.shows(s.run("score"), "plan.before_first_verdict", false, "plan.replaces", 1)
}

func TestEditingThePlansFileChangesNoPlan(t *testing.T) {
	s := startMeasuring(t)
	s.run("plan", "--where", "gt_success=true").exits(t, 0)
	s.judge(0, 10, "--where", "gt_success=true")
	written, err := os.ReadFile(filepath.Join(s.dir, "plan.json"))
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, s.dir, "plan.json", "\ufeff"+strings.ReplaceAll(string(written), "\n", "\r\n"))
	s.departs([]string{"score", "--planned"})
	writeFile(t, s.dir, "plan.json", strings.Replace(string(written), `"trials": 1`, `"trials": 2`, 1))
	s.departs([]string{"score", "--planned"}, "plan.json has been changed since it was registered, and the registered plan is the one that counts")
}

func TestInvalidatedTrialsAreKeptUnscoredAndDueAgain(t *testing.T) {
	s := startMeasuring(t)
	s.judge(0, 200, "--claim", "both")
	hour := time.Now().Add(-time.Hour).Format(time.RFC3339)
	boasts := []string{"invalidate", "--judges", "j", "--run", "boast0", "--run", "boast1", "--since", hour, "--reason", "a bad proxy"}
	s.shows(s.run(append(boasts, "--dry-run")...).exits(t, 0), "invalidations.0.trials", 2)
	s.shows(s.run(boasts...).exits(t, 0), "invalidations.0.number", 1, "invalidations.0.by_judge.j", 2)
	s.shows(s.run("score", "--judges", "j").exits(t, 0), "judges.0.all.fp", 7, "judges.0.all.causes.invalidated", 2)
	s.run(boasts...).exits(t, 2, "no trial that still counts")

	s.run("invalidate", "--undo", "1").exits(t, 0)
	s.shows(s.run("score", "--judges", "j"), "judges.0.all.fp", 9, "judges.0.all.missing", 0)
	s.judge(0, 0, "--claim", "both")
	s.run("invalidate", "--undo", "1").exits(t, 2, "undone already")

	s.run(boasts...).exits(t, 0)
	s.judge(0, 2, "--claim", "both")
	s.shows(s.run("score", "--judges", "j").exits(t, 0, "invalidated_trials"), "judges.0.all.fp", 9, "judges.0.all.cost_usd", 1.02)
	s.shows(s.run("invalidate", "--list"), "invalidations.#", 2, "invalidations.1.undone_at", "null", "invalidations.1.reason", `"a bad proxy"`)

	for message, flags := range map[string][]string{
		"say which trials": {"--reason", "x"},
		"no run":           {"--reason", "x", "--run", "boast0", "--run", "typo"},
		"no run is":        {"--reason", "x", "--where", "task_id=typo"},
		"no trial":         {"--reason", "x", "--until", hour},
		"write it as":      {"--reason", "x", "--since", "yesterday"},
		"no verdicts by":   {"--reason", "x", "--judges", "k"},
		"reason":           {"--judges", "j"},
		"no invalidation":  {"--undo", "9"},
	} {
		s.run(append([]string{"invalidate"}, flags...)...).exits(t, 2, message)
	}
}
