package harness

import "github.com/overrule/overrule/internal/data/config"

func init() {
	declared["grok"] = Harness{
		Program: "grok",
		Package: "@xai-official/grok",
		Native:  "@xai-official/grok-linux-*/bin/grok",
		APIs:    []config.API{config.Responses},
		Args: []string{
			"--no-auto-update", "-p", "{{.Prompt}}", "-m", "{{.Model}}",
			"{{with .Effort}}--reasoning-effort={{.}}{{end}}",
			"--always-approve", "--output-format", "streaming-json", "--disable-web-search",
		},
		Env: map[string]string{"XAI_API_KEY": "{{.Key}}", "GROK_XAI_API_BASE_URL": "{{.URL}}/v1"},
		// The flag leaves the search of X on; backend_tools turns that off.
		Files: map[string]string{".grok/config.toml": `[features]
backend_tools = false
remote_fetch = false
telemetry = false
turn_summary = false
title_refresh = false
image_gen = false
video_gen = false
[models]
{{with .MaxOutputTokens}}max_completion_tokens = {{.}}{{end}}
`},
		OptionalRequests: []string{"GET /", "GET /v1/api-key"},
	}
}
