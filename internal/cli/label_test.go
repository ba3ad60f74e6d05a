package cli

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// unlabelled is a study of runs r0, r1 and so on, two to a task. The judge lax passes all but
// every fifth, and no run has a label.
func unlabelled(t *testing.T, runs int) *judging {
	t.Helper()
	s := newStudy(t)
	var lines strings.Builder
	verdicts := "run_id,task_id,lax_verdict\n"
	for n := range runs {
		fmt.Fprintf(&lines, `{"run_id":"r%d","task_id":"t%d","instruction":"=Save form %[1]d","team":"%[3]s",`+
			`"steps":[{"action":"save","observation":"two\nlines; \"quoted\""}],"final_message":"Done"}`+"\n",
			n, n/2, map[bool]string{true: "small", false: "large"}[n < runs/5])
		verdicts += fmt.Sprintf("r%d,t%d,%t\n", n, n/2, n%5 != 0)
	}
	s.run("import", writeFile(t, s.dir, "runs.jsonl", lines.String())).exits(t, 0)
	s.run("import", writeFile(t, s.dir, "verdicts.csv", verdicts)).exits(t, 0)
	return s
}

// labelSheet is a sheet's rows, without its header.
type labelSheet struct {
	header []string
	rows   [][]string
}

func (s *judging) sheetToLabel(args ...string) labelSheet {
	s.t.Helper()
	out := overrule(s.t, append([]string{"-C", s.dir, "label", "--format", "csv"}, args...)...).exits(s.t, 0).stdout
	rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	if err != nil {
		s.t.Fatal(err)
	}
	return labelSheet{rows[0], rows[1:]}
}

func (l labelSheet) cell(row int, column string) *string {
	return &l.rows[row][slices.Index(l.header, column)]
}

// fill labels each row by its place and its run's number.
func (l labelSheet) fill(answer func(place, number int) string) labelSheet {
	for place := range l.rows {
		var number int
		_, _ = fmt.Sscanf(*l.cell(place, "run_id"), "r%d", &number)
		*l.cell(place, "label") = answer(place, number)
	}
	return l
}

// giveBack saves the sheet as a European spreadsheet does, and has it read.
func (s *judging) giveBack(l labelSheet, args ...string) printed {
	s.t.Helper()
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma, w.UseCRLF = ';', true
	if err := w.WriteAll(append([][]string{l.header}, l.rows...)); err != nil {
		s.t.Fatal(err)
	}
	path := writeFile(s.t, s.dir, "back.csv", "\uFEFF"+text.String()+";;;;;;;;;;;;\r\n")
	return s.run(append([]string{"label", path, "--by-model"}, args...)...)
}

func evenRunsPass(_, number int) string { return []string{"pass", "fail"}[number%2] }

func TestASheetGoesOutBlindAndComesBackAsLabels(t *testing.T) {
	s := unlabelled(t, 20)
	sheet := s.sheetToLabel("--size", "20", "--success", "the form is saved")
	if all := fmt.Sprint(sheet); len(sheet.rows) != 20 || strings.Contains(all, "lax") || strings.Contains(all, "true") {
		t.Fatalf("the sheet should hold 20 runs and no verdict: %s", all)
	}
	if got := *sheet.cell(0, "instruction"); !strings.HasPrefix(got, "'=Save form") {
		t.Errorf("a spreadsheet would run the instruction %q", got)
	}
	if got := *sheet.cell(0, "what_passing_means"); got != "the form is saved" {
		t.Errorf("the line on success is %q", got)
	}
	sheet.fill(func(_, number int) string { return []string{" PASS", "Fail ", "TRUE", "0"}[number%4] })
	*sheet.cell(7, "label") = "mostly"
	s.giveBack(sheet).exits(t, 2, "column label", `"mostly" is not a label`)
	s.run("label").holds(t, map[string]string{"labelled": "0"})

	// Of the odd runs, lax fails r5 and r15. Of the even ones, it fails r0 and r10.
	s.giveBack(sheet.fill(evenRunsPass)).holds(t, map[string]string{
		"sheet.added": "20", "finished": "true", "failed": "10", "failed_tasks.found": "10", "failed_tasks.needed": "59",
		"score.judges.0.all.[tp,fp,tn,fn]": "[8,8,2,2]", "disagreements.#": "10",
	})
	s.giveBack(sheet).holds(t, map[string]string{"sheet.added": "0", "sheet.repeated": "20"})
	overrule(t, "-C", s.dir, "label", "--by-model", "--details").exits(t, 0, "passed 8 of 10 failed runs", "Model-labelled")
	s.run("score", "--set", "labels").holds(t, map[string]string{"judges.0.all.fpr.value": "0.8", "model_labels": "20"})
	unlabelled(t, 3).giveBack(sheet).exits(t, 2)
}

func TestAModelsSheetGivenAgainIsStillModelLabelled(t *testing.T) {
	s := unlabelled(t, 4)
	s.giveBack(s.sheetToLabel().fill(evenRunsPass)).exits(t, 0)
	s.run("label", filepath.Join(s.dir, "back.csv")).holds(t, map[string]string{"sheet.repeated": "4", "score.model_labels": "4"})
}

func TestASheetFromAMacKeepsLineFeedsInItsCells(t *testing.T) {
	s := unlabelled(t, 2)
	s.sheetToLabel()
	sheet := "run_id,task_id,label,note\rr0,t0,pass,\"two\nlines\"\rr1,t0,fail,\r"
	s.run("label", writeFile(t, s.dir, "mac.csv", sheet), "--by-model").holds(t, map[string]string{"[successful,failed]": "[1,1]"})
}

func TestNoFigureIsShownUntilTheSampleIsFinished(t *testing.T) {
	s := unlabelled(t, 40)
	sheet := s.sheetToLabel("--size", "10").fill(func(place, number int) string {
		if place >= 6 {
			return ""
		}
		return "fail"
	})
	r := s.giveBack(sheet).holds(t, map[string]string{"labelled": "6", "sheet.blank": "4", "score": "null", "finished": "false"})
	if strings.Contains(r.stdout, "lax") {
		t.Errorf("a judge is named while labelling is under way: %s", r.stdout)
	}
	s.run("score", "--set", "labels").warns(t, "labelling_unfinished", true).warns(t, "labels_skipped", false)
	rest := s.sheetToLabel()
	if len(rest.rows) != 4 || *rest.cell(0, "item") != *sheet.cell(6, "item") {
		t.Fatalf("the same command does not go on with the last four: %v", rest.rows)
	}
	s.giveBack(rest.fill(func(place, _ int) string { return []string{"", "", "", "fail"}[place] }))
	s.run("score", "--set", "labels").warns(t, "labels_skipped", true)
}

func TestCannotTellWidensTheRangeAndCountsAtAGate(t *testing.T) {
	s := unlabelled(t, 10)
	// The judge fails r0 and r5, and passes the rest.
	s.giveBack(s.sheetToLabel().fill(func(_, number int) string {
		return []string{"fail", "fail", "?", "can't tell", "pass", "fail", "pass", "pass", "pass", "pass"}[number]
	})).holds(t, map[string]string{"cannot_tell": "2", "failed": "3"})
	s.run("score", "--set", "labels").holds(t, map[string]string{
		"set_aside": "2", "unlabelled": "0", "judges.0.all.[fp,tn]": "[1,2]", "judges.0.all.fpr_range.high": "0.6",
	})
	exported := overrule(t, "-C", s.dir, "export", "verdicts").exits(t, 0).stdout
	overruleWith(t, Plugs{}, exported, "score", "-", "--format", "json").holds(t, map[string]string{
		"set_aside": "2", "judges.0.all.fpr_range.high": "0.6",
	})
}

func TestAFinishedSampleGrowsAndKeepsItsLabels(t *testing.T) {
	s := unlabelled(t, 40)
	first := s.sheetToLabel("--size", "10")
	s.giveBack(first.fill(evenRunsPass)).holds(t, map[string]string{"finished": "true", "failed_tasks.found": fmt.Sprint(strings.Count(fmt.Sprint(first.rows), " fail "))})
	s.run("label", "--size", "5").exits(t, 2, "can only grow")
	s.run("label", "--by", "team").exits(t, 2, "not drawn with this --by")
	s.run("label", "--size", "25").holds(t, map[string]string{"runs": "25", "labelled": "10", "score": "null"})
	s.giveBack(s.sheetToLabel().fill(evenRunsPass)).holds(t, map[string]string{"sheet.added": "15", "score.runs": "25"}).
		warns(t, "sample_enlarged", true)
}

func TestABalancedSampleIsWeightedByWhatIsLabelled(t *testing.T) {
	s := unlabelled(t, 100)
	// The judge passes 16 of the small team's 20 runs and 64 of the large team's 80.
	sheet := s.sheetToLabel("--size", "40", "--by", "team")
	var passed, labelled [2]float64
	sheet.fill(func(place, number int) string {
		if place >= 25 {
			return ""
		}
		team := min(number/20, 1)
		labelled[team]++
		passed[team] += float64(min(number%5, 1))
		return "fail"
	})
	s.giveBack(sheet).exits(t, 0)
	want := 0.2*passed[0]/labelled[0] + 0.8*passed[1]/labelled[1]
	if got := s.run("score", "--set", "labels").get(t, "judges.0.all.fpr.value").Float(); got < want-1e-9 || got > want+1e-9 {
		t.Errorf("the FPR is %v, want %v", got, want)
	}
	s.run("score").warns(t, "set_not_applied", true)
}

func TestTwoLabellersAreComparedAndTheirDifferencesQueued(t *testing.T) {
	s := unlabelled(t, 20)
	s.giveBack(s.sheetToLabel("--as", "one", "--overlap", "50%").fill(func(place, _ int) string {
		return map[bool]string{true: "pass", false: "fail"}[place < 12]
	})).holds(t, map[string]string{"finished": "true", "agreement": "[]"})
	// Every second run is shared: one passed six of those and failed four.
	second := s.sheetToLabel("--as", "two").fill(func(place, _ int) string {
		return []string{"pass", "pass", "pass", "pass", "pass", "fail", "pass", "fail", "fail", "fail"}[place]
	})
	s.giveBack(second, "--as", "three").exits(t, 2, "column labeller")
	// They agree on 0.8, and would by chance on 0.6² + 0.4² = 0.52: kappa is 0.28 / 0.48.
	r := s.giveBack(second).holds(t, map[string]string{"agreement.0.[runs,agreed]": "[10,8]", "labellers_differ": "2"})
	if kappa := r.get(t, "agreement.0.kappa").Float(); kappa < 0.5833 || kappa > 0.5834 {
		t.Errorf("kappa is %v, want 7/12", kappa)
	}
	s.run("score", "--set", "labels").holds(t, map[string]string{"set_aside": "2"}).warns(t, "labellers_differ", true)
	disputed := s.run("audit", "queue").holds(t, map[string]string{`queue.#(why=="labellers_differ")#|#`: "2"}).get(t, "queue.0.run_id").Str
	overrule(t, "-C", s.dir, "audit", "queue", "--format", "csv").exits(t, 0, "one: pass | two: fail", "one: fail | two: pass")
	s.run("audit", "rule", disputed, "fail", "--reason", "not saved").exits(t, 0)
	s.run("label").holds(t, map[string]string{"labellers_differ": "1", "agreement.0.agreed": "8"})
}

func TestAnImportNeverReplacesALabellersLabel(t *testing.T) {
	s := unlabelled(t, 4)
	s.giveBack(s.sheetToLabel().fill(func(int, int) string { return "fail" })).exits(t, 0)
	s.run("import", writeFile(t, s.dir, "later.csv", "run_id,task_id,gt_success,label_origin\nr0,t0,true,\nr1,t0,true,ruling\nr2,t1,true,labeller\n")).exits(t, 0)
	s.run("score").holds(t, map[string]string{"failed": "4", "successful": "0"})
}

func TestLabelRefusesWhatItCannotDo(t *testing.T) {
	s := unlabelled(t, 4)
	s.run("sample", "--name", "pilot", "--size", "2").exits(t, 0)
	for args, cause := range map[string]string{
		"--size 0": "give 1 or more", "--name pilot": "not drawn for labelling", "--overlap 20": "from 0 to 1",
		"sheet.csv --size 3": "--size does not apply", "--by colour": "colour", "--where team=none": "no run is left",
	} {
		s.run(append([]string{"label"}, strings.Fields(args)...)...).exits(t, 2, cause)
	}
	s.run("label", writeFile(t, s.dir, "sheet.csv", "run_id,task_id,label\nr1,t0,pass\n")).exits(t, 2, "there is no sample")
	tables := newStudy(t)
	tables.run("import", writeFile(t, tables.dir, "v.csv", "run_id,a_verdict\nr1,pass\n")).exits(t, 0)
	tables.run("label").exits(t, 2, "there is no run to label")
}
