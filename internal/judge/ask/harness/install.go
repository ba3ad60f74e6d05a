package harness

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/judge/ask/sandbox"
)

// Install says how to run one of this machine's programs inside a sandbox.
type Install struct {
	// Argv starts the program, through its interpreter if it is a script.
	Argv  []string
	Binds []string
	// Path are folders to put ahead of the sandbox's PATH.
	Path []string
	// Scripts are the user's own files, which are copied in and not bound.
	Scripts map[string][]byte
}

// Finder looks for programs. It reads files and runs nothing.
type Finder struct {
	// Dir is what a relative path is relative to.
	Dir string
	// Path is the host's PATH.
	Path string
	// Interpreter, if set, runs a script in place of the one that it asks for.
	Interpreter string
}

// CLI finds the harness's program, or the one at a configured path.
func (f Finder) CLI(h Harness, configured string) (Install, error) {
	found, err := f.lookPath(cmp.Or(configured, h.Program))
	if err != nil {
		return Install{}, fmt.Errorf(
			"%w: install it (npm install -g %s), or give its path in program", err, h.Package)
	}
	program, err := filepath.EvalSymlinks(throughShim(found))
	if err != nil {
		return Install{}, err
	}
	install := Install{Binds: []string{program}}
	if modules := outermostModules(program); modules != "" {
		// A package's dependencies lie anywhere in this tree.
		install.Binds = []string{modules}
		if !isBinary(program) {
			program = cmp.Or(native(program, h.Native), program)
		}
	}
	err = f.start(&install, program, head(program))
	return install, err
}

var shebang = regexp.MustCompile(`^#!\s*(?:\S*/env\s+(?:-S\s+)?)?(\S+)(.*)`)

// start sets the command line for a program that begins with head.
func (f Finder) start(install *Install, program string, head []byte) error {
	if match := shebang.FindSubmatch(head); match != nil {
		interpreter, err := f.lookPath(cmp.Or(f.Interpreter, string(match[1])))
		if err != nil {
			return fmt.Errorf(
				"%s needs an interpreter: %w. Install it, or give its path in interpreter",
				filepath.Base(program), err)
		}
		install.addRuntime(interpreter)
		install.Argv = append(install.Argv, strings.Fields(string(match[2]))...)
	}
	install.Argv = append(install.Argv, program)
	return nil
}

// addRuntime starts the command line with an interpreter, and binds its
// libraries. It keeps the name that it was found by, which is how Python knows
// its virtual environment.
func (in *Install) addRuntime(path string) {
	in.Argv = []string{path}
	if !sandbox.InSystem(path) {
		in.Path = []string{filepath.Dir(path)}
	}
	// Each link on the way to the program must exist inside too.
	const maxLinks = 16
	for range maxLinks {
		in.Binds = append(in.Binds, runtimeFiles(path)...)
		target, err := os.Readlink(path)
		if err != nil {
			return
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
}

// sharedStores hold programs whose libraries lie in other packages' folders.
var sharedStores = regexp.MustCompile(`^/nix/store|^.*/\.linuxbrew`)

func runtimeFiles(path string) []string {
	bin := filepath.Dir(path)
	switch store := sharedStores.FindString(path); {
	case sandbox.InSystem(path):
		return nil
	case store != "":
		return []string{store}
	case filepath.Base(bin) != "bin":
		return []string{path}
	}
	prefix := filepath.Dir(bin)
	paths := []string{bin, prefix + "/lib", prefix + "/lib64", prefix + "/pyvenv.cfg"}
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// head is the start of a file, or nothing if it cannot be read.
func head(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 8<<10))
	return start
}
