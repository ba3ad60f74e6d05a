package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/need"
)

// agentScript tells the model the date, asks for a search, and passes a run
// unless it can read the study.
const agentScript = `
post() { exec 3<>/dev/tcp/127.0.0.1/8080; printf 'POST %s HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s' "$1" "${#2}" "$2" >&3; cat <&3; }
post /v1/chat/completions '{"model":"m","messages":[{"role":"system","content":"Today is '$(date +%F)'"}]}'
post /v1/alpha/search '{}'
[ -e "$1" ] || echo '{"verdict":"pass"}' >verdict.json
`

// agentStudy has four failed runs and a judge whose every trial costs $1.
func agentStudy(t *testing.T) (string, *modeltest.Server) {
	need.Program(t, "bwrap")
	dir, server := t.TempDir(), modeltest.Start(t, modeltest.Say("hello"))
	writeFile(t, dir, "judge.sh", agentScript)
	writeFile(t, dir, "overrule.yaml", fmt.Sprintf(`judges:
  mine:
    kind: agent
    harness: custom
    command: [/bin/bash, judge.sh, %q]
    model: openai/m
    base_url: %s
    vision: false
    price: {input: 10000, output: 0}
`, dir+"/runs.jsonl", server.BaseURL()))
	var runs strings.Builder
	for i := range 4 {
		fmt.Fprintf(&runs,
			`{"run_id":"r%d","task_id":"t%[1]d","instruction":"Book room %[1]d for tomorrow","gt_success":false}`+"\n",
			i)
	}
	command(t, dir, "import", writeFile(t, dir, "runs.jsonl", runs.String())).exits(0)
	return dir, server
}

func TestAnAgentJudgeKeepsToTheBudgetAndIsScored(t *testing.T) {
	dir, server := agentStudy(t)
	command(t, dir, "judge", "--budget", "2").exits(1, "budget")
	if n := len(server.Requests()); n != 2 {
		t.Errorf("$2 paid for %d trials", n)
	}
	command(t, dir, "judge").exits(0)
	score := command(t, dir, "score", "--judges", "mine", "--format", "json").exits(0)
	if fp, cost := score.get("judges.0.all.fp").Int(), score.get("judges.0.all.cost_usd").Num; fp != 4 || cost != 4 {
		t.Errorf("%d false passes for $%v", fp, cost)
	}
	command(t, dir, "check", "--format", "json").exits(0, "date_injected", "requests_refused")
}

func TestDoctorAndJudgeSayHowToGetASandbox(t *testing.T) {
	dir, server := agentStudy(t)
	for _, name := range []string{"doctor", "judge"} {
		without := command(t, dir, name)
		without.Env = append(without.Env, "PATH="+t.TempDir())
		without.exits(1, "apt install bubblewrap")
	}
	if len(server.Requests()) > 0 {
		t.Error("the judge ran without a sandbox")
	}
	command(t, dir, "doctor").exits(0, "bubblewrap starts", "custom ran in the sandbox")
}
