package web_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheViewerLeavesOutTheTasksThatAPromptWasTunedOn(t *testing.T) {
	// The judge passes all 20 failed runs that it was tuned on, and 3 of the 20 others.
	f := &fixture{T: t, dir: t.TempDir()}
	lines := "run_id,task_id,gt_success,judge,verdict,used_in_calibration,used_in_tuning\n"
	for n := range 80 {
		succeeded, tuned := n%2 == 0, n < 40
		lines += fmt.Sprintf("r%d,t%d,%t,j,%t,%t,%[5]t\n", n, n/2, succeeded, succeeded || n < 46, tuned)
	}
	f.overrule("init")
	f.importText("verdicts.csv", lines)
	v := f.view()
	links := all(`href="(/runs\?[^"]*judge=j[^"]*)"[^>]*>(\d+)<`, v.get("/"))
	counts := map[string]bool{}
	for _, link := range links {
		counts[link[1]] = true
		if listed := len(v.listed(link[0])); fmt.Sprint(listed) != link[1] {
			t.Errorf("%s lists %d runs, and its count is %s", link[0], listed, link[1])
		}
	}
	if !counts["3"] || !counts["17"] || counts["23"] || counts["80"] {
		t.Errorf("the overview has the counts %v, want 3 false passes and 17 true fails", links)
	}
	for run, tuned := range map[string]bool{"/runs/2": true, "/runs/42": false} {
		if says := strings.Contains(v.get(run), "not counted for this judge"); says != tuned {
			t.Errorf("%s says that it is not counted: %t", run, says)
		}
	}
}
