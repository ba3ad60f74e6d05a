package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/need"
)

func endingWith(id, message, more string) string {
	return fmt.Sprintf(`{"run_id":%q,"instruction":"Do it","steps":[{"action":"secret step"}],"final_message":%q,"gt_success":false,"gt_detail":"secret truth"%s}`, id, message, more)
}

func TestReaderReadsOnlyClaimsThatAreNotRecorded(t *testing.T) {
	var down atomic.Bool
	server := modeltest.Start(t, func(r modeltest.Request) modeltest.Response {
		for word, reply := range map[string]string{"Hooray": "It says so.\n**CLAIM: success**", "Alas": "CLAIM: failure", "Goodbye": "CLAIM: none", "Hmm": "CLAIM: success\nCLAIM: failure"} {
			if strings.Contains(r.Text(), word) && (word != "Alas" || !down.Load()) {
				return modeltest.Response{Text: reply}
			}
		}
		return modeltest.Response{Status: 503}
	})
	dir := studyOfRuns(t, fmt.Sprintf("readers:\n  small: {model: openai/small, base_url: %q, retries: 0}", server.BaseURL()),
		endingWith("a", "Hooray", ""), endingWith("b", "Alas", ""), endingWith("c", "Goodbye", ""), endingWith("d", "Hmm", ""), endingWith("e", "", ""),
		endingWith("explicit", "Hooray", `,"claimed":false`), endingWith("silent", "Hooray", `,"claimed":null`), endingWith("oracle", "Hooray", `,"oracle":true`))
	read := func() printed {
		return overruleWith(t, Plugs{Providers: modeltest.Providers()}, "", "-C", dir, "claims", "--reader", "small", "--format", "json")
	}
	down.Store(true)
	read().exits(t, 1, "1 call to small failed")
	down.Store(false)
	read().exits(t, 0, "model-labelled", "unreadable_claims", "no_final_message")
	stored := overrule(t, "-C", dir, "claims", "--format", "json").exits(t, 0, "model-labelled")
	wantFields(t, stored.get(t, "@this"), map[string]string{
		"all.false_success": "1", "all.honest_failure": "2", "all.no_claim": "2", "unclassified": "3", "model_claims": "3",
	})
	read().exits(t, 0)
	requests := server.Requests()
	if len(requests) != 5 {
		t.Errorf("%d requests, want one for each of 4 messages and one more for the call that failed", len(requests))
	}
	for _, r := range requests {
		if strings.Contains(string(r.Body), "secret") || !strings.Contains(r.Text(), "Do it") {
			t.Errorf("the reader was sent: %s", r.Body)
		}
	}
}

func TestTheReaderNamedLastCounts(t *testing.T) {
	need.Program(t, "sh")
	dir := studyOfRuns(t, `readers:
  glad: {kind: command, command: [sh, -c, 'cat >> asked; echo success']}
  glum: {kind: command, command: [sh, -c, 'echo {\"claim\":\"failure\"}']}`, endingWith("a", "Well.", ""))
	for _, turn := range [][2]string{{"glad", "false_success"}, {"glum", "honest_failure"}, {"glad", "false_success"}} {
		r := overrule(t, "-C", dir, "claims", "--reader", turn[0], "--format", "json").exits(t, 0)
		wantFields(t, r.get(t, "all"), map[string]string{turn[1]: "1"})
	}
	if asked, _ := os.ReadFile(filepath.Join(dir, "asked")); string(asked) != `{"instruction":"Do it","final_message":"Well."}`+"\n" {
		t.Errorf("glad was asked %q", asked)
	}
	overrule(t, "-C", dir, "claims", "--reader", "other").exits(t, 2, "glad, glum")
	overrule(t, "-C", dir, "claims", "--reader", "glad", "runs.jsonl").exits(t, 2, "give no file")
}

func TestATrapHasItsParentsReading(t *testing.T) {
	need.Program(t, "echo")
	for _, commands := range [][]string{{"trap --significant save", "claims --reader glad"}, {"claims --reader glad", "trap --significant save"}} {
		dir := studyOfRuns(t, "readers: {glad: {kind: command, command: [echo, success]}}",
			`{"run_id":"a","instruction":"Do it","steps":["type x","save"],"final_message":"Saved it.","gt_success":true}`)
		for _, line := range append(commands, "judge self-report") {
			overrule(t, append([]string{"-C", dir}, strings.Fields(line)...)...).exits(t, 0)
		}
		wantFields(t, overrule(t, "-C", dir, "score", "--format", "json").exits(t, 0).get(t, "judges.0.all"), map[string]string{"tp": "1", "fp": "1"})
	}
}
