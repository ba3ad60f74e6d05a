package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/must"
	"github.com/overrule/overrule/internal/testutil/need"
)

// expectColumn checks one key on every line of an export. A null is "".
func expectColumn(t *testing.T, export printed, key string, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(export.exits(t, 0).stdout) {
		if !gjson.Get(line, key).Exists() {
			t.Fatalf("there is no %s in %s", key, line)
		}
		got = append(got, gjson.Get(line, key).String())
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s is %q, want %q", key, got, want)
	}
}

func TestAnExportHasTheReplyOfEachTrialThatCounts(t *testing.T) {
	replies := []string{
		"Looks \"fine\",\nto me.\nVERDICT: SUCCESS; REASON: =it says saved", "VERDICT: FAIL; REASON: withdrawn",
		"I cannot say.", "VERDICT: FAIL; REASON: asked again",
	}
	var script []modeltest.Response
	for _, reply := range replies {
		script = append(script, modeltest.Response{Text: reply})
	}
	s := startJudging(t, 0, modeltest.InTurn(script...), "")
	s.add(`{"run_id":"r","instruction":"Save.","steps":["click"],"gt_success":false,"reason":"the run's own"}`)
	for trials := range 3 {
		s.judge(0, 1, "--trials", fmt.Sprint(trials+1))
	}
	withReplies := []string{"export", "verdicts", "--with-replies"}
	s.run("invalidate", "--trial", "2", "--reason", "a bad proxy").exits(t, 0)
	expectColumn(t, s.run(withReplies...), "reply", replies[0], "", replies[2])
	s.judge(0, 1, "--trials", "3")
	export := s.run(withReplies...)
	expectColumn(t, export, "reply", replies[0], replies[3], replies[2])
	expectColumn(t, export, "extra_reason", "the run's own", "the run's own", "the run's own")
	expectColumn(t, s.run("export", "verdicts"), "reason", "the run's own", "the run's own", "the run's own")
	unparsed := gjson.Get(strings.Split(export.stdout, "\n")[2], "reason").Str

	for _, format := range []string{"json", "csv"} {
		file := writeFile(t, t.TempDir(), "export."+format, s.run(append(withReplies, "--format", format)...).stdout)
		s.shows(s.run("score", file), "judges.0.all.fp", 1, "judges.0.all.tn", 1, "judges.0.all.causes.unparsed", 1)
		other := t.TempDir()
		overrule(t, "-C", other, "init").exits(t, 0)
		if said := overrule(t, "-C", other, "import", file).exits(t, 0).stderr; strings.Contains(said, "reply") {
			t.Errorf("import says: %s", said)
		}
		expectColumn(t, overrule(t, append(withReplies, "-C", other)...), "reason", "=it says saved", "asked again", unparsed)
		s.run(append(withReplies, file)...).exits(t, 2, "give no file")
	}
}

func TestExportedRepliesBecomeNoColumnsOfTheRuns(t *testing.T) {
	s := startJudging(t, 2, modeltest.Say("VERDICT: FAIL; REASON: no"), "")
	s.judge(0, 2)
	s.run("import", writeFile(t, s.dir, "export.jsonl", s.run("export", "verdicts", "--with-replies").stdout)).exits(t, 0)
	s.run("score", "--by", "reply").exits(t, 2, "no column")
}

func TestNoKeyIsExportedWithAReply(t *testing.T) {
	const key = "dummy-key-0123456789"
	t.Setenv("DUMMY_API_KEY", key)
	t.Setenv("GATEWAY", "dummy-pass")
	s := startJudging(t, 1, modeltest.Say("VERDICT: FAIL; REASON: you sent dummy-pass"), "api_key_env: GATEWAY")
	writeFile(t, s.dir, "talks.sh", `echo "{\"verdict\":\"fail\",\"reason\":\"I used $DUMMY_API_KEY\"}"`)
	writeFile(t, s.dir, "stops.sh", `echo "bad key $DUMMY_API_KEY" >&2; exit 1`)
	command := "%s: {kind: command, command: [" + need.Program(t, "sh") + ", %[1]s.sh]}"
	s.declare("api_key_env: GATEWAY", fmt.Sprintf(command, "talks"), fmt.Sprintf(command, "stops"))
	s.run("judge").exits(t, 1)

	// The first release stored a program's output as it came.
	store, err := study.Open(t.Context(), s.dir)
	must.Succeed(t, err)
	must.Succeed(t, store.Update(t.Context(), func(tx *study.Tx) error {
		id, err := tx.AddJudge(verdict.JudgeInfo{Name: verdict.NameOf("unredacted"), Identity: "abc"})
		must.Succeed(t, err)
		return tx.AddAttempt(1, id, 1, verdict.Attempt{Verdict: verdict.Verdict{Outcome: verdict.Fail, Reason: "with dummy-pass"}})
	}))
	must.Succeed(t, store.Close())

	t.Setenv("DUMMY_API_KEY", "")
	export := s.run("export", "verdicts", "--with-replies")
	expectColumn(t, export, "reason", "you sent [key]", "exit status 1: bad key [key]", "I used [key]", "with [key]")
	if strings.Contains(export.stdout, "dummy") {
		t.Errorf("a key is exported:\n%s", export.stdout)
	}
}

func TestTakingOutSecretsChangesNoVerdict(t *testing.T) {
	t.Setenv("CRITERION_KEY", "follows_policy")
	t.Setenv("CACHE_KEY", "333333333333")
	t.Setenv("DUMMY_API_KEY", "dummy-key-0123456789")
	s := startJudging(t, 1, modeltest.Say("VERDICT: FAIL"), "")
	writeFile(t, s.dir, "rubric.sh", `echo '{"criteria":{"follows_policy":true},"reason":"with dummy-key-0123456789"}'`)
	writeFile(t, s.dir, "third.sh", `echo '{"score":0.3333333333333333,"cost_usd":0.25,"reason":"with dummy-key-0123456789"}'`)
	command := "%s: {kind: command, command: [" + need.Program(t, "sh") + ", %[1]s.sh]%s}"
	s.declare("", fmt.Sprintf(command, "rubric", ", criteria: {follows_policy: {ask: Did it keep the rules}}"), fmt.Sprintf(command, "third", ""))
	s.run("judge", "rubric", "third").exits(t, 0)

	t.Setenv("DUMMY_API_KEY", "")
	export := s.run("export", "verdicts", "--with-replies", "--judges", "rubric,third")
	expectColumn(t, export, "score", "1", "0.3333333333333333")
	expectColumn(t, export, "cost_usd", "", "0.25")
	if strings.Contains(export.stdout, "dummy") {
		t.Errorf("a key was stored:\n%s", export.stdout)
	}
}
