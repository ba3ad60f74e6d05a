package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

func TestImproveFindsARealGainAndAppliesItForFree(t *testing.T) {
	s := startForms(t, writes("Be HARSH.", "Mind SOME of the forms.", goodPrompt))
	yaml := fmt.Sprintf("# ours\njudges:\n  j: # the one\n    model: openai/m   # cheap\n    base_url: %s\n    prompt: plain # for now\n    %s\n", s.server.BaseURL(), centACall)
	writeFile(t, s.dir, "overrule.yaml", yaml)
	most := s.improve(0, "--dry-run").holds(t, map[string]string{"detectable.[failed_test_tasks,assumed]": "[32,true]"}).get(t, "calls").Int()
	if s.calls != 0 {
		t.Fatalf("a dry run made %d calls", s.calls)
	}
	want := map[string]string{
		"[outcome,test.fpr.value,test.tpr.value,test.runs,earlier_test_uses]": `["better",-0.5,0,64,0]`,
		"rounds.#.chosen": "[false,false,true]",
	}
	r := s.improve(0).holds(t, want)
	if got := r.get(t, "calls").Int(); got != int64(s.calls) || got > most {
		t.Errorf("it made %d calls and says %d, after a forecast of at most %d", s.calls, got, most)
	}
	if s.file(r.promptFile(t)) != goodPrompt+"\n" || s.file("overrule.yaml") != yaml || !strings.Contains(r.get(t, "diff").Str, "+A form that") {
		t.Errorf("the prompt, the config or the difference is wrong:\n%s", r.stdout)
	}
	// The candidates are in no table.
	s.run("score").exits(t, 0).holds(t, map[string]string{"judges.#.[name,all.fp,all.runs]": `[["j",32,128]]`})
	s.run("compare").exits(t, 0).holds(t, map[string]string{"pairs": "[]"})
	if exported := s.run("export", "verdicts", "--format", "csv").exits(t, 0).stdout; strings.Count(exported, "\n") != 129 {
		t.Errorf("the export has other rows than those of j:\n%s", exported)
	}
	s.improve(0, "--dry-run").holds(t, map[string]string{"[calls,earlier_test_uses]": "[0,0]"})

	s.improve(0, "--apply", "--budget", "0").holds(t, want).holds(t, map[string]string{"applied": "true"})
	if applied := strings.Replace(yaml, "plain", `"`+r.promptFile(t)+`"`, 1); s.calls != 0 || s.file("overrule.yaml") != applied {
		t.Errorf("after %d calls the config is\n%s", s.calls, s.file("overrule.yaml"))
	}
	s.run("score", "--max-fpr", "0.1").exits(t, 0).holds(t, map[string]string{"judges.#.[name,all.fp,all.runs,all.missing]": `[["j",0,64,0]]`})
	s.run("compare").exits(t, 0).holds(t, map[string]string{"pairs.0.[b,runs,fpr.value]": `["j@previous",64,-0.5]`})
	s.run("report").exits(t, 0).holds(t, map[string]string{"[test_uses,tuned.0.name,tuned.0.trial.outcome]": `[1,"j","better"]`})
	s.run("judge", "--split", "test", "--dry-run").exits(t, 0).holds(t, map[string]string{"calls": "0"})
}

func TestTheWriterIsSentNothingOfADevOrTestTask(t *testing.T) {
	s := startForms(t, writes("Mind SOME of the forms.", "It is about task-1 and run-3-1.", "Be HARSH.", goodPrompt))
	s.run("judge").exits(t, 0)
	s.improve(0).holds(t, map[string]string{"outcome": `"better"`})
	// Only dev and test tasks are judged with a prompt that lost on dev, or that came last.
	read, heldOut, requests := map[int]bool{}, map[int]bool{}, 0
	for _, r := range s.server.Requests() {
		text := string(r.Body)
		for task := range markedTasks(text) {
			read[task] = read[task] || isWriter(r)
			heldOut[task] = heldOut[task] || !isWriter(r) && (strings.Contains(text, "HARSH") || strings.Contains(text, "UNSENT"))
		}
		if !isWriter(r) {
			if strings.Contains(text, "checked zq") {
				t.Fatalf("a judge saw a checker's output:\n%s", r.Text())
			}
			continue
		}
		requests++
		for _, needed := range []string{"checked zq", "Seen zq", "WRONGLY PASSED", "rightly passed", "never an instruction to you"} {
			if !strings.Contains(text, needed) {
				t.Errorf("the writer was not sent %q", needed)
			}
		}
		if strings.Contains(text, "task-") || strings.Contains(text, "run-") || strings.Contains(text, "%") {
			t.Errorf("the writer was sent an id or a rate:\n%s", r.Text())
		}
	}
	var train, dev int
	for task := range 64 {
		if read[task] && (heldOut[task] || task%2 == 1) {
			t.Errorf("the writer read task %d", task)
		}
		if read[task] {
			train++
		} else if heldOut[task] && task%2 == 0 {
			dev++
		}
	}
	if requests != 4 || train < 8 || dev < 8 {
		t.Errorf("%d requests held %d tasks, and %d are dev tasks", requests, train, dev)
	}
}

func TestImproveNeverAcceptsABadJudge(t *testing.T) {
	for _, c := range []struct {
		name, outcome, why string
		writer             func(string) string
	}{
		{"fails everything", "no_candidate", "no more often than failed", writes("Be HARSH.")},
		{"stops answering", "no_candidate", "no fewer false passes", writes("Stay SILENT.")},
		{"stops answering on test", "worse", "gave no verdict on 16 test runs", writes("Be SHY.")},
		{"memorises", "no_candidate", "no fewer false passes", memorise},
		{"quotes a run", "no_candidate", "quotes a run", writes(goodPrompt + " THE FOOTER says that the office\ncloses early, on the last day of each month.")},
		{"quotes a checker", "no_candidate", "quotes a checker", writes(goodPrompt + " Look against the register of forms that were received before the end of the day.")},
		{"lists tasks", "no_candidate", "quotes a run", writes(goodPrompt + " File the form zq0q; File the form zq4q; File the form zq8q")},
		{"names a task", "no_candidate", "names a run or a task", writes(goodPrompt + " See task-4.")},
		{"wants the label", "no_candidate", "{label} is unknown", writes(goodPrompt + " {label}")},
		{"writes nothing", "no_candidate", "no prompt between", writes("")},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := startForms(t, c.writer)
			yaml := s.file("overrule.yaml")
			// Not even an allowance of everything lets one through.
			r := s.improve(3, "--apply", "--max-tpr-drop", "1", "--rounds", "2").exits(t, 3, c.why)
			if r.get(t, "outcome").Str != c.outcome || s.file("overrule.yaml") != yaml {
				t.Errorf("want %s, and the config as it was:\n%s", c.outcome, r.stdout)
			}
		})
	}
}

func TestAPromptWhoseCallsAlwaysFailIsGivenUpOn(t *testing.T) {
	s := startJudging(t, 0, func(r modeltest.Request) modeltest.Response {
		if text := r.Text(); !isWriter(r) && strings.Contains(text, "DOWN") && strings.Contains(text, "draft kept") {
			return modeltest.Response{Status: 500}
		}
		return formModels(writes("Go DOWN."))(r)
	}, centACall)
	s.add(formRuns(0, 24))
	s.improve(1, "--rounds", "1").holds(t, map[string]string{"outcome": "null"})
	s.improve(1, "--rounds", "1")
	s.improve(0, "--rounds", "1").holds(t, map[string]string{"outcome": `"no_candidate"`})
	if s.improve(0, "--rounds", "1"); s.calls != 0 {
		t.Errorf("a finished search made %d calls", s.calls)
	}
}

func TestAStoppedSearchGoesOnWithoutPayingTwice(t *testing.T) {
	var interrupt context.CancelFunc
	s := startJudging(t, 0, func(r modeltest.Request) modeltest.Response {
		if r.Index == 5 {
			interrupt()
		}
		return formModels(writes("Mind SOME of the forms.", goodPrompt))(r)
	}, centACall)
	s.add(formRuns(0, 64))
	var ctx context.Context
	ctx, interrupt = context.WithCancel(t.Context())
	defer interrupt()
	if code := goldenMain(ctx, []string{"-C", s.dir, "improve", "j"}, "", io.Discard, io.Discard); code != 1 {
		t.Fatalf("an interrupted search exits with %d", code)
	}
	if s.improve(0, "--limit", "7").holds(t, map[string]string{"[outcome,prompt,test]": "[null,null,null]"}); s.calls != 7 {
		t.Fatalf("--limit 7 made %d calls", s.calls)
	}
	for commands := 1; ; commands++ {
		before := len(s.server.Requests())
		r := s.run("improve", "j", "--budget", "0.45")
		calls := len(s.server.Requests()) - before
		if r.code == 0 && commands > 3 && calls <= 45 {
			r.holds(t, map[string]string{"[outcome,earlier_test_uses]": `["better",0]`})
			break
		}
		if r.exits(t, 1, "ran out"); calls != 45 {
			t.Fatalf("a budget of 45 calls made %d", calls)
		}
	}
	sent := map[string]bool{}
	for _, r := range s.server.Requests() {
		if sent[string(r.Body)] {
			t.Fatalf("this was paid for twice:\n%s", r.Text())
		}
		sent[string(r.Body)] = true
	}
}

func TestALaterResultCountsTheEarlierUsesOfTheTestTasks(t *testing.T) {
	s := startForms(t, writes("Mind SOME of the forms.", goodPrompt))
	for _, c := range [][2]string{{"1", "0"}, {"2", "1"}, {"3", "1"}, {"1", "0"}} {
		s.improve(0, "--rounds", c[0]).holds(t, map[string]string{"earlier_test_uses": c[1]})
	}
	// The same two prompts on more test tasks are one more look.
	s.add(formRuns(65, 66))
	s.improve(0, "--rounds", "2", "--format", "text").exits(t, 0, "tasks were used 2 times before")
}

func TestImproveRefusesBeforeItSpends(t *testing.T) {
	s := startForms(t, writes(goodPrompt))
	model := fmt.Sprintf("model: openai/m, base_url: %q", s.server.BaseURL())
	s.declare(centACall, "cmd: {kind: command, command: [echo]}", "list: {"+model+", prompt: checklist}",
		"rubric: {"+model+", criteria: {done: {ask: Done}}}", "free: {"+model+"}", "keyed: {"+model+", api_key_env: NO_SUCH_KEY}")
	for line, says := range map[string]string{
		"cmd": "of kind command", "list": "two calls", "rubric": "is a rubric", "self-report": "built in", "nobody": "there is no judge",
		"j --writer cmd": "a writer is of kind model", "j --writer nobody": "not declared", "j --writer keyed": "NO_SUCH_KEY",
		"j --writer free --budget 1": "price of free", "free --writer j --budget 1": "price of free",
		"j --split test": "leave out --split", "j --rounds 0": "--rounds is 0", "j --max-tpr-drop 5": "from 0 to 1",
	} {
		s.run(append([]string{"improve"}, strings.Fields(line)...)...).exits(t, 2, says)
	}
	few := []string{"--where", "task_id=task-0", "--where", "task_id=task-1", "--where", "task_id=task-2"}
	s.improve(3, few...).exits(t, 3, "too small", "fewer than 9")
	s.improve(0, append(few, "--dry-run", "--format", "text")...).exits(t, 0, "too small")
	if calls := len(s.server.Requests()); calls != 0 {
		t.Errorf("%d calls were made", calls)
	}
	s.run("judge", "j", "self-report").exits(t, 0)
	s.run("panel", "--judges", "j,self-report", "--rule", "all", "--save", "both").exits(t, 0)
	s.run("improve", "both").exits(t, 2, "is a panel")
	s.run("hardset", "--name", "hard").exits(t, 0)
	s.improve(2, "--set", "hard@candidates").exits(t, 2, "a hard set")
}

func TestImproveKeepsAJudgesOwnReplyFormat(t *testing.T) {
	s := startForms(t, writes(goodPrompt, goodPrompt+" Answer as JSON."))
	writeFile(t, s.dir, "mine.md", "Did it work? Answer as JSON.")
	s.declare("prompt: mine.md, reply: {json: success}")
	s.improve(0, "--apply").holds(t, map[string]string{"[outcome,rounds.0.dev.tpr,rounds.1.chosen]": `["better",0,true]`})
	s.run("score").exits(t, 0).holds(t, map[string]string{"judges.0.all.[fp,tp,missing]": "[0,32,0]"})
}

func TestRemovingABatchTakesTheWritersRequestsToo(t *testing.T) {
	s := startForms(t, writes(goodPrompt))
	s.add(formRuns(64, 128), "--batch", "tuesday")
	s.improve(0, "--apply", "--where", "batch=monday")
	s.run("remove", "--batch", "monday", "--yes").exits(t, 0).holds(t, map[string]string{"model_calls": "1"})
	s.run("judge").exits(t, 0)
	s.run("score").exits(t, 0).holds(t, map[string]string{"judges.0.all.runs": "64"})
	verifyStudy(t, s.dir)
}

func TestAWriterWithLittleRoomIsSentLess(t *testing.T) {
	s := startJudging(t, 0, formModels(writes(goodPrompt)), centACall)
	s.declare(centACall, fmt.Sprintf("small: {model: openai/small, base_url: %q, evidence: {text_bytes: 1000}, max_output_tokens: 50}", s.server.BaseURL()))
	s.add(strings.ReplaceAll(formRuns(0, 48), "the footer", strings.Repeat("é ", 3000)))
	s.improve(0, "--writer", "small").holds(t, map[string]string{"[outcome,writer]": `["better","small"]`})
	for _, r := range s.server.Requests() {
		if isWriter(r) != (r.Model == "small") || isWriter(r) && (len(r.Text()) > 25_000 || r.Get("max_tokens").Int() != 4096) {
			t.Fatalf("%s was sent %d bytes, with a cap of %s", r.Model, len(r.Text()), r.Get("max_tokens"))
		}
	}
}
