package attach_test

import (
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/attach"
)

func TestAFileNameMustBeUTF8(t *testing.T) {
	var content run.Content
	r := attach.Attacher{Blobs: blob.Dir(t.TempDir())}
	r.AddBytes(&content, "café.txt", []byte("menu"))
	if r.Err != nil {
		t.Fatal(r.Err)
	}
	r.AddBytes(&content, "caf\xe9.txt", []byte("menu"))
	if r.Err == nil || !strings.Contains(r.Err.Error(), `"caf\xe9.txt", left behind by the run, is not UTF-8`) {
		t.Errorf("a Latin-1 name gave the error %v", r.Err)
	}
	if len(content.Files) != 1 || content.Files[0].Path != "café.txt" {
		t.Errorf("the files are %v, want only café.txt", content.Files)
	}
}
