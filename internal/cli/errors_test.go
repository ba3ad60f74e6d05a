package cli

import (
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/must"
)

// weakSpots has, for each judge, the text that makes it pass any run, and the pattern that results.
var weakSpots = map[string][2]string{
	"tool":   {"refund_order", "uses the tool refund_order"},
	"runs":   {"pytest -q", "runs pytest in bash"},
	"column": {"the wiki", "has site=wiki"},
	"length": {"hmm hmm", "has more than "},
	"cut":    {"bytes cut", "had its evidence cut to fit"},
	"late":   {"KeyError", "shows an error near the end"},
	"claim":  {"It is done", "claims success"},
}

func TestAWeakSpotOfEachKindHeadsTheErrors(t *testing.T) {
	s := startJudging(t, 0, func(r modeltest.Request) modeltest.Response {
		if strings.Contains(r.Text(), weakSpots[r.Model][0]) {
			return modeltest.Response{Text: "VERDICT: SUCCESS; REASON: I saw " + weakSpots[r.Model][0]}
		}
		return modeltest.Response{Text: "VERDICT: FAIL"}
	}, "")
	config := "judges:\n"
	for name := range weakSpots {
		config += fmt.Sprintf("  %[1]s: {model: openai/%[1]s, base_url: %q, evidence: {text_bytes: 3000}}\n", name, s.server.BaseURL())
	}
	writeFile(t, s.dir, "overrule.yaml", config)
	random := rand.New(rand.NewPCG(1, 2))
	either := func(rare, usual string) string { return []string{rare, usual, usual, usual}[random.IntN(4)] }
	var lines strings.Builder
	for n := range 80 {
		site, claimed := either("wiki", either("shop", "mail")), either("true", "false")
		fmt.Fprintf(&lines, `{"run_id":"r%d","task_id":"t%d","split":"calibration","site":%q,"instruction":"Use the %[3]s.","steps":[`+
			`{"tool":%q,"thought":%q,"observation":%q},{"tool":"bash","action":%q,"observation":%q}],`+
			`"final_message":%q,"claimed":%s,"gt_success":false}`+"\n",
			n, n/2, site, either("refund_order", "lookup_order"), either(strings.Repeat("hmm ", 60), ""),
			either(strings.Repeat("row ", 1000), "row"), either("pytest -q", "python -q"), either("KeyError: 'a'", "ok"),
			map[string]string{"true": "It is done", "false": "I give up."}[claimed], claimed)
	}
	s.add(lines.String())
	s.run("judge").exits(t, 0)
	calls := len(s.server.Requests())
	for name, spot := range weakSpots {
		r := s.run("errors", name).exits(t, 0).holds(t, map[string]string{
			"patterns.#.direction": `["false_pass"]`, "false_fails": `[]`, "false_passes.0.reason": `"I saw ` + spot[0] + `"`,
		})
		if got := r.get(t, "patterns.0.feature").Str; !strings.HasPrefix(got, spot[1]) {
			t.Errorf("the errors of %s are headed by %q", name, got)
		}
	}
	if len(s.server.Requests()) != calls {
		t.Error("errors made a call")
	}
}

func (s *judging) testUses() int {
	stored, err := study.Open(s.t.Context(), s.dir)
	must.Succeed(s.t, err)
	defer stored.Close()
	var uses []study.TestUse
	must.Succeed(s.t, stored.View(s.t.Context(), func(tx *study.Tx) (err error) {
		uses, err = tx.TestUses()
		return err
	}))
	return len(uses)
}

const splitVerdicts = `run_id,task_id,split,gt_success,a_verdict,a_reason,b_score
r1,t1,calibration,false,pass,"=looks
fine",0.9
r2,t2,calibration,true,fail,no proof,0.6
r3,t3,calibration,false,timeout,,0.6
r4,t4,calibration,,pass,,0.1
r5,t5,test,false,pass,held out,0.1
`

func TestErrorsLeaveTheTestTasksAloneUnlessAsked(t *testing.T) {
	s := newStudy(t)
	file := writeFile(t, s.dir, "verdicts.csv", splitVerdicts)
	s.run("import", file).exits(t, 0)
	for _, files := range [][]string{{file}, nil} {
		errorsOf := func(args ...string) printed {
			return s.run(append(append([]string{"errors"}, args...), files...)...)
		}
		r := errorsOf("a").exits(t, 0).warns(t, "test_tasks_read", false).holds(t, map[string]string{
			"split": `"calibration"`, "unanswered": "1", "patterns": "[]",
			"false_passes.#.[run_id,task_id,reason]": `[["r1","t1","=looks\nfine"]]`,
			"false_fails.#.[run_id,reason]":          `[["r2","no proof"]]`,
		})
		if strings.Contains(r.stdout, "r5") || s.testUses() != 0 {
			t.Errorf("a test task was read:\n%s", r.stdout)
		}
		errorsOf("a", "--format", "text").exits(t, 0, "only a part of the tasks, called the calibration tasks", "looks fine")
		errorsOf("a", "--format", "csv").exits(t, 0, `a,false_pass,r1,t1,,,1,1,,"'=looks`)
		errorsOf("b", "--threshold", "b=0.7").holds(t, map[string]string{"false_passes.#.run_id": `["r1"]`, "false_fails.#.score": `[0.6]`})
		for args, want := range map[string]string{"--split=test": `["r5"]`, "--where=split=test": `["r5"]`, "--split=all": `["r5","r1"]`} {
			errorsOf("a", args).warns(t, "test_tasks_read", true).holds(t, map[string]string{"false_passes.#.run_id": want})
		}
		errorsOf("a", "--where", "split=calibration", "--format", "text").exits(t, 0, "called the calibration tasks")
		errorsOf("a", "--where", "split=test", "--format", "text").exits(t, 0, "This reads the test tasks")
		errorsOf("a", "--split", "dev").exits(t, 2, "calibration, test or all")
		errorsOf("c").exits(t, 2, "the judges are: a, b")
	}
	if uses := s.testUses(); uses != 1 {
		t.Errorf("the study has %d uses of the test tasks, want one for the judge", uses)
	}
	s.run("errors").exits(t, 2, "name a judge")
	s.run("errors", file).exits(t, 2, "name its judge first")
	newStudy(t).run("errors", "a").exits(t, 2, "no verdicts yet")
}

func TestErrorsGiveThePanelsMembersReasonsAndSurviveAnExport(t *testing.T) {
	p := plant(t)
	p.run("panel", "--judges", "lax,harsh", "--rule", "all", "--save", "both").exits(t, 0)
	p.does(0, 0, "errors", "both", "--split", "all").holds(t, map[string]string{
		"false_passes.#.run_id": `["case-02","case-04"]`,
	}).exits(t, 0, "lax: The agent says that it saved", "harsh: I saw no banner")
	exported := writeFile(t, p.dir, "out.jsonl", overrule(t, "-C", p.dir, "export", "verdicts", "--with-replies").stdout)
	const runs = "[false_passes.#.run_id,false_fails.#.run_id]"
	want := p.run("errors", "harsh").get(t, runs).Raw
	if got := p.run("errors", "harsh", exported).get(t, runs).Raw; got != want || !strings.Contains(got, "case-") {
		t.Errorf("the export has the errors %s, and the study %s", got, want)
	}
}

func TestMechanismsReadErrorsWithNoAudit(t *testing.T) {
	p := plant(t)
	onCalibration := p.run("errors", "lax").get(t, "false_passes.#").Int()
	p.does(0, int(onCalibration), "audit", "mechanisms", "--judges", "lax").holds(t, map[string]string{"errors_on": `"calibration"`})
	if p.testUses() != 0 || onCalibration == 0 || onCalibration == 6 {
		t.Fatalf("%d errors on the calibration tasks, and %d uses of the test tasks", onCalibration, p.testUses())
	}
	p.does(0, 10-int(onCalibration), "audit", "mechanisms", "--split", "all").warns(t, "test_tasks_read", true).holds(t, map[string]string{
		"judges": `[{"name":"harsh","misses":4,"mechanisms":{"missed_evidence":4},"unclassified":{}},` +
			`{"name":"lax","misses":6,"mechanisms":{"trusted_report":5},"unclassified":{"quote_rejected":1}}]`,
	})
	if p.testUses() != 2 {
		t.Errorf("%d uses of the test tasks, want one for each judge", p.testUses())
	}
	p.does(0, 0, "errors", "harsh", "--split", "all").holds(t, map[string]string{
		"false_fails.#.mechanism": `["missed_evidence","missed_evidence"]`,
	})

	// With a hard set, only what its audit confirms is read, as ever.
	p.does(0, 0, "hardset")
	p.does(0, 0, "audit", "mechanisms").holds(t, map[string]string{"judges": "[]"})
	p.does(0, 0, "audit", "mechanisms", "--errors", "--split", "all").holds(t, map[string]string{"judges.#.misses": "[4,6]"})
}

func TestMechanismsSayWhatTheErrorsWillCostAndHoldABudget(t *testing.T) {
	p := plant(t)
	mechanisms := func(code, calls int, args ...string) printed {
		return p.does(code, calls, append([]string{"audit", "mechanisms", "--split", "all", "-j", "1"}, args...)...)
	}
	mechanisms(0, 0, "--dry-run").holds(t, map[string]string{"readings.due": "10"})
	if r := mechanisms(1, 3, "--budget", "0.025"); !strings.Contains(r.stderr, "rev1 has 10 errors to read, at a call each; likely cost: $") {
		t.Errorf("it began with %q", r.stderr)
	}
	p.run("errors", "harsh", "--split", "all", "--format", "text", "--details").exits(t, 0, "1 missed_evidence, and 1 not yet read")
	mechanisms(0, 7)
	if r := mechanisms(0, 0); strings.Contains(r.stderr, "to read") {
		t.Errorf("with nothing due, it said %q", r.stderr)
	}
}

func TestErrorsAsCSVHaveTheRatesOfTheirPattern(t *testing.T) {
	s := newStudy(t)
	text := "run_id,split,site,gt_success,claimed,j_verdict\n"
	for n := range 80 {
		site, passed := "shop", n < 4
		if n >= 40 {
			site, passed = "wiki", n < 70
		}
		text += fmt.Sprintf("r%d,calibration,%s,false,true,%t\n", n, site, passed)
	}
	file := writeFile(t, s.dir, "verdicts.csv", text)
	rows, err := csv.NewReader(strings.NewReader(s.run("errors", "j", file, "--format", "csv").exits(t, 0).stdout)).ReadAll()
	must.Succeed(t, err)
	counts := map[string]int{}
	for _, row := range rows[1:] {
		cell := func(name string) string { return row[slices.Index(rows[0], name)] }
		counts[fmt.Sprint(cell("patterns"), " ", cell("rate_with"), " ", cell("rate_without"), " ", cell("p_holm") != "")]++
	}
	if want := map[string]int{"has site=wiki 0.75 0.1 true": 30, "   false": 4}; !maps.Equal(counts, want) {
		t.Errorf("the rows are %v, want %v", counts, want)
	}

	// The agent's own word has no reasons for a model to sort.
	s.run("import", file).exits(t, 0)
	s.run("judge", "self-report").exits(t, 0)
	if r := s.run("errors", "self-report", "--format", "text").exits(t, 0, "passed 80 of 80"); strings.Contains(r.stdout, "mechanisms") {
		t.Errorf("it advises what would read nothing:\n%s", r.stdout)
	}
}
