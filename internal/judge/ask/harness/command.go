package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/judge/ask/sandbox"
)

var (
	// interpreters are the programs whose first plain argument is a script, whatever its name.
	interpreters = regexp.MustCompile(
		`^((python|pypy|ruby|perl|php|lua)[\d.]*|node(js)?|bun|(ba|da|z|k)?sh|Rscript)$`)
	scriptName = regexp.MustCompile(`\.(py|sh|bash|[cm]?js|ts|rb|pl|R|jl|lua|php|awk|jq)$`)
)

// Command prepares a user's own command. Its script and the files that it
// depends on are copied in, so that the folder which holds them, usually the
// study, stays out of sight. No other argument brings a file in.
func (f Finder) Command(command, dependsOn []string) (Install, error) {
	interpreted := interpreters.MatchString(filepath.Base(command[0]))
	install, err := f.program(command[0], interpreted)
	if err != nil {
		return install, err
	}
	args, copied := slices.Clone(command[1:]), slices.Clone(dependsOn)
	if install.Scripts == nil {
		script := f.scriptAmong(args, interpreted)
		if script != "" {
			copied = append(copied, script)
		} else if interpreted && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
			return install, fmt.Errorf("%s is not a file", f.absolute(args[0]))
		}
	}
	for _, path := range copied {
		inside, err := f.copyIn(&install, path)
		if err != nil {
			return install, err
		}
		for i, arg := range command[1:] {
			if f.absolute(arg) == f.absolute(path) {
				args[i] = inside
			}
		}
	}
	install.Argv = append(install.Argv, args...)
	return install, nil
}

// program prepares the first word of a command.
func (f Finder) program(name string, interpreted bool) (install Install, err error) {
	if interpreted {
		name = cmp.Or(f.Interpreter, name)
	}
	path, err := f.lookPath(name)
	switch {
	case err != nil && !strings.Contains(name, "/") && isExecutable(f.absolute(name)):
		return install, fmt.Errorf("%w: write ./%s for the file in the study", err, name)
	case err != nil:
		return install, err
	case interpreted:
		install.addRuntime(path)
		return install, nil
	case strings.Contains(name, "/") && !sandbox.InSystem(path):
		inside, err := f.copyIn(&install, path)
		if err == nil {
			err = f.start(&install, inside, head(path))
		}
		return install, err
	}
	return f.CLI(Harness{}, path)
}

// scriptAmong is empty if no argument is a script.
func (f Finder) scriptAmong(args []string, interpreted bool) string {
	first := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	for i, arg := range args {
		mayBeScript := interpreted && i == first || scriptName.MatchString(arg)
		info, err := os.Stat(f.absolute(arg))
		if mayBeScript && err == nil && info.Mode().IsRegular() {
			return arg
		}
	}
	return ""
}

// copyIn keeps a file's place relative to Dir, so that scripts find each other.
func (f Finder) copyIn(install *Install, path string) (inside string, err error) {
	path = f.absolute(path)
	name, err := filepath.Rel(f.absolute("."), path)
	if err != nil || !filepath.IsLocal(name) {
		name = filepath.Base(path)
	}
	if install.Scripts == nil {
		install.Scripts = map[string][]byte{}
	}
	install.Scripts[name], err = os.ReadFile(path)
	return sandbox.ScriptDir + "/" + name, err
}
