package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/base/bad"
)

func loadFile(t *testing.T, content string) (*Config, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func TestFileThatDeclaresNothingLoads(t *testing.T) {
	for _, content := range []string{"", "---\n", "judges:\n", string(template)} {
		if c, err := loadFile(t, content); err != nil || len(c.Judges) != 0 {
			t.Errorf("%q: %+v, %v", content, c, err)
		}
	}
}

func TestFileSavedOnWindowsLoads(t *testing.T) {
	c, err := loadFile(t, "\ufeffjudges:\r\n  strict:\r\n    model: openai/m\r\n")
	if err != nil || c.Judges["strict"].Model != "openai/m" {
		t.Errorf("%+v, %v", c, err)
	}
}

func TestMistakeInTheFileNamesItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"judges:\n  strict:\n    engine: openai/m\n":                   `line 3, column 5: unknown key "engine"`,
		"judges:\n  a: {model: openai/m}\n  a: {model: openai/n}\n":    "line 3",
		"judges:\n  strict:\n\tmodel: openai/m\n":                      "line 3",
		"judges:\n  strict:\n    model: openai/m\n    vision: maybe\n": "line 4",
	} {
		if _, err := loadFile(t, content); !bad.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}
