package harness

import "github.com/overrule/overrule/internal/data/config"

func init() {
	declared["claude-code"] = Harness{
		Program: "claude",
		Package: "@anthropic-ai/claude-code",
		Native:  "@anthropic-ai/claude-code-linux-*/claude",
		APIs:    []config.API{config.Messages},
		Args: []string{
			"-p", "{{.Prompt}}", "--model", "{{.Model}}", "{{with .Effort}}--effort={{.}}{{end}}",
			"--output-format", "stream-json", "--verbose", "--dangerously-skip-permissions",
			"--add-dir", "{{.Task}}", "--disallowedTools", "WebSearch,WebFetch",
		},
		Env: map[string]string{
			"ANTHROPIC_BASE_URL":                       "{{.URL}}",
			"ANTHROPIC_API_KEY":                        "{{.Key}}",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
			"CLAUDE_CODE_MAX_OUTPUT_TOKENS":            "{{with .MaxOutputTokens}}{{.}}{{end}}",
			// Sub-agents and chores would otherwise ask for models that are not declared.
			"CLAUDE_CODE_SUBAGENT_MODEL":    "{{.Model}}",
			"ANTHROPIC_DEFAULT_HAIKU_MODEL": "{{.Model}}",
			// It would load a CLAUDE.md that lies beside any file that it reads.
			"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
		},
	}
}
