package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

func TestAuditSettlesUnanimousVotesAndLeavesTheRestToAPerson(t *testing.T) {
	p := plant(t)
	p.does(0, 0, "hardset").holds(t, map[string]string{
		"candidates.#": "8", "funnel.waiting": "8", "screened": "12",
		"candidates.2.selected_by": `["harsh","lax"]`, "candidates.2.direction": `"false_pass"`, "candidates.3.direction": `"false_fail"`,
	})
	p.run("score", "--set", "hard").exits(t, 2, "audit run", "hard@candidates")
	p.does(0, 0, "audit", "run", "--dry-run").holds(t, map[string]string{"reviews.due": "24"})
	p.does(0, 24, "audit", "run").holds(t, map[string]string{
		"candidates.#.status": `["kept","kept","kept","kept","defect","disputed","split","split"]`, "candidates.0.origin": `"review"`,
	})
	p.does(0, 0, "audit", "run")
	// Only case-01 came with a model's label.
	p.does(0, 0, "score", "--set", "hard").holds(t, map[string]string{"runs": "4", "model_labels": "1"}).warns(t, "audit_unfinished", true)
	p.does(0, 0, "score").warns(t, "unruled_defects", true)
	p.does(0, 0, "audit", "queue").holds(t, map[string]string{
		"queue.#.run_id": `["case-06","case-07","case-04"]`, "queue.#.why": `["split_vote","split_vote","defect"]`,
	})

	p.run("audit", "rule", "case-04", "relabel").exits(t, 2, "needs a reason")
	for range 2 {
		p.does(0, 0, "audit", "rule", "case-04", "relabel", "--reason", "the form was saved")
	}
	p.does(0, 0, "audit", "rule", "case-06", "keep", "--reason", "it was saved", "--by", "tester")
	p.does(0, 0, "audit", "rule", "case-07", "remove", "--reason", "the site was down")
	p.does(0, 0, "hardset").holds(t, map[string]string{
		"funnel.by_origin":        `{"review":{"disputed":1,"kept":4},"ruling":{"kept":1,"relabelled":1,"removed":1}}`,
		"candidates.6.decided_by": `"tester"`, "funnel.defects": "2", "funnel.waiting": "0",
	})
	const lax = `judges.#(name=="lax").all.`
	p.does(0, 0, "score").holds(t, map[string]string{lax + "fp": "3", lax + "tp": "5", "set_aside": "2"})
	p.does(0, 0, "score", "--before-audit").holds(t, map[string]string{lax + "fp": "6", lax + "tp": "4", "set_aside": "0"})
	p.does(0, 0, "score", "--set", "hard", "--before-audit").holds(t, map[string]string{"runs": "8", lax + "fp": "6"})
	p.does(0, 5, "judge", "later", "--set", "hard")
	// lax is wrong on all 3 of its own runs, and on 1 of harsh's 3.
	p.does(0, 0, "score", "--set", "hard").holds(t, map[string]string{
		"runs": "5", `judges.#(name=="lax").on_misses_of.lax.value`: "0", `judges.#(name=="later").on_misses_of.lax.value`: "1",
	})
	for _, command := range []string{"score", "compare"} {
		overrule(t, "-C", p.dir, command, "--set", "hard", "--details").exits(t, 0, "screeners", "selected nothing", "balanced")
	}
}

func TestReviewRequestsHoldNoVerdictVoteOrID(t *testing.T) {
	p := plant(t)
	p.does(0, 0, "hardset")
	judged := len(p.server.Requests())
	// One at a time, so that there are other votes to leak.
	p.does(0, 24, "audit", "run", "-j", "1")
	for _, r := range p.server.Requests()[judged:] {
		body := string(r.Body)
		for _, secret := range []string{"lax", "harsh", "so it did", "banner", "VERDICT", "private opinion", "case-", "task-", "rev1", "judge"} {
			if strings.Contains(body, secret) {
				t.Fatalf("a review request holds %q:\n%s", secret, body)
			}
		}
		for _, needed := range []string{"Save form", "screen number", "assertion", "The run is labelled a "} {
			if !strings.Contains(body, needed) {
				t.Fatalf("a review request lacks %q:\n%s", needed, body)
			}
		}
	}
}

func TestAMissingReviewIsNoVoteAndAnAnswerIsPaidForOnce(t *testing.T) {
	p := plant(t)
	p.does(0, 0, "hardset")
	p.does(1, 5, "audit", "run", "--budget", "0.05", "-j", "1").exits(t, 1, "budget is spent")
	p.third.Store(&modeltest.Response{Status: 500})
	p.does(1, 19, "audit", "run").holds(t, map[string]string{"funnel.kept": "1", "funnel.waiting": "7", "reviews.due": "7"})
	p.third.Store(&modeltest.Response{Text: "It looks genuine to me."})
	p.does(0, 7, "audit", "run").holds(t, map[string]string{"funnel.kept": "1", "funnel.split": "1", "reviews.missing": `{"unparsed":7}`})
	p.third.Store(nil)
	p.does(0, 0, "audit", "run")
	p.does(0, 0, "audit", "queue").holds(t, map[string]string{"queue.#": "7", "queue.1.why": `"incomplete_review"`})
}

func TestAWeakBoardIsRefusedOrDisclosed(t *testing.T) {
	p := plant(t)
	p.does(0, 0, "hardset")
	p.declareAll("claude-x", "claude-y", "gemini-x")
	p.does(2, 0, "audit", "run").exits(t, 2, "three model families", "--allow-few-families")
	p.declareAll("claude-x", "gemini-x")
	p.does(0, 16, "audit", "run", "--allow-few-families").warns(t, "few_reviewer_families", true).holds(t, map[string]string{"candidates.6.status": `"kept"`})
	writeFile(t, p.dir, "more.csv", "run_id,gemini-x_verdict\ncase-00,pass\n")
	p.does(0, 0, "import", p.dir+"/more.csv")
	for _, args := range [][]string{{"score"}, {"score", "--set", "hard"}, {"hardset"}, {"release", p.dir + "/out"}} {
		p.does(0, 0, args...).warns(t, "few_reviewer_families", true).warns(t, "reviewer_is_judge", true)
	}
	sheet := filesIn(t, p.dir+"/out/public")["DATASHEET.md"]
	if !strings.Contains(sheet, "fewer than three model families") || !strings.Contains(sheet, "rev2 is also a scored judge") {
		t.Errorf("the datasheet hides how the audit was done:\n%s", sheet)
	}
	// A third family reviews all but the split vote, and overturns one.
	p.declareAll("claude-x", "gemini-x", "grok-x")
	p.does(0, 7, "audit", "run").warns(t, "few_reviewer_families", false).holds(t, map[string]string{"candidates.6.status": `"split"`})
}

func TestAScreenerIsScoredOnFreshTrialsOrMarked(t *testing.T) {
	p := plant(t).audited()
	const lax = `judges.#(name=="lax").`
	p.does(0, 0, "panel", "--judges", "lax,harsh", "--rule", "all", "--save", "both")
	p.does(0, 0, "score", "--set", "hard").holds(t, map[string]string{lax + "runs_without_fresh_trials": "3"})
	p.mended.Store(true)
	p.does(0, 2, "judge", "lax", "--set", "hard", "--fresh", "--where", "run_id=case-00", "--where", "run_id=case-02")
	// Right on the fresh trial of 00, wrong on that of 02, and 01 has only the trial that selected it.
	want := map[string]string{
		lax + "runs_without_fresh_trials": "1", lax + "on_misses_of.lax.value": "0.3333333333333333", lax + "all.fp": "2", lax + "all.tn": "1",
		`judges.#(name=="both").all.missing`: "0",
	}
	p.does(0, 0, "score", "--set", "hard").holds(t, want)
	exported := writeFile(t, p.dir, "v.jsonl", p.does(0, 0, "export", "verdicts", "--set", "hard").stdout)
	p.does(0, 0, "score", exported).holds(t, want)
	elsewhere := newStudy(t)
	elsewhere.run("import", exported).exits(t, 0)
	elsewhere.run("score").holds(t, want)
	overrule(t, "-C", p.dir, "score", "--set", "hard", "--details").exits(t, 0, "* 33%")

	p.does(0, 4, "judge", "lax", "--set", "hard", "--fresh")
	if text := overrule(t, "-C", p.dir, "score", "--set", "hard", "--judges", "lax", "--details").exits(t, 0); strings.Contains(text.stdout, "* ") {
		t.Errorf("a cell of fresh trials is marked:\n%s", text.stdout)
	}
	p.does(0, 0, "hardset", "--judges", "lax,harsh").warns(t, "set_frozen", false).holds(t, map[string]string{"set": `"hard"`, "candidates.#": "8"})
	p.does(0, 0, "audit", "rule", "case-04", "relabel", "--reason", "wrong row")
	p.does(0, 0, "hardset", "--judges", "lax,harsh").warns(t, "set_frozen", true).holds(t, map[string]string{"set": `"hard"`, "candidates.#": "8"})
}

func TestDisputingFalsePassesCannotPassTheGate(t *testing.T) {
	s := newStudy(t)
	table := "run_id,task_id,gt_success,j_verdict\n"
	for n := range 100 {
		table += fmt.Sprintf("r%[1]d,t%[1]d,false,%t\n", n, n < 10)
	}
	s.run("import", writeFile(t, s.dir, "v.csv", table)).exits(t, 0)
	s.run("hardset").exits(t, 0)
	for n := range 10 {
		s.run("audit", "rule", fmt.Sprint("r", n), []string{"dispute", "remove"}[n%2], "--reason", "unclear").exits(t, 0)
	}
	// 0 of 90 alone would pass: its bound is 3.3%.
	s.run("score", "--max-fpr", "0.05").exits(t, 3).holds(t, map[string]string{"judges.0.all.fpr.value": "0", "gates.0.worst_case": "0.1"})
	s.run("score", "--max-fpr", "0.05", "--set", "hard").exits(t, 2, "kept none")
}

func TestMechanismsNeedAQuoteFromTheJudge(t *testing.T) {
	p := plant(t).audited()
	want := map[string]string{
		"model_labelled": "true", "shared_runs": "1", "different_runs": "1",
		"judges": `[{"name":"harsh","misses":2,"mechanisms":{"missed_evidence":2},"unclassified":{}},` +
			`{"name":"lax","misses":3,"mechanisms":{"trusted_report":2},"unclassified":{"quote_rejected":1}}]`,
	}
	p.does(0, 5, "audit", "mechanisms").holds(t, want)
	p.does(0, 0, "audit", "mechanisms").holds(t, want)
	overrule(t, "-C", p.dir, "audit", "mechanisms").exits(t, 0, "model-labelled by rev1")
	writeFile(t, p.dir, "mechanisms.yaml", "trusted_report: It believed the agent.\nother: Anything else.\n")
	p.does(0, 5, "audit", "mechanisms").holds(t, map[string]string{"judges.0.unclassified": `{"unrecognised":2}`})
	writeFile(t, p.dir, "mechanisms.yaml", "one: a\none: b\n")
	p.does(2, 0, "audit", "mechanisms").exits(t, 2, "mechanisms.yaml")
}
