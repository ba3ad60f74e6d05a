// Package attach puts a run's screenshots and the files it left behind into the
// blob store. It reads only from inside one folder, links included.
package attach

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
)

// maxFileBytes is the largest screenshot or file left behind, in bytes.
const maxFileBytes = 128 << 20

// Attacher attaches things to one run. What is named but cannot be had goes into
// Broken, and what stops the run from being read at all into Err.
type Attacher struct {
	Blobs blob.Putter
	// Root is the folder that may be read. Without one, only inline data is allowed.
	Root *os.Root
	// Dir is the folder within Root that paths start from.
	Dir string
	// Strict makes a path that leaves Dir an error.
	Strict bool
	// Admit, if set, is asked about each file by its name within Root before it is read.
	Allow func(name string) bool

	// Broken is for run.Content.Broken. It names paths as the run wrote them,
	// so it does not depend on where the folder lies.
	Broken []string
	// LeftOut names the links and special files among those left behind, which were not read.
	LeftOut []string
	Err     error
}

// Brokenf records that a part of the evidence is lost.
func (r *Attacher) Brokenf(format string, args ...any) {
	if loss := fmt.Sprintf(format, args...); !slices.Contains(r.Broken, loss) {
		r.Broken = append(r.Broken, loss)
	}
}

func (r *Attacher) fail(err error) {
	if r.Err == nil {
		r.Err = err
	}
}

// ErrStore marks a failure of the blob store, which is no fault of the run.
var ErrStore = errors.New("storing a screenshot or file")

func (r *Attacher) put(data []byte) string {
	hash, err := r.Blobs.Put(data)
	if err != nil {
		r.fail(fmt.Errorf("%w: %w", ErrStore, err))
	}
	return hash
}

var errOutside = errors.New("lies outside the imported folder")

// locate turns a path that a run wrote into a name within Root.
func (r *Attacher) locate(written string) (string, error) {
	slashed := strings.ReplaceAll(written, `\`, "/")
	switch {
	case r.Root == nil:
		r.fail(bad.Errorf("%.80q is a path, and only inline data such as a data: URL can be read here", written))
		return "", errOutside
	case r.Strict && !filepath.IsLocal(slashed):
		r.fail(bad.Errorf("the path %.200q leaves the file's folder: paths are relative to the file and stay inside its folder", written))
		return "", errOutside
	case path.IsAbs(slashed) || !filepath.IsLocal(path.Join(r.Dir, slashed)):
		return "", errOutside
	}
	return path.Join(r.Dir, slashed), nil
}

// readFile returns a regular file. Its error completes a sentence that starts with the file's name.
func readFile(root *os.Root, name string) ([]byte, error) {
	info, err := root.Stat(name)
	switch {
	case err != nil:
		return nil, explainReadError(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("is not a regular file")
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("is larger than the limit of %d MiB", maxFileBytes>>20)
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, explainReadError(err)
	}
	defer file.Close()
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, explainReadError(err)
	}
	return data, nil
}

func explainReadError(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("is absent")
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
}
