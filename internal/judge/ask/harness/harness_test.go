//go:build unix

package harness

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/config"
)

func TestEveryNameIsDeclaredAndKeepsTextAsText(t *testing.T) {
	if got := slices.Sorted(maps.Keys(declared)); !slices.Equal(got, slices.Sorted(slices.Values(config.Harnesses))) {
		t.Fatalf("declared: %v", got)
	}
	const odd = `a "b" {{.Key}} \`
	for name, h := range declared {
		for _, settings := range []Settings{{Prompt: odd, Model: odd}, {Prompt: odd, Model: odd, Effort: "high", MaxOutputTokens: 9, Vision: true}} {
			launch := h.Fill(settings)
			if name != config.CustomHarness && !slices.Contains(launch.Args, odd) {
				t.Errorf("%s: the prompt is not one argument: %q", name, launch.Args)
			}
			for path, data := range launch.Files {
				if strings.Contains(string(data), odd) || strings.HasSuffix(path, ".json") && !gjson.ValidBytes(data) {
					t.Errorf("%s: %s is broken:\n%s", name, path, data)
				}
			}
		}
	}
}

// tree makes executable files and, for a content of "-> TARGET", links.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, content := range files {
		path := filepath.Join(root, name)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o755)
		}
		if target, link := strings.CutPrefix(content, "-> "); link && err == nil {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o755)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// describe writes an install as "ARGV | BINDS | SCRIPTS", without the root.
func describe(root string, install Install, err error) string {
	text := strings.Join(install.Argv, " ") + " | " + strings.Join(slices.Compact(slices.Sorted(slices.Values(install.Binds))), " ") +
		" | " + strings.Join(slices.Sorted(maps.Keys(install.Scripts)), " ")
	if err != nil {
		text = err.Error()
	}
	return strings.TrimSpace(strings.ReplaceAll(text, root+"/", ""))
}

const elf, nodeScript = "\x7fELF", "#!/usr/bin/env node\n"

func TestACLIIsFoundWhereItsPackageManagerPutIt(t *testing.T) {
	h := Harness{Program: "cli", Package: "@v/cli", Native: "@v/cli-linux-*/cli"}
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"an installer's own folder, beside a login": {
			map[string]string{"bin/cli": "-> ../.cli/versions/1", ".cli/versions/1": elf, ".cli/auth.json": ""},
			".cli/versions/1 | .cli/versions/1 |",
		},
		"npm under nvm": {
			map[string]string{"bin/cli": "-> ../lib/node_modules/@v/cli/cli.js", "lib/node_modules/@v/cli/cli.js": nodeScript, "bin/node": elf},
			"bin/node lib/node_modules/@v/cli/cli.js | bin lib lib/node_modules |",
		},
		"npm without install scripts": {
			map[string]string{
				"bin/cli": "-> ../lib/node_modules/@v/cli/bin/stub", "lib/node_modules/@v/cli/bin/stub": "echo not installed",
				"lib/node_modules/@v/cli/node_modules/@v/cli-linux-x64/cli": elf, "lib/node_modules/@v/cli/node_modules/@v/cli-linux-x64-musl/cli": elf,
			},
			"lib/node_modules/@v/cli/node_modules/@v/cli-linux-x64/cli | lib/node_modules |",
		},
		"pnpm": {
			map[string]string{
				"bin/cli":                        "#!/bin/sh\nbasedir=x\n  exec \"$basedir/node\"  \"$basedir/global/node_modules/@v/cli/cli\" \"$@\"\n",
				"bin/global/node_modules/@v/cli": "-> ../.pnpm/cli@1/node_modules/@v/cli", "bin/global/node_modules/.pnpm/cli@1/node_modules/@v/cli/cli": elf,
			},
			"bin/global/node_modules/.pnpm/cli@1/node_modules/@v/cli/cli | bin/global/node_modules |",
		},
		"only a shim": {
			map[string]string{"shims/cli": "#!/bin/sh"},
			"shims/cli is a version manager's shim, which cannot run in the sandbox: install it (npm install -g @v/cli), or give its path in program",
		},
		"no Node": {
			map[string]string{"bin/cli": nodeScript},
			"cli needs an interpreter: node is not on PATH. Install it, or give its path in interpreter",
		},
	} {
		root := tree(t, c.files)
		install, err := Finder{Path: root + "/shims:" + root + "/bin"}.CLI(h, "")
		if got := describe(root, install, err); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestOnlyACommandsScriptIsCopiedIn(t *testing.T) {
	root := tree(t, map[string]string{
		"py/bin/python3": elf, "py/lib/os.py": "", "py/bin/cat": elf,
		"study/.venv/bin/python": "-> ../../../py/bin/python3", "study/.venv/pyvenv.cfg": "",
		"study/tools/judge.py": "#!/usr/bin/env python3\n", "study/tools/rules.py": "", "study/labels.jsonl": "",
	})
	for command, want := range map[string]string{
		"python3 -u tools/judge.py labels.jsonl": "py/bin/python3 -u /.overrule/scripts/tools/judge.py labels.jsonl | py/bin py/lib | tools/judge.py tools/rules.py",
		"tools/judge.py labels.jsonl":            "py/bin/python3 /.overrule/scripts/tools/judge.py labels.jsonl | py/bin py/lib | tools/judge.py tools/rules.py",
		"cat labels.jsonl":                       "py/bin/cat labels.jsonl | py/bin/cat | tools/rules.py",
		".venv/bin/python -m judge":              "study/.venv/bin/python -m judge | py/bin py/lib study/.venv/bin study/.venv/pyvenv.cfg | tools/rules.py",
		"python3 -X utf8 tools/judge.py":         "py/bin/python3 -X utf8 /.overrule/scripts/tools/judge.py | py/bin py/lib | tools/judge.py tools/rules.py",
		"cat tools/judge.py ./tools/rules.py":    "py/bin/cat /.overrule/scripts/tools/judge.py /.overrule/scripts/tools/rules.py | py/bin/cat | tools/judge.py tools/rules.py",
		"python3 absent.py":                      "study/absent.py is not a file",
	} {
		install, err := Finder{Dir: root + "/study", Path: root + "/py/bin"}.Command(strings.Fields(command), []string{"tools/rules.py"})
		if got := describe(root, install, err); got != want {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}
