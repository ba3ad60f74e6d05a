package cli

import (
	"fmt"
	"testing"

	"github.com/overrule/overrule/internal/judge/ask/sandbox"
	"github.com/overrule/overrule/internal/testutil/need"
)

func TestAgentsAndCommandsReviewToo(t *testing.T) {
	if err := sandbox.Check(t.Context()); err != nil {
		need.Missing(t, "a sandbox: "+err.Error())
	}
	p := plant(t)
	p.does(0, 0, "hardset", "--where", "run_id=case-00")
	// Each votes only if it was shown the run and the checker's output.
	const vote = `echo "{\"vote\": \"genuine\"}"`
	writeFile(t, p.dir, "overrule.yaml", fmt.Sprintf(`reviewers:
  model: {model: openai/claude-x, base_url: %[1]q}
  command: {kind: command, family: mine, command: [sh, -c, 'grep -q "screen number 0.*assertion 0" && %[2]s']}
  agent:
    kind: agent
    harness: custom
    model: openai/gemini-x
    base_url: %[1]q
    command: [sh, -c, 'grep -q "assertion 0" /task/label.txt && test -s /task/files/out.txt && ! grep -rq case-00 /task && %[2]s > verdict.json']
`, p.server.BaseURL(), vote))
	p.does(0, 1, "audit", "run").holds(t, map[string]string{"candidates.0.status": `"kept"`, "candidates.0.votes.#.reviewer": `["agent","command","model"]`})
}
