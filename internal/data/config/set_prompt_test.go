package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSetPromptChangesOneValue(t *testing.T) {
	// What stands between « and | is the old text, and between | and » the new.
	for _, c := range []string{
		"judges:\n  j: # mine\n«|    prompt: \"p.md\"\n»    # why\n    model: openai/m # cheap\n# end\n",
		"\ufeffjudges:\r\n    j:\r\n«|        prompt: \"p.md\"\r\n»        model: openai/m",
		"judges:\n  j: {family: é, prompt: «'it''s.md'|\"p.md\"», model: openai/m} # x\n",
		"judges:\n  j: {«|prompt: \"p.md\", »model: openai/m}\n  k: {model: openai/m, prompt: strict}\n",
		"judges:\n  k: &k {model: openai/m, prompt: &p strict}\n  j:\n    <<: *k\n    prompt: «*p|\"p.md\"»  # x\n",
		"judges:\n  k: &k {model: openai/m, prompt: strict}\n  j:\n«|    prompt: \"p.md\"\n»    <<: *k\n",
		"\ufeffjudges: {j: {prompt: «plain|\"p.md\"», model: openai/m}}\n",
		"judges:\n  j:\n    prompt:«| \"p.md\"» # none yet\n    model: openai/m\n",
		// These cannot be changed alone.
		"judges:\n  j: &j {model: openai/m}\n  k: *j\n",
		"judges:\n  k: &k {model: openai/m}\n  j: *k\n",
	} {
		head, rest, editable := strings.Cut(c, "«")
		old, rest, _ := strings.Cut(rest, "|")
		edited, tail, _ := strings.Cut(rest, "»")
		dir := t.TempDir()
		path := filepath.Join(dir, FileName)
		if err := os.WriteFile(path, []byte(head+old+tail), 0o644); err != nil {
			t.Fatal(err)
		}
		err := SetPrompt(dir, "j", "p.md")
		if got, _ := os.ReadFile(path); string(got) != head+edited+tail || (err == nil) != editable {
			t.Errorf("%q became %q (%v)", c, got, err)
		}
	}
}
