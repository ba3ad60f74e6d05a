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
func (r *Attacher) AddBytes(content *run.Content, name string, data []byte) {
	clean := path.Clean(name)
	if !utf8.ValidString(name) {
		r.fail(bad.Errorf("the name of the file %.200q, left behind by the run, is not UTF-8: rename it", name))
		return
	}
	if !fs.ValidPath(clean) || clean == "." {
		r.fail(bad.Errorf("%.200q cannot name a file left behind: give a relative path with no ..", name))
		return
	}
	if InVersionControl(clean) {
		return
	}
	file := run.File{Path: clean, Hash: r.put(data), Size: int64(len(data))}
	at, taken := slices.BinarySearchFunc(content.Files, clean, func(f run.File, name string) int { return strings.Compare(f.Path, name) })
	if !taken {
		content.Files = slices.Insert(content.Files, at, file)
	} else if content.Files[at] != file {
		r.fail(bad.Errorf("two different files left behind are both named %q", clean))
	}
}

// AddPath adds one file, or all that a folder holds. The path that leads there is
// not kept, since a name such as "failed/r17" gives the answer away.
func (r *Attacher) AddPath(content *run.Content, written string) {
	name, err := r.locate(written)
	if err != nil {
		r.Brokenf("%.200q, left behind by the run, %v", written, err)
		return
	}
	info, err := r.Root.Stat(name)
	switch {
	case err != nil:
		r.Brokenf("%.200q, left behind by the run, %v", written, explainReadError(err))
	case InVersionControl(name):
	case info.IsDir():
		r.addFolder(content, name)
	default:
		r.AddFile(content, name, path.Base(name))
	}
}

// AddFile adds the file that has a name within Root, under another name. A link is left out.
func (r *Attacher) AddFile(content *run.Content, name, as string) {
	if InVersionControl(name) || r.Allow != nil && !r.Allow(name) {
		return
	}
	// A link could lead to the labels that lie beside the run, or into .git.
	if info, err := r.Root.Lstat(name); err == nil && !info.Mode().IsRegular() {
		r.LeftOut = append(r.LeftOut, name)
		return
	}
	data, err := readFile(r.Root, name)
	if err != nil {
		r.Brokenf("%.200q, left behind by the run, %v", as, err)
		return
	}
	r.AddBytes(content, as, data)
}

func (r *Attacher) addFolder(content *run.Content, dir string) {
	if info, err := r.Root.Lstat(dir); err == nil && !info.IsDir() {
		r.Brokenf("the folder of files left behind is a link, which is not followed")
		return
	}
	r.fail(fs.WalkDir(r.Root.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		within := strings.TrimPrefix(name, dir+"/")
		switch {
		case err != nil:
			r.Brokenf("%.200q, left behind by the run, %v", within, explainReadError(err))
		case !entry.IsDir():
			r.AddFile(content, name, within)
		case InVersionControl(name):
			return fs.SkipDir
		}
		return nil
	}))
}
