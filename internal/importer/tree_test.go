package importer_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer"
)

// folderOf writes files, given as names and contents in turn, into a new folder.
func folderOf(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func openTree(t *testing.T, dir string, formats ...importer.Format) *importer.Tree {
	t.Helper()
	tree, err := importer.OpenTree(dir, formats...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tree.Close() })
	return tree
}

func expectNames(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: %q, want %q", what, got, want)
	}
}

func TestATreeListsNoHistoryAndNoAttributeFiles(t *testing.T) {
	tree := openTree(t, folderOf(t,
		"b.json", "", "a/c.json", "", "._b.json", "",
		".git/config", "", "__MACOSX/b.json", "", ".overrule/study.db", ""))
	expectNames(t, "available", tree.Available(), "a/c.json", "b.json")
}

func TestATakenFileIsNeitherOfferedNorAttached(t *testing.T) {
	tree := openTree(t, folderOf(t,
		"run1/verifier/reward.txt", "1", "run1/out/a.txt", "a", "run1/log.txt", "",
		"run1.txt", "", "run10/b.txt", ""))
	tree.MarkRunFolder("run1")
	tree.Take("run1/verifier")
	expectNames(t, "available", tree.Available(), "run1.txt", "run10/b.txt")

	var content run.Content
	attacher := (&importer.Reader{Tree: tree, Blobs: new(blob.Memory)}).NewAttacher("run1")
	attacher.AddPath(&content, "out")
	attacher.AddPath(&content, "verifier")
	if len(content.Files) != 1 || content.Files[0].Path != "a.txt" {
		t.Errorf("attached %v, want only a.txt", content.Files)
	}
	expectNames(t, "unattached", tree.Unattached(), "run1/log.txt")
}

func TestAShapeEndsAtTheRunsOfAListedFormat(t *testing.T) {
	dir := folderOf(t, "a.json", `{"Name": "x", "games": [{}], "after": 1}`)
	if shape := openTree(t, dir).Shape("a.json"); !shape.Has("name", "games", "after") {
		t.Errorf("with no format the shape is %v, want all three keys", shape)
	}
	shape := openTree(t, dir, importer.Format{RunsKey: "games"}).Shape("a.json")
	if !shape.Has("name") || !shape.HasList("games") || shape.Has("after") {
		t.Errorf("the shape is %v, want only name and the list games", shape)
	}
}

func TestAPointerOfGitLFSIsNamed(t *testing.T) {
	tree := openTree(t, folderOf(t, "a.json", "version https://git-lfs.github.com/spec/v1\n"))
	err := tree.ReadText("a.json", func(string, io.Reader) error { return nil })
	if !strings.Contains(fmt.Sprint(err), "git lfs pull") {
		t.Errorf("got %v, want the advice to fetch the file", err)
	}
}
