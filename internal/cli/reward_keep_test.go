package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// lines finds a path in each line of JSON that a command printed.
func (r printed) lines(path string) string { return gjson.Get(r.stdout, "..#."+path).Raw }

// sortedLines is lines for runs that were stored in the order in which their answers came.
func (r printed) sortedLines(path string) string {
	r.stdout = strings.Join(slices.Sorted(strings.Lines(r.stdout)), "")
	return r.lines(path)
}

func (s *rewardStudy) keptRuns(t *testing.T) printed {
	t.Helper()
	return s.run("", "export", "runs", "--where", "source=kept").exits(t, 0)
}

func TestRewardKeepsRunsWithTheirVerdictsAndColumns(t *testing.T) {
	s := newRewardStudy(t, measuredRuns)
	sent := `{"run_id":"a","instruction":"for-cheap","step":7,"source":"gsm8k","files":"left","steps":[{"action":"look","screenshot":"shot.png"}]}
{"run_id":"b","instruction":"mute-cheap","step":10,"batch":"mine"}
{"run_id":"c","instruction":"checked","gt_success":true}
`
	s.run(sent, "reward", "cheap", "--root", s.dir).exits(t, 0)
	s.run(sent, "reward", "cheap", "--root", s.dir, "--keep", "0").exits(t, 0)
	s.run("", "score").has(t, "runs", "5")

	r := s.run(sent, "reward", "cheap", "--root", s.dir, "--keep", "1").exits(t, 0, "Kept 3 of 3 runs")
	if got := r.lines("[kept_as,reward]"); got != `[["a",1],["b",null],["c",1]]` {
		t.Errorf("answered %s", got)
	}
	// The study has its own copies.
	if err := os.Remove(filepath.Join(s.dir, "shot.png")); err != nil {
		t.Fatal(err)
	}
	const want = `[["a","kept","7","gsm8k",1,1],["b","mine","10"],["c","kept",true]]`
	if got := s.keptRuns(t).sortedLines("[run_id,batch,step,sent_source,gt_success,files.#,steps.#]"); got != want {
		t.Errorf("kept %s", got)
	}
	verdicts := s.run("", "export", "verdicts", "--where", "source=kept", "--judges", "cheap")
	if got := verdicts.sortedLines("[run_id,verdict,cause]"); got != `[["a","pass",null],["b",null,"unparsed"],["c",null,null]]` {
		t.Errorf("the verdicts are %s", got)
	}
	if r, requests := s.asked("", "judge", "cheap"); len(requests) != 1 || !strings.Contains(requests[0].Text(), "checked") {
		t.Errorf("judge made %d calls, where only the labelled run lacked one: %s", len(requests), r.stderr)
	}
	s.run("", "doctor").has(t, `checks.#(name=="store").ok`, "true")
	s.run("", "remove", "--batch", "kept", "--yes").exits(t, 0)
	s.run("", "score").has(t, "runs", "6")
	s.run(sent, "reward", "cheap", "--batch", "x").exits(t, 2, "add --keep")
	s.run(sent, "reward", "cheap", "--keep", "5").exits(t, 2, "give a share from 0 to 1")
}

func TestKeptRunsAreToldApartFromRetries(t *testing.T) {
	s := newRewardStudy(t, measuredRuns)
	const unnamed = `{"messages":[{"role":"user","content":"x"},{"role":"assistant","content":"y"}]}` + "\n"
	// The study has imported a run 1 too.
	sent := `{"run_id":"1","instruction":"x","step":1}
{"run_id":"1","instruction":"x","step":2}
{"run_id":"1","instruction":"y","step":1}
{"run_id":"1","instruction":"x","step":1}
{"run_id":"1","instruction":"x","step":2}
` + unnamed + unnamed + `{"instruction":"x","run_id":"` + strings.Repeat("é", 5000) + `"}`
	r := s.run(sent, "reward", "cheap", "--keep", "1", "--batch", "tonight").exits(t, 0, "came again")
	var ids []string
	for _, id := range gjson.Get(r.stdout, "..#.kept_as").Array() {
		ids = append(ids, id.Str)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(ids)))
	if len(ids) != 8 || len(distinct) != 6 || ids[0] != ids[3] || ids[1] != ids[4] || len(ids[7]) > 300 {
		t.Fatalf("kept as %q", ids)
	}
	s.run("", "score", "--where", "batch=tonight").has(t, "runs", "6")
}

func TestALabelForAKeptRunLeavesTheMeasuredRunOfThatIDAlone(t *testing.T) {
	s := newRewardStudy(t, measuredRuns)
	keep := func() string {
		return s.run(runLine("1", "x", "null"), "reward", "cheap", "--keep", "1").exits(t, 0).get(t, "kept_as").Str
	}
	id := keep()
	if again := keep(); again != id {
		t.Errorf("the run was kept as %s, and its retry as %s", id, again)
	}
	s.run("", "import", writeFile(t, s.dir, "labels.csv", "run_id,gt_success\n"+id+",false\n")).exits(t, 0)
	measured := s.run("", "export", "runs", "--where", "source=natural").exits(t, 0)
	if got := measured.lines("gt_success") + s.keptRuns(t).lines("gt_success"); got != "[true,false,false,false,false][false]" {
		t.Errorf("the measured and the kept runs have the labels %s", got)
	}
}

func TestARetryCompletesAKeptTrialAndReplacesNoAnswer(t *testing.T) {
	var refusing atomic.Bool
	model := modeltest.Start(t, func(modeltest.Request) modeltest.Response {
		if refusing.Load() {
			return modeltest.Response{Status: 401, Text: "bad key"}
		}
		return modeltest.Response{Text: "VERDICT: SUCCESS"}
	})
	_, run := inStudy(t, Plugs{Providers: modeltest.Providers()},
		fmt.Sprintf("judges:\n  j: {model: openai/m, base_url: %q}\n", model.BaseURL()))
	for i, want := range []string{`[[1,null]]`, `[[1,"pass"]]`, `[[1,"pass"],[2,null]]`} {
		refusing.Store(i != 1)
		run(runLine("r", "x", "null"), "reward", "j", "--keep", "1").has(t, "kept_as", `"r"`)
		if got := run("", "export", "verdicts").lines("[trial,verdict]"); got != want {
			t.Errorf("after sending %d, the verdicts are %s, want %s", i+1, got, want)
		}
	}
}

func TestKeptColumnsAreLimited(t *testing.T) {
	_, run := inStudy(t, Plugs{}, "")
	sent := `{"run_id":"r","instruction":"x","token_ids":[` + strings.Repeat("1234,", 1000) + `1]`
	for i := range 200 {
		sent += fmt.Sprintf(`,"metric%03d":1`, i)
	}
	run(sent+`,"step":3}`, "reward", "self-report", "--keep", "1").exits(t, 0, "is left out of a kept run")
	run("", "export", "runs").has(t, "[step,metric098,metric099,token_ids]", `["3","1"]`)
}

func TestTheKeptShareIsRandom(t *testing.T) {
	_, run := inStudy(t, Plugs{}, "")
	var sent strings.Builder
	for i := range 1200 {
		fmt.Fprintf(&sent, `{"run_id":"%d","instruction":"x","step":%d,"claimed":%t}`+"\n", i%4, i/4, i%2 == 0)
	}
	keep := func() printed { return run(sent.String(), "reward", "self-report", "--keep", "25%").exits(t, 0) }
	first := keep()
	// Of 600 runs, 150 are expected, and 3.3 standard deviations are 35.
	for _, reward := range []string{"0", "1"} {
		kept := len(gjson.Get(first.stdout, "..#(reward=="+reward+")#.kept_as").Array())
		if kept < 115 || kept > 185 {
			t.Errorf("kept %d of the 600 runs with the reward %s", kept, reward)
		}
	}
	if again := keep(); again.lines("kept_as") != first.lines("kept_as") {
		t.Error("a run that is sent again had a second chance")
	}
}

func TestAPanelVotesInFullOnAKeptRun(t *testing.T) {
	s := newRewardStudy(t, measuredRuns)
	s.run("", "panel", "--judges", "dear,cheap", "--rule", "all", "--save", "both").exits(t, 0)
	s.run(runLine("n", "for-dear", "null"), "reward", "both", "--keep", "1").has(t, "[reward,calls.#.verdict]", `[0,["fail","pass"]]`)
	s.run("", "import", writeFile(t, s.dir, "labels.csv", "run_id,gt_success\nn,false\n")).exits(t, 0)
	s.run("", "score", "--judges", "both", "--where", "source=kept").has(t, "judges.0.all.[tn,missing]", "[1,0]")
}

func TestKeptRunsChangeNeitherTheCardNorTheThreshold(t *testing.T) {
	var measured, sent, labels strings.Builder
	labels.WriteString("run_id,gt_success\n")
	for i := range 60 {
		measured.WriteString(runLine(fmt.Sprint("f", i), fmt.Sprint("0.", 1+i%5), "false") + runLine(fmt.Sprint("s", i), "0.8", "true"))
		sent.WriteString(runLine(fmt.Sprint("k", i), "0.9", "null"))
		fmt.Fprintf(&labels, "k%d,false\n", i)
	}
	dir, run := scorerStudy(t, "range: [0, 1]", measured.String())
	calibrate := func() string {
		return run("", "calibrate", "--max-fpr", "0.2").exits(t, 0).get(t, "[threshold,calibration,test]").Raw
	}
	card := func(flags ...string) printed {
		return run(runLine("n", "1", "null"), append([]string{"reward", "rm"}, flags...)...).exits(t, 0)
	}
	calibrated, before := calibrate(), card()
	run(sent.String(), "reward", "rm", "--keep", "1").exits(t, 0)
	if after := card(); after.stdout != before.stdout {
		t.Errorf("the answer was %sand is %s", before.stdout, after.stdout)
	}
	run("", "import", writeFile(t, dir, "labels.csv", labels.String())).exits(t, 0)
	card().exits(t, 0, "leave out 60 labelled runs").has(t, "[fpr,tpr]", before.get(t, "[fpr,tpr]").Raw)
	if again := calibrate(); again != calibrated {
		t.Errorf("calibrate gave %s, and now %s", calibrated, again)
	}
	card("--where", "source=kept").exits(t, 0, "kept_counted").has(t, "fpr.value", "1")
	run("", "score").exits(t, 0, "kept_pooled").has(t, "judges.0.by.source.kept.fpr.value", "1")
}

func TestLabelWarnsOfRunsThatACalibratedJudgeLeavesOut(t *testing.T) {
	var measured, sent strings.Builder
	for i := range 60 {
		measured.WriteString(runLine(fmt.Sprint("f", i), "0.1", "false") + runLine(fmt.Sprint("s", i), "0.8", "true"))
		split := map[bool]string{true: "calibration", false: "test"}[i < 7]
		fmt.Fprintf(&sent, `{"run_id":"k%d","instruction":"0.9","final_message":"done","split":%q}`+"\n", i, split)
	}
	_, run := scorerStudy(t, "range: [0, 1]", measured.String())
	run(sent.String(), "reward", "rm", "--keep", "1").exits(t, 0)
	warning := func(flags ...string) string {
		return run("", append([]string{"label", "--where", "source=kept"}, flags...)...).exits(t, 0).
			get(t, `[warnings.#(code=="labels_unused").message]`).Get("0").Str
	}
	if got := warning(); got != "" {
		t.Errorf("before any calibration: %s", got)
	}
	run("", "calibrate", "--max-fpr", "0.2").exits(t, 0)
	if got := warning(); !strings.Contains(got, "7 runs of this sample will not count for rm") {
		t.Errorf("the warning is %q", got)
	}
	for _, half := range []string{"test", "calibration"} {
		if got := warning("--split", half, "--name", half); got != "" {
			t.Errorf("with --split %s: %s", half, got)
		}
	}
}

func TestAResultSaysThatItPoolsKeptRuns(t *testing.T) {
	// The judge passes 1 of 4 failed runs outside training, and 3 of 4 in it.
	const runs = "source,gt_success,j_verdict\n" +
		"natural,0,pass\nnatural,0,fail\nnatural,0,fail\nnatural,0,fail\nnatural,1,pass\n" +
		"kept,0,pass\nkept,0,pass\nkept,0,pass\nkept,0,fail\nkept,,pass\n"
	const pooled = "mix 4 labelled runs that a reward kept in training with 5 others, so"
	for command, want := range map[string][]string{
		"score":                           {"Outside training, j passed 25%", "In training, j passed 75%", "FPR in training"},
		"score --details":                 {pooled, "judge (all runs)"},
		"score --by gt_success --details": {pooled, "In training, j passed 75%"},
		"report --format text": {
			"Outside training, j passed 25% of failed runs", "In training, j passed 75% of failed runs",
		},
	} {
		r := onPiped(t, runs, command).exits(t, 0)
		for _, text := range want {
			if !strings.Contains(r.stdout, text) {
				t.Errorf("%s does not say %q:\n%s", command, text, r.stdout)
			}
		}
	}
	onPiped(t, runs, "estimate --method ppi --format json").
		has(t, `warnings.#(code=="kept_pooled")#|#`, "1")
	onPiped(t, strings.ReplaceAll(runs, "natural", "pilot"), "report --format text").
		exits(t, 0, "Outside training, j passed 25% of failed runs")
	onPiped(t, strings.ReplaceAll(runs, "natural,0", "natural,1"), "report --format text").
		exits(t, 0, "j passed 75% of failed runs", "in and outside training together")
	if r := onPiped(t, runs, "score --where source=kept --details").exits(t, 0); strings.Contains(r.stdout, "mix") {
		t.Errorf("one source is called pooled:\n%s", r.stdout)
	}
}

func TestEstimateDoubtsThatOtherLabelsHoldForKeptRunsOfTheSameBatch(t *testing.T) {
	runs := "source,batch,gt_success,j_verdict\n" +
		strings.Repeat("natural,b,0,fail\nnatural,b,1,pass\nkept,b,,pass\nkept,b,,fail\n", 20)
	onPiped(t, runs, "estimate").exits(t, 0, `assuming that it errs on the source "kept" as`)
}

func TestKeptRunsLeaveTheCardItsImportedWeights(t *testing.T) {
	s := newRewardStudy(t, measuredRuns)
	// cheap passes the failed runs 2 and 3, which weigh 1 each, of 10 in all.
	s.run("", "import", writeFile(t, s.dir, "weights.csv", "run_id,gt_success,inclusion_probability\n"+
		"1,true,1\n2,false,1\n3,false,1\n4,false,0.25\n5,false,0.25\n")).exits(t, 0)
	for range 2 {
		s.run(runLine("n", "x", "null"), "reward", "cheap", "--keep", "1").exits(t, 0).has(t, "[fpr.value,warnings]", "[0.2,[]]")
	}
}

func TestARunThatCannotBeKeptStillGetsItsReward(t *testing.T) {
	dir, run := inStudy(t, Plugs{}, "", writeFile(t, t.TempDir(), "runs.jsonl", measuredRuns))
	const sent = `{"run_id":"r","instruction":"x","claimed":true}`
	// A folder in the place of the file that takes the run's content.
	pack := filepath.Join(dir, ".overrule", "blobs", "texts.pack")
	if err := os.MkdirAll(pack, 0o755); err != nil {
		t.Fatal(err)
	}
	run(sent, "reward", "self-report", "--keep", "1").exits(t, 1, "could not be kept").
		has(t, `[reward,warnings.#(code=="not_kept").code,kept_as]`, `[1,"not_kept"]`)
	if err := os.Remove(pack); err != nil {
		t.Fatal(err)
	}
	run(sent, "reward", "self-report", "--keep", "1").exits(t, 0).has(t, "kept_as", `"r"`)
	run("", "score", "--where", "source=kept").has(t, "runs", "1")
}
