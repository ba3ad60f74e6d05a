package judge

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/overrule/overrule/internal/data/config"
)

var (
	leadingLetters = regexp.MustCompile(`^[a-z]+`)
	familyAliases  = map[string]string{
		"o":       "gpt",
		"chatgpt": "gpt",
		"codex":   "gpt",
		"meta":    "llama",
		"mixtral": "mistral",
		"qwq":     "qwen",
	}
)

// familyOf is the declared family, or else the letters that the model's name starts with.
func familyOf(spec config.JudgeSpec) string {
	letters := leadingLetters.FindString(strings.ToLower(path.Base(spec.Model)))
	return cmp.Or(spec.Family, familyAliases[letters], letters)
}
