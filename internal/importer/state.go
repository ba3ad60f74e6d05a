package importer

import (
	"path"
	"slices"
)

// fileState says what an import has done with a file. A file's state only ever rises.
type fileState uint8

const (
	available   fileState = iota
	inRunFolder           // lies in a run's folder, so it is no run of its own
	attached              // went into a run as a screenshot or a file left behind
	taken                 // is a format's own file, and never attached
)

// Available lists, in order, the files that are neither taken nor in a run's folder.
func (t *Tree) Available() []string { return t.filesIn(available) }

// Unattached lists the files in runs' folders that were neither taken nor attached.
func (t *Tree) Unattached() []string { return t.filesIn(inRunFolder) }

func (t *Tree) filesIn(wanted fileState) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.files), func(name string) bool {
		return t.states[name] != wanted
	})
}

// Take marks files, or whole folders, as a format's own. They are never attached to a run.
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

// filesUnder returns the listed files that lie in dir.
func (t *Tree) filesUnder(dir string) []string {
	if dir == "." || path.Base(dir) == ".." {
		return t.files
	}
	from, _ := slices.BinarySearch(t.files, dir+"/")
	to, _ := slices.BinarySearch(t.files, dir+"0") // '0' is the character after '/'
	return t.files[from:to]
}
