package cli

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/need"
)

// queued is a study in which 007 is a disagreement between families, q a false
// success on a question, and s0 to s9 plain judge errors.
func queued(t *testing.T) *judging {
	t.Helper()
	s := newStudy(t)
	table := "run_id,task_id,gt_success,kind,claimed,a_verdict,b_verdict,achieved\nfine,t,true,,true,pass,pass,\n"
	for n := range 10 {
		table += fmt.Sprintf("s%[1]d,t%[1]d,false,,true,pass,pass,\n", n)
	}
	s.run("import", writeFile(t, s.dir, "v.csv", table+"=q,tq,false,question,true,fail,fail,false\n007,tz,true,,true,pass,fail,\n")).exits(t, 0)
	return s
}

func TestTheQueueIsOrderedAndItsSampleSeeded(t *testing.T) {
	s := queued(t)
	draw := func(seed string) string {
		return s.run("audit", "queue", "--sample", "3", "--seed", seed).holds(t, map[string]string{
			"queue.#": "5", "disagreements": "10", "queue.0.run_id": `"007"`, "queue.1.why": `"false_success_on_question"`, "queue.2.why": `"sampled_disagreement"`,
		}).get(t, "queue.#.run_id").Raw
	}
	if first := draw("1"); first != draw("1") || first == draw("2") {
		t.Errorf("the sample %s does not follow the seed", first)
	}
}

func TestTheSheetComesBackAsASpreadsheetSavesIt(t *testing.T) {
	s := queued(t)
	rows, err := csv.NewReader(strings.NewReader(overrule(t, "-C", s.dir, "audit", "queue", "--format", "csv").exits(t, 0).stdout)).ReadAll()
	if err != nil || rows[2][1] != "'=q" {
		t.Fatal(rows, err)
	}
	save := func() string {
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = ';', true
		if err := w.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		return writeFile(t, s.dir, "back.csv", "\uFEFF"+text.String()+";;;;;;;;;;;;;;\r\n")
	}
	const shown, ruling, reason = 6, 7, 8
	rows[0][ruling], rows[1][1] = "Ruling ", "7"
	rows[1][ruling], rows[1][reason] = " Relabel", "two\nlines; and more"
	rows[2][ruling], rows[2][reason] = "yes", "a paraphrase"
	s.run("audit", "queue", save()).exits(t, 2, "line 4, column ruling", "not a ruling")
	rows[2][ruling], rows[2][reason] = "PASS", ""
	s.run("audit", "queue", save()).exits(t, 2, "line 4", "needs a reason")
	rows[2][reason], rows[1][shown] = "a paraphrase", "fail"
	s.run("audit", "queue", save()).exits(t, 2, "line 2", "could mean either")
	rows[1][shown] = "Pass"
	s.run("audit", "queue", save()).holds(t, map[string]string{"rulings.#.run_id": `["007","=q"]`, "rulings.#.gt_success": "[false,true]", "blank": "10"})
	s.run("audit", "rule", "007", "keep", "--reason", "on second thought").exits(t, 0)
	s.run("audit", "queue", save()).holds(t, map[string]string{"rulings": "[]", "repeated": "2"})
	s.run("audit", "queue").holds(t, map[string]string{"queue.#": "10"})
	newStudy(t).run("audit", "queue", save()).exits(t, 2, "not an item of this study")
}

func TestImportedOutcomesAreNeverRulingsMadeHere(t *testing.T) {
	s := queued(t)
	s.run("audit", "rule", "s0", "keep", "--reason", "checked").exits(t, 0)
	const header = "run_id,outcome,decided_by\n"
	s.run("audit", "import", writeFile(t, s.dir, "bad.csv", header+"s3,removed,x\ns1,perhaps,x\n")).exits(t, 2, "line 3, column outcome")
	s.run("audit", "import", writeFile(t, s.dir, "bad.csv", header+"s3,removed,x\nnew,kept,x\n")).exits(t, 2, "line 3", "no label")
	outcomes := writeFile(t, s.dir, "outcomes.csv", header+"s0,removed,their lead\ns1,Contested,their panel\ns2,relabelled,their lead\n")
	for range 2 {
		s.run("audit", "import", outcomes).holds(t, map[string]string{
			"set": `"audited"`, "candidates.#.status": `["kept","disputed","relabelled"]`,
			"candidates.#.origin": `["ruling","external","external"]`, "candidates.1.decided_by": `"their panel"`,
		})
	}
	s.run("score").holds(t, map[string]string{"set_aside": "1", "successful": "3"})
}

func TestArbiterBenchOutcomes(t *testing.T) {
	dir := filepath.Join(need.Corpus(t), "verdicts", "arbiterbench")
	for _, paths := range [][]string{{dir}, {filepath.Join(dir, "not_in_hardset.jsonl"), filepath.Join(dir, "items.jsonl")}} {
		s := newStudy(t)
		s.run(append([]string{"audit", "import"}, paths...)...).holds(t, map[string]string{"funnel.by_origin": `{"external":{"disputed":81,"kept":36,"removed":80}}`})
		s.run("import", filepath.Join(dir, "trials.jsonl"), "--col", "run=case_id", "--col", "trial=attempt").exits(t, 0)
		// The figure that the benchmark's authors publish.
		if got := s.run("score", "--set", "audited").get(t, `judges.#(name=="gpt-6-astra").balanced.value`).Num; got < 0.8256165 || got > 0.8256175 {
			t.Errorf("balanced is %v, want 0.825617", got)
		}
	}
}
