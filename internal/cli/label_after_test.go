package cli

import (
	"fmt"
	"strings"
	"testing"
)

// These tests are of what other commands make of a sample and its labels.

func TestLabellersLabelsAreFromBeforeAnyAudit(t *testing.T) {
	s := unlabelled(t, 10)
	s.giveBack(s.sheetToLabel().fill(evenRunsPass)).exits(t, 0)
	s.run("audit", "rule", "r1", "pass", "--reason", "it was saved").exits(t, 0)
	s.run("score", "--set", "labels").holds(t, map[string]string{"[failed,successful]": "[4,6]"})
	s.run("score", "--set", "labels", "--before-audit").holds(t, map[string]string{"[failed,successful]": "[5,5]"})
}

// importFailed labels all of the runs as failed, with that origin.
func (s *judging) importFailed(runs int, origin string) {
	s.t.Helper()
	var lines strings.Builder
	for n := range runs {
		fmt.Fprintf(&lines, "r%d,t%d,false,%s\n", n, n/2, origin)
	}
	path := writeFile(s.t, s.dir, "old.csv", "run_id,task_id,gt_success,label_origin\n"+lines.String())
	s.run("import", path).exits(s.t, 0)
}

// firstPass passes the sheet's first rows, and leaves the rest blank.
func firstPass(rows int) func(place, _ int) string {
	return func(place, _ int) string { return map[bool]string{true: "pass"}[place < rows] }
}

func TestLabelsThatAreBeingReplacedCountNowhereInTheSample(t *testing.T) {
	s := unlabelled(t, 40)
	s.importFailed(30, "")
	sheet := s.sheetToLabel("--relabel").fill(firstPass(6))
	s.giveBack(sheet).exits(t, 0)
	s.run("audit", "rule", *sheet.cell(20, "run_id"), "fail", "--reason", "not saved").exits(t, 0)
	s.run("score", "--set", "labels").holds(t, map[string]string{"[failed,successful]": "[0,6]"})
	s.run("estimate", "--sample", "labels").holds(t, map[string]string{"labelled": "6"})
}

func TestEstimateRepeatsWhatSpeaksAgainstASample(t *testing.T) {
	s := unlabelled(t, 40)
	s.giveBack(s.sheetToLabel("--size", "10", "--by", "team").fill(firstPass(1))).exits(t, 0)
	s.run("estimate", "--sample", "labels").warns(t, "stratum_unlabelled", true)
	overrule(t, "-C", s.dir, "estimate").exits(t, 3, "--sample labels")
	s.giveBack(s.sheetToLabel().fill(evenRunsPass)).exits(t, 0)
	s.run("label", "--size", "20").exits(t, 0)
	s.run("estimate", "--sample", "labels").warns(t, "sample_enlarged", true)
}

func TestASampleAndItsSheetOutliveTheRemovalOfABatch(t *testing.T) {
	s := newStudy(t)
	for _, batch := range []string{"old", "new"} {
		var lines strings.Builder
		for n := range 10 {
			fmt.Fprintf(&lines, `{"run_id":"r%d","instruction":"Save %s form %[1]d","final_message":"Done"}`+"\n", n, batch)
		}
		s.run("import", writeFile(t, s.dir, batch+".jsonl", lines.String()), "--batch", batch).exits(t, 0)
	}
	sheet := s.sheetToLabel("--size", "10", "--by", "batch")
	sheet.fill(func(place, _ int) string { return map[string]string{"new": "fail"}[*sheet.cell(place, "batch")] })
	s.run("remove", "--batch", "old", "--yes").exits(t, 0)
	s.giveBack(sheet).holds(t, map[string]string{"[runs,failed,finished]": "[5,5,true]"})
	s.run("label", "--size", "8").holds(t, map[string]string{"[runs,labelled]": "[8,5]"})
}

func TestASheetGoesBackToItsOwnSample(t *testing.T) {
	s := unlabelled(t, 40)
	first := s.sheetToLabel("--size", "10").fill(evenRunsPass)
	second := s.sheetToLabel("--name", "all", "--size", "40").fill(evenRunsPass)
	s.giveBack(first).holds(t, map[string]string{"set": `"labels"`, "finished": "true"})
	s.giveBack(second).holds(t, map[string]string{"set": `"all"`, "sheet.added": "30"})
}

func TestADrawSaysWhichLabelsItLeavesAlone(t *testing.T) {
	s := unlabelled(t, 10)
	s.importFailed(3, "ruling")
	overrule(t, "-C", s.dir, "label", "--format", "csv").exits(t, 0, "leaves out 3 runs with a label", "--relabel")
	overrule(t, "-C", s.dir, "label", "--format", "csv", "--relabel", "--name", "all").
		exits(t, 0, "gave the label of 3 runs in the sample, and no answer changes it")
}

func TestRulingsOnUnlabelledRunsAreNotTakenForASample(t *testing.T) {
	s := unlabelled(t, 40)
	s.run("audit", "rule", "r1", "fail", "--reason", "not saved").exits(t, 0)
	s.run("score").warns(t, "ruled_not_sampled", true)
	overrule(t, "-C", s.dir, "score", "--details").exits(t, 0, "Caution: A tenth or more of the labels come from the review queue")
	// Among 21 labels one is too few to matter, and a ruling on a labelled run is no first label.
	sheet := s.sheetToLabel("--size", "20").fill(evenRunsPass)
	s.giveBack(sheet).exits(t, 0)
	for row := range 5 {
		s.run("audit", "rule", *sheet.cell(row, "run_id"), "fail", "--reason", "not saved").exits(t, 0)
	}
	s.run("score").warns(t, "ruled_not_sampled", false)
}
