// Package generated keeps the files that tests write from the code up to date. A test fails
// while its file is stale, and rewrites it when given -update. This rewrites schemas/results
// and every generated page of docs/reference:
//
//	go generate ./internal/testutil/generated
package generated

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overrule/overrule/internal/testutil/must"
)

//go:generate go test -vet=off ../../cli ../../data/config ../../data/finding ../resultschema -run ^TestGenerated -update

// Update is the flag -update.
var Update = flag.Bool("update", false, "rewrite generated pages, schemas and golden files")

// File holds the file at path to want.
func File(t testing.TB, path, want string) {
	t.Helper()
	if *Update {
		must.Succeed(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	if diff := cmp.Diff(string(got), want); err != nil || diff != "" {
		t.Errorf("%s is out of date: run go generate ./internal/testutil/generated\n%s",
			filepath.Base(path), diff)
	}
}

// Page holds the marked regions of a Markdown page to the texts of the same names.
// What lies outside the regions is written by hand, and is kept.
func Page(t testing.TB, path string, regions map[string]string) {
	t.Helper()
	page, err := os.ReadFile(path)
	must.Succeed(t, err)
	want, err := fill(string(page), regions)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	File(t, path, want)
}

const (
	regionStart = "<!-- generated: "
	regionEnd   = "<!-- end generated -->"
)

func fill(page string, regions map[string]string) (string, error) {
	starts, ends := strings.Count(page, regionStart), strings.Count(page, regionEnd)
	if starts != len(regions) || ends != len(regions) {
		return "", fmt.Errorf("%d regions start and %d end, want %d", starts, ends, len(regions))
	}
	for name, text := range regions {
		start := regionStart + name + " -->"
		before, rest, started := strings.Cut(page, start)
		old, after, ended := strings.Cut(rest, regionEnd)
		if !started || !ended || strings.Contains(old, regionStart) {
			return "", fmt.Errorf("no region runs from %s to %s", start, regionEnd)
		}
		page = before + start + "\n\n" + strings.TrimSpace(text) + "\n\n" + regionEnd + after
	}
	return page, nil
}
