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
	paths := regexp.MustCompile("`([a-z_./]+(?:/|\\.go))`")
	exists := func(path string) bool {
		_, err := os.Stat(root + path)
		return err == nil
	}
	named := map[string]bool{}
	for line := range strings.Lines(string(page)) {
		// In a table's row, a path may lie in the folder of the first column.
		folder := ""
		for i, match := range paths.FindAllStringSubmatch(line, -1) {
			path := match[1]
			named[path] = true
			if !exists("internal/"+folder+path) && (folder != "" || !exists(path)) {
				t.Errorf("there is no %s%s", folder, path)
			}
			if i == 0 && strings.HasPrefix(line, "| "+match[0]) && strings.HasSuffix(path, "/") &&
				!exists(path) {
				folder = path
			}
		}
	}
	for _, stage := range stages {
		if !named[stage+"/"] {
			t.Errorf("the stage %s is not named", stage)
		}
	}
}
