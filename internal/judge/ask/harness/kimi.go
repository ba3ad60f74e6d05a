package harness

import "github.com/overrule/overrule/internal/data/config"

func init() {
	declared["kimi"] = Harness{
		Program: "kimi",
		Package: "@moonshot-ai/kimi-code",
		APIs:    []config.API{config.Chat},
		Args:    []string{"-p", "{{.Prompt}}", "--output-format", "stream-json"},
		Env: map[string]string{
			"KIMI_CODE_NO_AUTO_UPDATE":         "1",
			"KIMI_DISABLE_TELEMETRY":           "1",
			"KIMI_MODEL_MAX_COMPLETION_TOKENS": "{{with .MaxOutputTokens}}{{.}}{{end}}",
		},
		// Without image_in the model gets no tool for images.
		Files: map[string]string{".kimi-code/config.toml": `default_model = "judge"
[providers.judge]
type = "openai"
base_url = "{{.URL}}/v1"
api_key = "{{.Key}}"
[models.judge]
provider = "judge"
model = {{quote .Model}}
max_context_size = 262144
capabilities = ["tool_use"{{if .Vision}}, "image_in"{{end}}{{if .Effort}}, "thinking"{{end}}]
{{with .Effort}}support_efforts = [{{quote .}}]
default_effort = {{quote .}}{{end}}
`},
	}
}
