package importer

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/importer/attach"
)

// Tree is the folder that the user named, or the folder of the file that they
// named. Names within it have forward slashes. A format may look for a run's
// task and outcome above it, by a name that starts with "..".
type Tree struct {
	// NamedFile is the one file that the user named, or empty for a folder.
	NamedFile string
	// FormatNamed says that the user named the format, too.
	FormatNamed bool
	// Alias, if set, stands for the named file in messages.
	Alias string

	root               *os.Root
	displayDir, absDir string
	files              []string
	shapes             map[string]Shape

	mu     sync.Mutex
	states map[string]fileState
}

type fileState uint8

const (
	available   fileState = iota
	inRunFolder           // lies in a run's folder, so it is no run of its own
	attached              // went into a run as a screenshot or a file left behind
	taken                 // is a format's own file, and never attached
)

// OpenTree lists a folder, or stands for one file.
func OpenTree(name string) (*Tree, error) {
	t := &Tree{displayDir: name, states: map[string]fileState{}, shapes: map[string]Shape{}}
	info, err := os.Stat(name)
	if err == nil && !info.IsDir() {
		t.displayDir, t.NamedFile = filepath.Dir(name), filepath.Base(name)
		t.files = []string{t.NamedFile}
	}
	if err == nil {
		t.absDir, err = filepath.Abs(t.displayDir)
	}
	if err == nil {
		t.root, err = os.OpenRoot(t.displayDir)
	}
	if err != nil {
		return nil, bad.At(name, 0, "%w", withoutPath(err))
	}
	if t.NamedFile == "" {
		if err := t.list(); err != nil {
			return nil, errors.Join(err, t.Close())
		}
	}
	return t, nil
}

func (t *Tree) list() error {
	err := fs.WalkDir(os.DirFS(t.absDir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == ".":
			return bad.At(t.displayDir, 0, "%w", withoutPath(err))
		case err != nil || !entry.IsDir():
			t.files = append(t.files, name)
		case attach.InVersionControl(name) || entry.Name() == ".overrule" || entry.Name() == "__MACOSX":
			return fs.SkipDir
		}
		return nil
	})
	t.files = slices.DeleteFunc(t.files, isAppleDouble)
	slices.Sort(t.files)
	return err
}

// isAppleDouble tells the copy of each file's attributes that macOS writes onto foreign disks and into archives.
func isAppleDouble(name string) bool { return strings.HasPrefix(path.Base(name), "._") }

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Close ends the use of the tree.
func (t *Tree) Close() error { return t.root.Close() }

// IsForced reports whether the user named this file together with its format, so that nothing need be detected.
func (t *Tree) IsForced(name string) bool { return t.FormatNamed && name == t.NamedFile }

// DisplayPath is a name as the user would type it.
func (t *Tree) DisplayPath(name string) string {
	if t.Alias != "" && name == t.NamedFile {
		return t.Alias
	}
	return filepath.Join(t.displayDir, filepath.FromSlash(name))
}

// Join is path.Join, except that a name which leaves the tree and comes back is the name within it.
func (t *Tree) Join(parts ...string) string {
	name := path.Join(parts...)
	if strings.HasPrefix(name, "../") {
		if shortest, err := filepath.Rel(t.absDir, filepath.Join(t.absDir, name)); err == nil {
			return filepath.ToSlash(shortest)
		}
	}
	return name
}

// PathParts lists the names along the whole path to name, from the top. Layouts
// put a task or a model there, wherever the imported folder starts.
func (t *Tree) PathParts(name string) []string {
	return strings.Split(filepath.ToSlash(filepath.Join(t.absDir, name)), "/")
}

// BaseAbove is the name of the file or folder that lies so many levels above name.
func (t *Tree) BaseAbove(name string, above int) string {
	folders := t.PathParts(name)
	return folders[max(len(folders)-1-above, 0)]
}

// Available lists, in order, the files that no format has taken or covered.
func (t *Tree) Available() []string { return t.filesIn(available) }

// Unattached lists the files in runs' folders that went into no run.
func (t *Tree) Unattached() []string { return t.filesIn(inRunFolder) }

func (t *Tree) filesIn(wanted fileState) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.files), func(name string) bool { return t.states[name] != wanted })
}

// Take marks files as a format's own, and all that lies in those that are folders.
func (t *Tree) Take(names ...string) {
	for _, name := range names {
		t.mark(taken, name)
		t.mark(taken, t.filesUnder(name)...)
	}
}

// MarkRunFolder keeps later formats out of a run's folder. Its files can still be attached.
func (t *Tree) MarkRunFolder(dir string) { t.mark(inRunFolder, t.filesUnder(dir)...) }

func (t *Tree) mark(to fileState, names ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, name := range names {
		t.states[name] = max(t.states[name], to)
	}
}

// allowAttaching allows a file to be attached unless it, or a folder above it, was taken.
func (t *Tree) allowAttaching(name string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for within := name; within != "."; within = path.Dir(within) {
		if t.states[within] == taken {
			return false
		}
	}
	t.states[name] = attached
	return true
}

// filesUnder is the part of the listing that lies in dir.
func (t *Tree) filesUnder(dir string) []string {
	if dir == "." || path.Base(dir) == ".." {
		return t.files
	}
	from, _ := slices.BinarySearch(t.files, dir+"/")
	to, _ := slices.BinarySearch(t.files, dir+string(rune('/'+1)))
	return t.files[from:to]
}
