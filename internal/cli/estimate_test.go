package cli

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestEstimateAFile(t *testing.T) {
	labelled := "gt_success,j_verdict,coin_verdict\n" + strings.Repeat("true,pass,pass\n", 45) + strings.Repeat("true,fail,pass\n", 5) +
		strings.Repeat("false,pass,pass\n", 15) + strings.Repeat("false,fail,pass\n", 35)
	path := writeFile(t, t.TempDir(), "v.csv", labelled+strings.Repeat(",pass,pass\n", 540)+strings.Repeat(",fail,pass\n", 460))
	// (0.54 - 0.3) / (0.9 - 0.3), and 0.5 + 0.568·(0.54 - 0.6).
	for method, want := range map[string]float64{"rogan-gladen": 0.4, "PPI++": 0.466} {
		r := overrule(t, "estimate", path, "--judge", "j", "--method", method, "--format", "json").exits(t, 0)
		if got := r.get(t, "judges.0.pass_rate.value").Num; math.Abs(got-want) > 0.001 {
			t.Errorf("%s gives %v, want %v", method, got, want)
		}
	}
	overrule(t, "estimate", path).exits(t, 0, "Corrected for the errors of j, the true pass rate of the unlabelled runs is 40%", "coin gives no estimate")
	overrule(t, "estimate", path, "--judge", "coin").exits(t, 3, "better than chance")
	overrule(t, "estimate", path, "--method", "guess").exits(t, 2, "--method")
	overrule(t, "estimate", writeFile(t, t.TempDir(), "v.csv", labelled)).exits(t, 2, "no unlabelled run")
}

func TestEstimateWeighsTheLabelsOfASample(t *testing.T) {
	var rows strings.Builder
	rows.WriteString("run_id,gt_success,j_verdict\n")
	// Nine runs in ten succeed, and the judge passes those and half of the others.
	for i := range 2000 {
		fmt.Fprintf(&rows, "%d,%s,%v\n", i, map[bool]string{true: fmt.Sprint(i%10 != 0)}[i < 1000], i%20 != 0)
	}
	_, run := inStudy(t, Plugs{}, "", writeFile(t, t.TempDir(), "v.csv", rows.String()))
	run("", "sample", "--name", "even", "--size", "200", "--by", "gt_success", "--where", "gt_success=true", "--where", "gt_success=false").exits(t, 0)
	run("", "estimate", "--set", "even").exits(t, 2, "--sample even")
	r := run("", "estimate", "--sample", "even", "--method", "ppi").exits(t, 0).has(t, "[labelled,unlabelled,judges.0.labelled.failed.runs]", "[200,1000,100]")
	if got := r.get(t, "judges.0.pass_rate.value").Num; math.Abs(got-0.9) > 1e-9 {
		t.Errorf("the pass rate is %v, want 0.9", got)
	}
}

// agentRows has an agent's labelled runs by TP, FN, FP and TN, and 1,000 others of which the
// judge passed so many.
func agentRows(agent string, tp, fn, fp, tn, passed int) string {
	rows := func(count int, cells string) string { return strings.Repeat(agent+","+cells+"\n", count) }
	return rows(tp, "true,pass") + rows(fn, "true,fail") + rows(fp, "false,pass") + rows(tn, "false,fail") +
		rows(passed, ",pass") + rows(1000-passed, ",fail")
}

func TestEstimateByAgent(t *testing.T) {
	// A: (0.58 - 0.1) / (0.9 - 0.1) is 0.6. B: (0.66 - 0.5) / (0.9 - 0.5) is 0.4.
	two := "agent,gt_success,j_verdict\n" + agentRows("A", 360, 40, 40, 360, 580) + agentRows("B", 360, 40, 200, 200, 660)
	path := writeFile(t, t.TempDir(), "v.csv", two)
	r := overrule(t, "estimate", path, "--by", "agent", "--format", "json").exits(t, 0, "ranking_reversed")
	for key, want := range map[string]float64{
		"by.agent.A.pass_rate.value": 0.6, "by.agent.B.pass_rate.value": 0.4,
		"differences.0.difference.value": 0.2, "differences.0.judged_difference.value": -0.08,
	} {
		if got := r.get(t, "judges.0."+key).Num; math.Abs(got-want) > 1e-9 {
			t.Errorf("%s is %v, want %v", key, got, want)
		}
	}
	r.has(t, "judges.0.differences.0.[column,a,b,reversed]", `["agent","A","B",true]`)
	overrule(t, "estimate", path, "--by", "agent").exits(t, 0,
		"The true pass rate of A is 20 points above that of B", "so A is ahead", "j alone would rank them the other way")
	overrule(t, "estimate", path, "--by", "agent", "--format", "csv").exits(t, 0, ",agent,B,,,", ",agent,A,B,true,")
	overrule(t, "estimate", path, "--by", "team").exits(t, 2, "team")

	// C has no labels, and on D the judge passes whatever it sees. Neither may borrow the others'.
	path = writeFile(t, t.TempDir(), "v.csv", two+agentRows("C", 0, 0, 0, 0, 700)+agentRows("D", 50, 0, 50, 0, 1000))
	overrule(t, "estimate", path, "--by", "agent", "--format", "json").exits(t, 0).
		has(t, "judges.0.[by.agent.C.pass_rate,by.agent.D.pass_rate,differences.#,differences.1.difference]", "[null,null,6,null]")
	overrule(t, "estimate", path, "--by", "agent").exits(t, 0, "no estimate for C: the group has no label", "no estimate for D: the labelled runs do not show")
	overrule(t, "estimate", path, "--by", "agent", "--where", "agent=C", "--where", "agent=D").exits(t, 3, "no group")
}

func TestEstimateByAgentWeighsTheLabelsOfASample(t *testing.T) {
	var rows strings.Builder
	rows.WriteString("run_id,agent,gt_success,j_verdict\n")
	// A fails one run in ten and B one in two. The judge passes all but A's failed runs.
	for i := range 2000 {
		labelOf := func(every int) string { return map[bool]string{true: fmt.Sprint(i%every != 0)}[i < 1000] }
		fmt.Fprintf(&rows, "%d,A,%s,%v\n%[1]d,B,%[4]s,true\n", i, labelOf(10), i%10 != 0, labelOf(2))
	}
	_, run := inStudy(t, Plugs{}, "", writeFile(t, t.TempDir(), "v.csv", rows.String()))
	run("", "sample", "--name", "even", "--size", "200", "--by", "agent,gt_success").exits(t, 0)
	r := run("", "estimate", "--sample", "even", "--method", "ppi", "--by", "agent").exits(t, 0).
		has(t, "judges.0.[by.agent.A.labelled.runs,by.agent.B.labelled.failed.runs,differences.0.reversed]", "[100,50,true]")
	if got := r.get(t, "judges.0.differences.0.difference.value").Num; math.Abs(got-0.4) > 1e-9 {
		t.Errorf("the difference is %v, want 0.9 - 0.5", got)
	}
}

func TestEstimateByAgentWhereOneIsWhollyLabelled(t *testing.T) {
	// B succeeded in 3 of 20 runs, and the judge passed them all.
	path := writeFile(t, t.TempDir(), "v.csv", "agent,gt_success,j_verdict\n"+agentRows("A", 45, 5, 15, 35, 600)+
		strings.Repeat("B,true,pass\n", 3)+strings.Repeat("B,false,pass\n", 17))
	r := overrule(t, "estimate", path, "--by", "agent", "--method", "ppi", "--format", "json").exits(t, 0)
	expectFigures(t, r.get(t, "judges.0"), 1e-6, map[string]float64{
		"by.agent.B.pass_rate.value": 0.15, "by.agent.B.pass_rate.low": 0.032071, "by.agent.B.pass_rate.high": 0.378927,
		"differences.0.difference.value": 0.35, "differences.0.judged_difference.value": -0.4,
	})
	overrule(t, "estimate", path, "--by", "agent", "--method", "ppi").exits(t, 0, "B has no unlabelled run", "the other way")
	// Rogan-Gladen allows labels that were balanced, whose mean is no pass rate.
	overrule(t, "estimate", path, "--by", "agent").exits(t, 0, "no estimate for B", "use --method ppi")
	if got := sheetCell(t, overrule(t, "estimate", path, "--by", "agent", "--format", "csv"), 4, "reversed"); got != "" {
		t.Errorf("a pair with no difference has reversed = %s", got)
	}
}
