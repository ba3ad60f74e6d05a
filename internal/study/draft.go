package study

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/overrule/overrule/internal/base/output"
)

// ErrMadeMeanwhile means that another process gave the folder a store first.
var ErrMadeMeanwhile = errors.New("another command has made the study meanwhile")

// NeedsStore reports whether dir, which need not exist, has no store and can be given one.
// A store that is lost or damaged is still a store.
func NeedsStore(dir string) bool {
	return !hasDataDir(dir) && (!Exists(dir) || !isReadOnly(dir))
}

func hasDataDir(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, DataDir))
	return err == nil
}

// CreateFilled gives dir a store only if fill succeeds on it. The store is built apart and then
// moved into place, so a failure leaves nothing and removes nothing that another process wrote.
func CreateFilled(ctx context.Context, dir string, seed uint64, fill func(*Study) error) error {
	draft, err := os.MkdirTemp(nearestExisting(dir), DataDir+"-new-")
	if err != nil {
		return output.CannotWrite(dir, err)
	}
	defer os.RemoveAll(draft)
	s, err := Create(ctx, draft, seed)
	if err != nil {
		return err
	}
	if err := errors.Join(fill(s), s.Close()); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return output.CannotWrite(dir, err)
	}
	err = os.Rename(filepath.Join(draft, DataDir), filepath.Join(dir, DataDir))
	if err != nil && hasDataDir(dir) {
		return ErrMadeMeanwhile
	}
	return err
}

// nearestExisting is dir, or the nearest folder above it that exists.
func nearestExisting(dir string) string {
	dir = filepath.Clean(dir)
	_, err := os.Stat(dir)
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		return nearestExisting(parent)
	}
	return dir
}

// Enclosing finds the nearest study above dir, and gives its path from the working folder.
func Enclosing(dir string) (path string, found bool) {
	absolute, err := filepath.Abs(dir)
	for err == nil && filepath.Dir(absolute) != absolute {
		absolute, dir = filepath.Dir(absolute), filepath.Join(dir, "..")
		if Exists(absolute) {
			return dir, true
		}
	}
	return "", false
}
