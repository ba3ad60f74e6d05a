package harness

import "github.com/overrule/overrule/internal/data/config"

func init() {
	declared["codex"] = Harness{
		Program: "codex",
		Package: "@openai/codex",
		APIs:    []config.API{config.Responses},
		Args: []string{
			"exec", "--json", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox",
			"-m", "{{.Model}}", "{{.Prompt}}",
		},
		Env: map[string]string{"JUDGE_API_KEY": "{{.Key}}"},
		// The built-in provider would try a WebSocket first, and offer search.
		Files: map[string]string{".codex/config.toml": `web_search = "disabled"
model_provider = "judge"
{{with .Effort}}model_reasoning_effort = {{quote .}}{{end}}
[model_providers.judge]
name = "judge"
base_url = "{{.URL}}/v1"
env_key = "JUDGE_API_KEY"
wire_api = "responses"
[analytics]
enabled = false
[features]
plugins = false
`},
	}
}
