package release

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
)

type file struct {
	name  string
	write func(io.Writer) error
}

func writeFiles(dir string, files []file) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, f := range files {
		out, err := os.Create(filepath.Join(dir, f.name))
		if err != nil {
			return err
		}
		sum := sha256.New()
		buffered := bufio.NewWriter(io.MultiWriter(out, sum))
		if err := errors.Join(f.write(buffered), buffered.Flush(), out.Close()); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sum.Sum(nil), f.name)
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o644)
}

func writeLine(w io.Writer, value any) error {
	line, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}

// fillWhole has fill write to a scratch folder inside dir, whose entries then move up,
// so that a failure leaves no partial release.
func fillWhole(dir string, fill func(scratch string) error) error {
	scratch := filepath.Join(dir, ".partial")
	if err := os.MkdirAll(scratch, 0o755); err != nil {
		return bad.At(dir, 0, "cannot write here: %w", errors.Unwrap(err))
	}
	if err := fill(scratch); err != nil {
		return errors.Join(err, os.RemoveAll(scratch))
	}
	entries, err := os.ReadDir(scratch)
	for _, entry := range entries {
		name := entry.Name()
		err = errors.Join(err, os.Rename(filepath.Join(scratch, name), filepath.Join(dir, name)))
	}
	return errors.Join(err, os.Remove(scratch))
}

// checkEmpty refuses anything but an empty folder or a name that is not taken.
func checkEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return bad.At(dir, 0,
			"a release needs a new or an empty folder, so that nothing of another is left in it")
	}
	return nil
}
