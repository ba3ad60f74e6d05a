package blob

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// The SHA-256 of "abc", from FIPS 180.
const abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

func TestDamagedBlobIsAnErrorUntilItIsPutAgain(t *testing.T) {
	dir := Dir(t.TempDir())
	if hash, err := dir.Put([]byte("abc")); err != nil || hash != abc {
		t.Fatalf("hash %s, %v", hash, err)
	}
	for _, damaged := range []string{"", "a", "abcdef", "\x00\x00\x00"} {
		if err := os.WriteFile(dir.path(abc), []byte(damaged), 0o644); err != nil {
			t.Fatal(err)
		}
		if data, err := dir.Get(abc); err == nil {
			t.Fatalf("read %q", data)
		}
		if _, err := dir.Put([]byte("abc")); err != nil {
			t.Fatal(err)
		}
		if data, err := dir.Get(abc); err != nil || string(data) != "abc" {
			t.Errorf("read %q, %v", data, err)
		}
	}
}

func TestBlobIsWholeForEachWhoPutsItAtOnce(t *testing.T) {
	dir := Dir(t.TempDir())
	for round := range byte(10) {
		data := bytes.Repeat([]byte{round + 1}, 1<<20)
		var writers sync.WaitGroup
		for range 8 {
			writers.Go(func() {
				hash, err := dir.Put(data)
				if err == nil {
					_, err = dir.Get(hash)
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
	}
}

func TestOnlyAHashNamesABlob(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "other"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"", "../other", abc + "\n", "00/../" + abc[6:]} {
		if _, err := Dir(filepath.Join(root, "blobs")).Get(name); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestStagedBlobReachesTheStoreOnCommit(t *testing.T) {
	dir := Dir(t.TempDir())
	stage, err := dir.Stage(filepath.Join(t.TempDir(), "stage [1]"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := stage.Put([]byte("abc")); err != nil {
		t.Fatal(err)
	}
	if _, err := dir.Get(abc); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("before the commit: %v", err)
	}
	if err := stage.Commit(); err != nil {
		t.Fatal(err)
	}
	if data, err := dir.Get(abc); err != nil || string(data) != "abc" {
		t.Errorf("read %q, %v", data, err)
	}
}
