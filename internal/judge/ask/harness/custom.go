package harness

import "github.com/overrule/overrule/internal/data/config"

func init() {
	declared[config.CustomHarness] = Harness{
		APIs: []config.API{config.Chat, config.Responses, config.Messages, config.Gemini},
		Env: map[string]string{
			"OPENAI_BASE_URL":            "{{.URL}}/v1",
			"OPENAI_API_KEY":             "{{.Key}}",
			"ANTHROPIC_BASE_URL":         "{{.URL}}",
			"ANTHROPIC_API_KEY":          "{{.Key}}",
			"GOOGLE_GEMINI_BASE_URL":     "{{.URL}}",
			"GEMINI_API_KEY":             "{{.Key}}",
			"OVERRULE_MODEL":             "{{.Model}}",
			"OVERRULE_EFFORT":            "{{.Effort}}",
			"OVERRULE_MAX_OUTPUT_TOKENS": "{{with .MaxOutputTokens}}{{.}}{{end}}",
		},
	}
}
