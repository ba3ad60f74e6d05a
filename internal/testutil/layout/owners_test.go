package layout

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// owners are calls that only some packages may make, since others would get a rule wrong.
var owners = []struct {
	why, call string
	packages  []string
}{
	{
		"a raw table has no thresholds, panels or sets", ".RawTable(",
		[]string{"internal/study", "internal/workspace$"},
	},
	{
		"a judge's name is parsed and printed by its type", `"@"`,
		[]string{"internal/data/verdict", "internal/base"},
	},
}

func TestOnlyOwnersMakeTheirCalls(t *testing.T) {
	found := map[string]bool{}
	err := fs.WalkDir(os.DirFS(root), "internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(root + path)
		for _, owner := range owners {
			if !strings.Contains(string(source), owner.call) {
				continue
			}
			found[owner.call] = true
			if !under(filepath.ToSlash(filepath.Dir(path)), owner.packages) {
				t.Errorf("%s has %s, but %s", path, owner.call, owner.why)
			}
		}
		return err
	})
	if err != nil || len(found) != len(owners) {
		t.Errorf("%v; of %d calls, found only %v", err, len(owners), found)
	}
}

func TestArchitectureNamesOnlyFilesThatExist(t *testing.T) {
	page, err := os.ReadFile(root + "ARCHITECTURE.md")
	if err != nil {
		t.Fatal(err)
	}
	paths := regexp.MustCompile("`(?:internal/)?([a-z_]+/(?:[a-z_/]*/|[a-z_/]+\\.go)?)`")
	named := map[string]bool{}
	for _, match := range paths.FindAllStringSubmatch(string(page), -1) {
		named[match[1]] = true
		_, inInternal := os.Stat(root + "internal/" + match[1])
		_, atRoot := os.Stat(root + match[1])
		if inInternal != nil && atRoot != nil {
			t.Errorf("there is no %s", match[1])
		}
	}
	for _, stage := range stages {
		if !named[stage+"/"] {
			t.Errorf("the stage %s is not named", stage)
		}
	}
}
