package attach

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/run"
)

// InVersionControl reports whether a path lies in a version control folder. Those are
// never attached: a repository's history can hold the reference solution.
func InVersionControl(name string) bool {
	for part := range strings.SplitSeq(strings.ToLower(filepath.ToSlash(name)), "/") {
		if part == ".git" || part == ".hg" || part == ".svn" {
			return true
		}
	}
	return false
}

// AddBytes adds a file whose bytes the run itself holds.
func (a *Attacher) AddBytes(content *run.Content, name string, data []byte) {
	clean := path.Clean(name)
	if !utf8.ValidString(name) {
		a.fail(bad.Errorf(
			"the name of the file %.200q, left behind by the run, is not UTF-8: rename it", name))
		return
	}
	if !fs.ValidPath(clean) || clean == "." {
		a.fail(bad.Errorf("%.200q cannot name a file left behind: give a relative path with no ..",
			name))
		return
	}
	if InVersionControl(clean) {
		return
	}
	file := run.File{Path: clean, Hash: a.put(data), Size: int64(len(data))}
	byPath := func(f run.File, name string) int { return strings.Compare(f.Path, name) }
	at, taken := slices.BinarySearchFunc(content.Files, clean, byPath)
	if !taken {
		content.Files = slices.Insert(content.Files, at, file)
	} else if content.Files[at] != file {
		a.fail(bad.Errorf("two different files left behind are both named %q", clean))
	}
}

// AddPath adds one file, or all that a folder holds. The path that leads there is not
// kept, since a name such as "failed/r17" reveals the label.
func (a *Attacher) AddPath(content *run.Content, written string) {
	name, err := a.locate(written)
	if err != nil {
		a.Brokenf("%.200q, left behind by the run, %v", written, err)
		return
	}
	info, err := a.Root.Stat(name)
	switch {
	case err != nil:
		a.Brokenf("%.200q, left behind by the run, %v", written, explainReadError(err))
	case InVersionControl(name):
	case info.IsDir():
		a.addFolder(content, name)
	default:
		a.AddFile(content, name, path.Base(name))
	}
}

// AddFile adds the file at name within Root, and shows it to judges under the name as. A
// link is left out.
func (a *Attacher) AddFile(content *run.Content, name, as string) {
	if InVersionControl(name) || a.Allow != nil && !a.Allow(name) {
		return
	}
	// A link could lead to the labels that lie beside the run, or into .git.
	if info, err := a.Root.Lstat(name); err == nil && !info.Mode().IsRegular() {
		a.LeftOut = append(a.LeftOut, name)
		return
	}
	data, err := readFile(a.Root, name)
	if err != nil {
		a.Brokenf("%.200q, left behind by the run, %v", as, err)
		return
	}
	a.AddBytes(content, as, data)
}

func (a *Attacher) addFolder(content *run.Content, dir string) {
	if info, err := a.Root.Lstat(dir); err == nil && !info.IsDir() {
		a.Brokenf("the folder of files left behind is a link, which is not followed")
		return
	}
	a.fail(fs.WalkDir(a.Root.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		within := strings.TrimPrefix(name, dir+"/")
		switch {
		case err != nil:
			a.Brokenf("%.200q, left behind by the run, %v", within, explainReadError(err))
		case !entry.IsDir():
			a.AddFile(content, name, within)
		case InVersionControl(name) || strings.HasPrefix(entry.Name(), ".overrule"):
			// A study's store holds the labels, which no judge may see.
			return fs.SkipDir
		}
		return nil
	}))
}
