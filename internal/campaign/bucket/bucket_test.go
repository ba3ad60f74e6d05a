package bucket

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/testutil/servertest"
)

func withKeys(t *testing.T, access, secret string) {
	t.Setenv("AWS_ACCESS_KEY_ID", access)
	t.Setenv("AWS_SECRET_ACCESS_KEY", secret)
	t.Setenv("AWS_SESSION_TOKEN", "")
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(t.TempDir(), "none"))
}

func open(t *testing.T, address string) *Bucket {
	t.Helper()
	b, err := Open(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// shareBytes holds two spellings of one bucket to the contract.
func shareBytes(t *testing.T, here, there *Bucket) {
	if here.String() != there.String() {
		t.Errorf("one bucket is both %s and %s", here, there)
	}
	for _, data := range [][]byte{{}, []byte("evidence"), bytes.Repeat([]byte("large "), 3<<20)} {
		hash, err := here.Put(data)
		if got, getErr := there.Get(hash); err != nil || getErr != nil || hash != blob.Hash(data) || !bytes.Equal(got, data) {
			t.Errorf("%d bytes came back as %d: %v, %v", len(data), len(got), err, getErr)
		}
	}
	absent := blob.Hash([]byte("absent"))
	_, blobErr := there.Get(absent)
	if _, err := there.ReadNote(t.Context(), "N1"); !errors.Is(err, fs.ErrNotExist) || !errors.Is(blobErr, fs.ErrNotExist) {
		t.Errorf("what is absent gave %v and %v", err, blobErr)
	}
	for _, text := range []string{"first", "second"} {
		err := here.WriteNote(t.Context(), "N1", []byte(text))
		if got, readErr := there.ReadNote(t.Context(), "N1"); err != nil || readErr != nil || string(got) != text {
			t.Errorf("the note %q came back as %q: %v, %v", text, got, err, readErr)
		}
	}
	if err := here.objects.write(t.Context(), blobKey(absent), []byte("other bytes")); err != nil {
		t.Fatal(err)
	}
	if _, err := there.Get(absent); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a damaged blob gave %v", err)
	}
	if err := here.WriteNote(t.Context(), "../N1", nil); err == nil {
		t.Error("a note's name may be a path")
	}
}

func TestAFolderIsShared(t *testing.T) {
	root := "file:///" + strings.TrimPrefix(filepath.ToSlash(t.TempDir()), "/")
	shareBytes(t, open(t, root+"/my share"), open(t, root+"/my%20share/"))
}

func TestAnS3BucketIsShared(t *testing.T) {
	server := servertest.StartS3(t)
	withKeys(t, servertest.AccessKey, servertest.SecretKey)
	shareBytes(t, open(t, server.URL("a/b")), open(t, server.URL("a/b/")+"&region=us-east-1"))

	t.Setenv("AWS_ENDPOINT_URL_S3", "http://"+server.Address)
	if got, err := open(t, "s3://"+servertest.Bucket+"/a/b").ReadNote(t.Context(), "N1"); string(got) != "second" {
		t.Errorf("with the endpoint in a variable, the note is %q: %v", got, err)
	}
	if _, err := open(t, server.URL("c")).ReadNote(t.Context(), "N1"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("another prefix shows the note: %v", err)
	}
	withKeys(t, servertest.AccessKey, "a-wrong-secret")
	if _, err := Open(t.Context(), server.URL("a/b")); err == nil || strings.Contains(err.Error(), "a-wrong-secret") {
		t.Errorf("a wrong key gave %v", err)
	}
}

func TestABadURLIsExplained(t *testing.T) {
	// No server listens on port 0, so nothing is reached even if a check is lost.
	t.Setenv("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:0")
	withKeys(t, "", "")
	for address, want := range map[string]string{
		"":                                "file:///FOLDER",
		"/mnt/shared":                     "file:///FOLDER",
		"gs://evals":                      "s3://BUCKET",
		"file://shared/overrule":          "three slashes",
		"file:shared":                     "three slashes",
		"s3://me:hunter2@evals":           "holds credentials",
		"s3://127.0.0.1:0/evals":          "?endpoint=",
		"s3://evals?secret=hunter2":       "no setting \"secret\"",
		"s3://evals?endpoint=127.0.0.1:0": "https://HOST:PORT",
		"s3://evals?credentials=hunter2":  "AWS_ACCESS_KEY_ID",
	} {
		_, err := Open(t.Context(), address)
		if !bad.Is(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v, want a word of %s", address, err, want)
		}
	}
}

type mute struct{ objects }

func (mute) write(ctx context.Context, _ string, _ []byte) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestAServerThatNeverAnswersIsSoonGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		start := time.Now()
		err := (&Bucket{objects: mute{}}).probe(ctx)
		if took := time.Since(start); err == nil || !strings.Contains(err.Error(), "no answer") || took > time.Minute {
			t.Errorf("after %s: %v", took, err)
		}
	})
}
