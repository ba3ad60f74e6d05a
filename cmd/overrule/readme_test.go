//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/must"
	"github.com/overrule/overrule/internal/testutil/need"
)

// The corpus has the published file unchanged, under another name.
func TestTheFindingInTheReadme(t *testing.T) {
	dir := t.TempDir()
	must.Succeed(t, os.Symlink(need.Corpus(t, "verdicts", "sgv.csv"), filepath.Join(dir, "verifications.csv")))
	readme, err := os.ReadFile(filepath.Join(repositoryRoot, "README.md"))
	must.Succeed(t, err)
	score := regexp.MustCompile("(?m)^overrule score verifications.csv[^`]*").Find(readme)
	if score == nil {
		t.Fatal("the README has no command for its finding")
	}
	printed := shell(t, dir, strings.TrimSpace(string(score))+" --details")
	prose := strings.Join(strings.Fields(string(readme)), " ")
	for said, shown := range map[string]string{
		"judging 1,791 runs":                              "1,791 runs of",
		"passed 589 of the 988 runs that had failed: 60%": "589 of 988",
		"(95% confidence interval 56% to 63%)":            "60% of failed runs (95% confidence interval 56% to 63%)",
		"93% of the successful runs":                      "93% of successful ones",
	} {
		if !strings.Contains(prose, said) || !strings.Contains(printed, shown) {
			t.Errorf("the README must say %q, and the command print %q:\n%s", said, shown, printed)
		}
	}
}
