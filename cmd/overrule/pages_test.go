//go:build unix

package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/must"
)

var update = flag.Bool("update", false, "rewrite the pages' text blocks that have no …")

const repositoryRoot = "../.."

// otherPages are run like the guides, except that a text block may be any stretch of the output.
var otherPages = []string{
	"README.md",
	"cmd/overrule/testdata/sums/walk.md",
	"docs/reference/errors.md",
	"docs/reference/measuring.md",
	"docs/reference/probes.md",
	"docs/reference/thresholds.md",
	"docs/reference/training.md",
	"docs/reference/your-own-logs.md",
}

func guides(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(repositoryRoot, "docs/guides/*.md"))
	must.Succeed(t, err)
	return paths
}

// TestPages runs the commands of the manual's pages. page_blocks_test.go says how to write one.
func TestPages(t *testing.T) {
	for _, path := range guides(t) {
		t.Run("guides/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			p := readPage(t, path)
			if p.skipped > 0 {
				t.Error("a guide may not have a block that is not run")
			}
			p.check(t, wholeOutput)
		})
	}
	for _, path := range otherPages {
		t.Run(strings.TrimPrefix(path, "docs/"), func(t *testing.T) {
			t.Parallel()
			readPage(t, filepath.Join(repositoryRoot, path)).check(t, anyStretch)
		})
	}
}

// check runs the page, and compares what it shows with what was printed.
func (p *page) check(t *testing.T, scope outputScope) {
	t.Helper()
	if len(p.steps) == 0 {
		t.Fatal("the page has no command")
	}
	var rewritten strings.Builder
	copied := 0
	for i, printed := range runSteps(t, p.steps) {
		for _, shown := range p.steps[i].shown {
			switch {
			case shows(shown.text, printed, scope):
			case *update && !strings.Contains(shown.text, ellipsis):
				rewritten.WriteString(p.text[copied:shown.start] + printed)
				copied = shown.start + len(shown.text)
			default:
				t.Errorf("after\n%s\nthe page shows\n%s\nand the commands print\n%s", p.steps[i].script, shown.text, printed)
			}
		}
	}
	if copied > 0 {
		must.Succeed(t, os.WriteFile(p.path, []byte(rewritten.String()+p.text[copied:]), 0o644))
	}
}
