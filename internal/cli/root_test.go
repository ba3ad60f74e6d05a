package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestMistakesInTheCommandLineExit2(t *testing.T) {
	for want, args := range map[string][]string{
		"unknown command":   {"scoer"},
		"unknown flag":      {"init", "--nope"},
		"--format is":       {"init", "--format", "xml"},
		"such as 0.95":      {"init", "--confidence", "95"},
		"say what to":       {"export"},
		"cannot write here": {"init", "-o", filepath.Join(t.TempDir(), "absent", "out")},
	} {
		r := overrule(t, append(args, "-C", t.TempDir())...).exits(t, 2, want)
		if strings.Count(r.stderr, "\n") != 1 {
			t.Errorf("%v: not one line:\n%s", args, r.stderr)
		}
	}
}

func TestTheHelpShowsTheMainPathFirst(t *testing.T) {
	var listed []string
	for _, match := range regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(overrule(t, "--help").stdout, 7) {
		listed = append(listed, match[1])
	}
	if got := strings.Join(listed, " "); got != "import judge probe label score improve reward" {
		t.Errorf("the help starts with %s", got)
	}
}

func TestInitKeepsWhatIsThere(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	if r := overrule(t, "init", "-C", dir, "--seed", "7", "--format", "json").exits(t, 0); !r.get(t, "config_written").Bool() {
		t.Error("no config was written")
	}
	path := writeFile(t, dir, "overrule.yaml", "# mine\n")
	if r := overrule(t, "init", "-C", dir, "--seed", "8", "--format", "json").exits(t, 0, "keeps the seed 7"); r.get(t, "seed").Int() != 7 {
		t.Error("the seed changed")
	}
	if data, err := os.ReadFile(path); err != nil || string(data) != "# mine\n" {
		t.Errorf("the config is now %q, %v", data, err)
	}
}
