package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/base/bad"
)

func declareIn(t *testing.T, before string, d Declaration) (after string, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(before), 0o644); err != nil {
		t.Fatal(err)
	}
	err = Declare(filepath.Dir(path), d)
	text, readErr := os.ReadFile(path)
	if readErr != nil {
		t.Fatal(readErr)
	}
	return string(text), err
}

func TestDeclareKeepsTheRestOfTheFile(t *testing.T) {
	const entry = "  a:\n    model: openai/new\n"
	for name, c := range map[string]struct{ before, want string }{
		"only comments":  {"# judges:\n#   x: 1", "# judges:\n#   x: 1\n\njudges:\n" + entry},
		"empty section":  {"judges:\n# end\n", "judges:\n" + entry + "# end\n"},
		"empty mapping":  {"judges: {}\n", "judges:\n" + entry},
		"same, in short": {"judges: {a: {model: openai/new}}\n", ""},
		"added": {
			"judges:\n    b: {model: openai/b} # mine\n\n# next\nreviewers:\n  r: {model: openai/r}\n",
			"judges:\n    b: {model: openai/b} # mine\n    a:\n      model: openai/new\n" +
				"\n# next\nreviewers:\n  r: {model: openai/r}\n",
		},
		"replaced": {
			"judges:\n  # first\n  a:\n    model: openai/old\n\n    effort: high\n  # second\n" +
				"  b: {model: openai/b}\n",
			"judges:\n  # first\n" + entry + "  # second\n  b: {model: openai/b}\n",
		},
		"saved on Windows": {
			"judges:\r\n  a: {model: openai/old}\r\n", "judges:\r\n  a:\r\n    model: openai/new\r\n",
		},
	} {
		if c.want == "" {
			c.want = c.before
		}
		got, err := declareIn(t, c.before, Declaration{Name: "a", Settings: `{"model":"openai/new"}`})
		if err != nil || got != c.want {
			t.Errorf("%s: %v, with\n%s\nwant\n%s", name, err, got, c.want)
		}
	}
}

func TestAnUpdateKeepsTheOtherSettings(t *testing.T) {
	before := "judges:\n  a:\n    kind: python\n    fingerprint: old\n    threshold: 7 # by eye\n# end\n"
	update := Declaration{"a", `{"kind":"python","fingerprint":"123"}`, true}
	got, err := declareIn(t, before, update)
	if want := strings.Replace(before, "old", `"123"`, 1); err != nil ||
		strings.ReplaceAll(got, "'", `"`) != want {
		t.Errorf("%v, with\n%s\nwant\n%s", err, got, want)
	}
}

func TestARefusedDeclarationChangesNothing(t *testing.T) {
	const short = "judges: {b: {model: openai/b}}\n"
	for want, d := range map[string]Declaration{
		`unknown key "mode"`: {Name: "a", Settings: `{"mode":"openai/a"}`},
		"cannot be a name":   {Name: "a: {}\nb", Settings: `{"model":"openai/a"}`},
		"not a mapping":      {Name: "a", Settings: `[1]`},
		"lines of its own":   {Name: "a", Settings: `{"model":"openai/a"}`},
		"kind model already": {"b", `{"kind":"python","fingerprint":"f"}`, true},
	} {
		got, err := declareIn(t, short, d)
		if !bad.Is(err) || !strings.Contains(err.Error(), want) || got != short {
			t.Errorf("%v, want %s; the file is\n%s", err, want, got)
		}
	}
}
