package harness

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// lookPath is exec.LookPath, but passes over the shims of version managers, which
// need the user's home folder to work.
func (f Finder) lookPath(name string) (string, error) {
	if strings.Contains(name, "/") {
		if path := f.absolute(name); isExecutable(path) {
			return path, nil
		}
		return "", fmt.Errorf("%s is not an executable file", f.absolute(name))
	}
	shim := ""
	for _, dir := range filepath.SplitList(f.Path) {
		path := filepath.Join(dir, name)
		switch {
		case !filepath.IsAbs(dir) || !isExecutable(path):
		case filepath.Base(dir) == "shims" || strings.HasSuffix(dir, "/.volta/bin"):
			shim = path
		default:
			return path, nil
		}
	}
	if shim != "" {
		return "", fmt.Errorf("%s is a version manager's shim, which cannot run in the sandbox",
			shim)
	}
	return "", fmt.Errorf("%s is not on PATH", name)
}

func (f Finder) absolute(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(f.Dir, path))
	}
	return filepath.Clean(path)
}

// Paths makes configured paths absolute.
func (f Finder) Paths(configured []string) []string {
	paths := make([]string, len(configured))
	for i, path := range configured {
		paths[i] = f.absolute(path)
	}
	return paths
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func isBinary(path string) bool { return bytes.HasPrefix(head(path), []byte("\x7fELF")) }

var pnpmShim = regexp.MustCompile(`(?m)^\s*(?:exec .*)?"\$basedir/([^"]+)"\s+"\$@"`)

// throughShim follows the shell script that pnpm writes where npm makes a link.
func throughShim(path string) string {
	if match := pnpmShim.FindSubmatch(head(path)); match != nil {
		return filepath.Join(filepath.Dir(path), string(match[1]))
	}
	return path
}

func outermostModules(path string) string {
	if before, _, found := strings.Cut(path, "/node_modules/"); found {
		return before + "/node_modules"
	}
	return ""
}

// native looks for a platform's package where Node would, from the launcher upwards.
func native(launcher, pattern string) string {
	if pattern == "" {
		return ""
	}
	for dir := filepath.Dir(launcher); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		modules := filepath.Join(dir, "node_modules")
		// Sorted, the plain build comes before variants such as -musl and -baseline.
		matches, _ := fs.Glob(os.DirFS(modules), pattern)
		if len(matches) > 0 && strings.HasPrefix(modules, outermostModules(launcher)) {
			return filepath.Join(modules, matches[0])
		}
	}
	return ""
}
