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
	// Named is the one file that the user named, or empty for a folder.
	Named string
	// Forced says that the user named the format, too.
	Forced bool
	// Alias, if set, stands for the named file in messages.
	Alias string

	root       *os.Root
	shown, abs string
	files      []string
	shapes     map[string]Shape

	mu    sync.Mutex
	state map[string]state
}

type state uint8

const (
	free     state = iota
	covered        // lies in a run's folder, so it is no run of its own
	attached       // went into a run as a screenshot or a file left behind
	taken          // is a format's own file, and never attached
)

// OpenTree lists a folder, or stands for one file.
func OpenTree(name string) (*Tree, error) {
	t := &Tree{shown: name, state: map[string]state{}, shapes: map[string]Shape{}}
	info, err := os.Stat(name)
	if err == nil && !info.IsDir() {
		t.shown, t.Named = filepath.Dir(name), filepath.Base(name)
		t.files = []string{t.Named}
	}
	if err == nil {
		t.abs, err = filepath.Abs(t.shown)
	}
	if err == nil {
		t.root, err = os.OpenRoot(t.shown)
	}
	if err != nil {
		return nil, bad.At(name, 0, "%w", cause(err))
	}
	if t.Named == "" {
		if err := t.list(); err != nil {
			return nil, errors.Join(err, t.Close())
		}
	}
	return t, nil
}

func (t *Tree) list() error {
	err := fs.WalkDir(os.DirFS(t.abs), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == ".":
			return bad.At(t.shown, 0, "%w", cause(err))
		case err != nil || !entry.IsDir():
			t.files = append(t.files, name)
		case attach.History(name) || entry.Name() == ".overrule" || entry.Name() == "__MACOSX":
			return fs.SkipDir
		}
		return nil
	})
	t.files = slices.DeleteFunc(t.files, twin)
	slices.Sort(t.files)
	return err
}

// twin tells the copy of each file's attributes that macOS writes onto foreign disks and into archives.
func twin(name string) bool { return strings.HasPrefix(path.Base(name), "._") }

func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Close ends the use of the tree.
func (t *Tree) Close() error { return t.root.Close() }

// Chosen reports whether the user named this file together with its format, so that nothing need be detected.
func (t *Tree) Chosen(name string) bool { return t.Forced && name == t.Named }

// Show is a name as the user would type it.
func (t *Tree) Show(name string) string {
	if t.Alias != "" && name == t.Named {
		return t.Alias
	}
	return filepath.Join(t.shown, filepath.FromSlash(name))
}

// Join is path.Join, except that a name which leaves the tree and comes back is the name within it.
func (t *Tree) Join(parts ...string) string {
	name := path.Join(parts...)
	if strings.HasPrefix(name, "../") {
		if shortest, err := filepath.Rel(t.abs, filepath.Join(t.abs, name)); err == nil {
			return filepath.ToSlash(shortest)
		}
	}
	return name
}

// Folders lists the names along the whole path to name, from the top. Layouts
// put a task or a model there, wherever the imported folder starts.
func (t *Tree) Folders(name string) []string {
	return strings.Split(filepath.ToSlash(filepath.Join(t.abs, name)), "/")
}

// Base is the name of the file or folder that lies so many levels above name.
func (t *Tree) Base(name string, above int) string {
	folders := t.Folders(name)
	return folders[max(len(folders)-1-above, 0)]
}

// Free lists, in order, the files that no format has taken or covered.
func (t *Tree) Free() []string { return t.in(free) }

// Unread lists the files in runs' folders that went into no run.
func (t *Tree) Unread() []string { return t.in(covered) }

func (t *Tree) in(wanted state) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.files), func(name string) bool { return t.state[name] != wanted })
}

// Take marks files as a format's own, and all that lies in those that are folders.
func (t *Tree) Take(names ...string) {
	for _, name := range names {
		t.mark(taken, name)
		t.mark(taken, t.listed(name)...)
	}
}

// Cover keeps later formats out of a run's folder. Its files can still be attached.
func (t *Tree) Cover(dir string) { t.mark(covered, t.listed(dir)...) }

func (t *Tree) mark(to state, names ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, name := range names {
		t.state[name] = max(t.state[name], to)
	}
}

// admit allows a file to be attached unless it, or a folder above it, was taken.
func (t *Tree) admit(name string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for within := name; within != "."; within = path.Dir(within) {
		if t.state[within] == taken {
			return false
		}
	}
	t.state[name] = attached
	return true
}

// listed is the part of the listing that lies in dir.
func (t *Tree) listed(dir string) []string {
	if dir == "." || path.Base(dir) == ".." {
		return t.files
	}
	from, _ := slices.BinarySearch(t.files, dir+"/")
	to, _ := slices.BinarySearch(t.files, dir+string(rune('/'+1)))
	return t.files[from:to]
}
