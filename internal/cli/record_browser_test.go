package cli

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/overrule/overrule/internal/recorder/browser"
	"github.com/overrule/overrule/internal/testutil/need"
)

// stillPage is a browser whose page never changes, and which dies at a click.
type stillPage struct{}

func (p stillPage) Open(context.Context, *url.URL) (browser.Tab, error) { return p, nil }
func (stillPage) Close()                                                {}
func (stillPage) Read(context.Context, string, string) ([]string, error) {
	return []string{"start"}, nil
}

func (stillPage) Look(context.Context) (browser.Screen, error) {
	return browser.Screen{Text: "Home", PNG: []byte("png")}, nil
}

func (stillPage) Do(_ context.Context, action browser.Action) (bool, error) {
	if action.Tool == browser.Click {
		return false, errors.New("the page crashed")
	}
	return false, nil
}

func TestHowAnAgentInTheBrowserEnds(t *testing.T) {
	need.Program(t, "curl")
	dir := t.TempDir()
	application := httptest.NewServer(http.NotFoundHandler())
	defer application.Close()
	writeFile(t, dir, "overrule.yaml", `
environment: {url: "`+application.URL+`"}
agents: {shell: {browser: true, command: [sh, agent.sh]}}
checkers: {shown: {dom: p}}`)
	writeFile(t, dir, "agent.sh", `send() {
  curl -sS --noproxy '*' -H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream' -d "{\"jsonrpc\":\"2.0\",\"id\":1,$1}" "$OVERRULE_MCP_URL"
}
call() { send "\"method\":\"tools/call\",\"params\":{\"name\":\"$1\",\"arguments\":{$2}}"; }
list() { send '"method":"tools/list"'; }
look() { call look; }
click() { call click '"element":1'; }
claim() { call done "\"succeeded\":$1,\"summary\":\"So.\""; }
spend() { echo '{"usage":{"cost_usd":0.5}}' > "$OVERRULE_RUN"; }
eval "$(cat)"`)
	tasks := ""
	for _, script := range []string{"true", "list", "list; exit 1", "look; exit 1", "look; click; claim true", "claim false; claim true; look; spend"} {
		tasks += `{"task_id":"` + script + `","instruction":"` + script + `","checker":"shown","expected":"end"}` + "\n"
	}
	plugs := Plugs{Chromium: func(context.Context, browser.Options) (browser.Browser, error) { return stillPage{}, nil }}
	r := overruleWith(t, plugs, tasks, "-C", dir, "record", "-", "--format", "json").exits(t, 1, "never connected", "the page crashed", "agent_crashed")
	wantFields(t, r.get(t, "unusable"), map[string]string{"#.task_id": `["true","list; exit 1","look; click; claim true"]`, "#.cause": `["agent","agent","environment"]`})
	runs := exported(t, dir)
	wantFields(t, runs["list.shell.1"], map[string]string{"claimed": "null", "ended": `"exit"`, "gt_success": "false"})
	wantFields(t, runs["look; exit 1.shell.1"], map[string]string{"claimed": "null", "ended": `"crash"`, "steps.#": "1"})
	wantFields(t, runs["claim false; claim true; look; spend.shell.1"], map[string]string{"claimed": "false", "verified": "false", "steps.#": "1", "usage.cost_usd": "0.5"})
}
