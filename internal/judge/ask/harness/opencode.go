package harness

import "github.com/overrule/overrule/internal/data/config"

func init() {
	declared["opencode"] = Harness{
		Program: "opencode",
		Package: "opencode-ai",
		Native:  "opencode-linux-*/bin/opencode",
		APIs:    []config.API{config.Chat},
		Args: []string{
			"run", "--format", "json", "--auto", "-m", "judge/judge",
			"--title", "judge", "{{.Prompt}}",
		},
		Env: map[string]string{
			"OPENCODE_DISABLE_MODELS_FETCH": "1",
			"OPENCODE_DISABLE_AUTOUPDATE":   "1",
			"OPENCODE_PERMISSION":           `{"webfetch":"deny","websearch":"deny"}`,
			// Without this it sends 32000 at most, whatever the model's limit says.
			"OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX": "{{or .MaxOutputTokens 32000}}",
		},
		// Without the image modality it tells the model that it cannot see.
		Files: map[string]string{".config/opencode/opencode.json": `{"provider": {"judge": {
  "npm": "@ai-sdk/openai-compatible",
  "options": {"baseURL": "{{.URL}}/v1", "apiKey": "{{.Key}}"},
  "models": {"judge": {
    "id": {{quote .Model}},
    "modalities": {"input": ["text"{{if .Vision}}, "image"{{end}}], "output": ["text"]},
    {{with .Effort}}"options": {"reasoningEffort": {{quote .}}},{{end}}
    "limit": {"context": 400000, "output": {{or .MaxOutputTokens 32000}}}
  }}
}}}`},
	}
}
