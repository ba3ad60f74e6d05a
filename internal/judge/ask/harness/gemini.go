package harness

import "github.com/overrule/overrule/internal/data/config"

func init() {
	declared["gemini-cli"] = Harness{
		Program: "gemini",
		Package: "@google/gemini-cli",
		APIs:    []config.API{config.Gemini},
		Args: []string{
			"-p", "{{.Prompt}}", "-m", "{{.Model}}",
			"--approval-mode", "yolo", "--skip-trust", "-o", "stream-json",
			"--include-directories", "{{.Task}}", "--policy", "{{.Home}}/deny-web.toml",
		},
		Env: map[string]string{
			"GOOGLE_GEMINI_BASE_URL": "{{.URL}}",
			"GEMINI_API_KEY":         "{{.Key}}",
			"GEMINI_CLI_NO_RELAUNCH": "true",
		},
		InstructionFile: "GEMINI.md",
		Files: map[string]string{
			".gemini/settings.json": `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  {{with .MaxOutputTokens}}"modelConfigs": {"customOverrides": [
    {"match": {"model": {{quote $.Model}}}, "modelConfig": {"generateContentConfig": {"maxOutputTokens": {{.}}}}}]},{{end}}
  "general": {"enableAutoUpdate": false}
}`,
			"deny-web.toml": `[[rule]]
toolName = ["google_web_search", "web_fetch"]
decision = "deny"
priority = 999
`,
		},
	}
}
