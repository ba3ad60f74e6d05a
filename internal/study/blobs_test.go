package study

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/overrule/overrule/internal/base/blob"
)

func nothing(*Tx) error { return nil }

// reopen is another process's view of the study.
func reopen(t *testing.T, s *Study) *Study {
	t.Helper()
	other, err := Open(t.Context(), s.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = other.Close() })
	return other
}

func put(t *testing.T, s *Study, text string) string {
	t.Helper()
	hash, err := s.Blobs.Put([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return hash
}

func wantBlob(t *testing.T, from blob.Getter, text string) {
	t.Helper()
	if data, err := from.Get(blob.Hash([]byte(text))); err != nil || string(data) != text {
		t.Errorf("read %.20q, want %.20q: %v", data, text, err)
	}
}

func TestEveryBlobIsStoredByTheNextUpdate(t *testing.T) {
	s := newStudy(t)
	texts := []string{"", "a reply", "\x89PNG", strings.Repeat("x", maxPackedBytes+1)}
	for i := range maxWaitingBytes/maxPackedBytes + 2 {
		texts = append(texts, fmt.Sprintf("%*d", maxPackedBytes, i))
	}
	for _, text := range texts {
		put(t, s, text)
		wantBlob(t, s.Blobs, text)
	}
	if s.Blobs.waitingBytes > maxWaitingBytes+maxPackedBytes {
		t.Errorf("%d bytes wait in memory", s.Blobs.waitingBytes)
	}
	if err := s.Update(t.Context(), func(*Tx) error { return errors.New("given up") }); err == nil {
		t.Fatal("no error")
	}
	update(t, s, nothing)
	update(t, reopen(t, s), func(tx *Tx) error {
		for _, text := range texts {
			wantBlob(t, tx.Blobs(), text)
		}
		return nil
	})
	if _, err := s.Blobs.Get(blob.Hash([]byte("never put"))); !errors.Is(err, fs.ErrNotExist) || s.Blobs.waitingBytes != 0 {
		t.Errorf("%v, with %d bytes waiting", err, s.Blobs.waitingBytes)
	}
}

func TestAFileLeftShortDoesNotHideThePackedText(t *testing.T) {
	s := newStudy(t)
	hash, err := s.Blobs.dir.Put([]byte("a prompt"))
	if err == nil {
		err = os.Truncate(filepath.Join(string(s.Blobs.dir), hash[:2], hash[2:]), 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Blobs.Get(hash); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Error(err)
	}
	put(t, s, "a prompt")
	update(t, s, nothing)
	wantBlob(t, reopen(t, s).Blobs, "a prompt")
}

func TestProcessesShareThePackAndStoreATextOnce(t *testing.T) {
	s := newStudy(t)
	const texts = 50
	var writers errgroup.Group
	for _, process := range []*Study{s, s, reopen(t, s)} {
		writers.Go(func() (err error) {
			for i := 0; i < texts && err == nil; i++ {
				_, err = process.Blobs.Put(fmt.Appendf(nil, "text %02d", i))
				err = errors.Join(err, process.Update(t.Context(), nothing))
			}
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		t.Fatal(err)
	}
	for i := range texts {
		wantBlob(t, s.Blobs, fmt.Sprintf("text %02d", i))
	}
	if pack, err := os.ReadFile(string(s.Blobs.pack)); err != nil || len(pack) != texts*len("text 00") {
		t.Errorf("the pack has %d bytes: %v", len(pack), err)
	}
}

func TestADamagedPackIsNoticedAndMended(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"cut short": func(pack []byte) []byte { return pack[:4] },
		"emptied":   func([]byte) []byte { return nil },
		"changed":   bytes.ToUpper,
	} {
		s := newStudy(t)
		hash := put(t, s, "a prompt")
		update(t, s, nothing)
		if err := os.WriteFile(string(s.Blobs.pack), damage([]byte("a prompt")), 0o644); err != nil {
			t.Fatal(err)
		}
		put(t, s, "a later reply")
		update(t, s, nothing)
		wantBlob(t, s.Blobs, "a later reply")
		if _, err := s.Blobs.Get(hash); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: %v", name, err)
		}
		put(t, s, "a prompt")
		update(t, s, nothing)
		wantBlob(t, reopen(t, s).Blobs, "a prompt")
	}
}
