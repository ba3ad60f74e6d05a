package cli

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/overrule/overrule/internal/testutil/generated"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

var updateGolden = generated.Update

// Text comes last, so the study goes on from the default format's run.
var goldenFormats = []string{"json", "csv", "markdown", "text"}

// golden runs command lines in a folder of its own, and keeps what they gave by golden file.
type golden struct {
	t *testing.T
	// stdin is given to every command.
	stdin string
	files map[string]string
	// written is each file as it was last pinned, which spares a copy for each format.
	written map[string]string
	// lines are the command lines whose results are pinned.
	lines []string
	// varying maps a text that differs between runs to its placeholder.
	varying map[string]string
}

// goldenMain is the only way from these tests into the product.
func goldenMain(ctx context.Context, args []string, stdin string, stdout, stderr io.Writer) int {
	streams := Streams{In: strings.NewReader(stdin), Out: stdout, Err: stderr}
	return Main(ctx, args, streams, Plugs{Providers: modeltest.Providers()})
}

// startGolden moves to an empty folder, so that every path in the output is relative.
func startGolden(t *testing.T) *golden {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if !slices.Contains([]string{"", "TMPDIR", "TMP", "TEMP", "SYSTEMROOT"}, strings.ToUpper(name)) {
			t.Setenv(name, "")
		}
	}
	g := &golden{t: t, files: map[string]string{}, written: map[string]string{}, varying: map[string]string{}}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	g.must(err)
	t.Chdir(dir)
	g.varying[dir] = "[DIR]"
	return g
}

func (g *golden) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *golden) write(path, text string) {
	g.t.Helper()
	g.must(os.MkdirAll(filepath.Dir(path), 0o755))
	g.must(os.WriteFile(path, []byte(text), 0o644))
}

// run splits a line at spaces. A tilde stands for a space within an argument.
func (g *golden) run(line string) (code int, stdout, stderr string) {
	args := strings.Fields(line)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "~", " ")
	}
	var out, errs strings.Builder
	code = goldenMain(g.t.Context(), args, g.stdin, &out, &errs)
	checkSchema(g.t, args, out.String())
	return code, out.String(), errs.String()
}

// do runs a line that must succeed, and pins nothing.
func (g *golden) do(line string) string {
	g.t.Helper()
	code, stdout, stderr := g.run(line)
	if code != 0 {
		g.t.Fatalf("%s: exit %d\n%s%s", line, code, stdout, stderr)
	}
	return stdout
}

// once pins a line as it stands, with the files that it writes.
func (g *golden) once(name, line string) {
	g.t.Helper()
	before := g.tree()
	code, stdout, stderr := g.run(line)
	g.lines = append(g.lines, line)
	g.section(name, "$ overrule "+line, fmt.Sprintf("exit %d\n", code))
	for _, stream := range [][2]string{{"stdout", stdout}, {"stderr", stderr}} {
		if stream[1] != "" {
			g.section(name, stream[0], stream[1])
		}
	}
	after := g.tree()
	for _, path := range slices.Sorted(maps.Keys(after)) {
		switch old, existed := before[path]; {
		case existed && old == after[path]:
		case strings.HasSuffix(path, ".html"):
			g.files[path] = after[path]
			g.section(name, "file "+path, "[see "+path+"]\n")
			g.must(os.Remove(path))
		default:
			g.section(name, "file "+path, g.fileText(path, after))
		}
	}
}

// reads pins a line that changes nothing, in every format.
func (g *golden) reads(name, line string) {
	g.t.Helper()
	for _, format := range goldenFormats {
		g.once(name, line+" --format "+format)
	}
}

// changes pins a line in every format, each from the same state.
func (g *golden) changes(name, line string) {
	g.t.Helper()
	saved := g.t.TempDir()
	g.must(os.CopyFS(saved, os.DirFS(".")))
	for i, format := range goldenFormats {
		if i > 0 {
			entries, err := os.ReadDir(".")
			g.must(err)
			for _, entry := range entries {
				g.must(os.RemoveAll(entry.Name()))
			}
			g.must(os.CopyFS(".", os.DirFS(saved)))
		}
		g.once(name, line+" --format "+format)
	}
}

func (g *golden) section(name, title, text string) {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "[no newline]\n"
	}
	section := txtar.File{Name: title, Data: []byte(text)}
	g.files[name+".txtar"] += string(txtar.Format(&txtar.Archive{Files: []txtar.File{section}}))
}

// tree reads every file but the stores, whose layout is no output.
func (g *golden) tree() map[string]string {
	g.t.Helper()
	files := map[string]string{}
	g.must(filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".overrule":
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		data, err := os.ReadFile(path)
		files[filepath.ToSlash(path)] = string(data)
		return err
	}))
	return files
}

// compare holds the results to the golden files in dir, or rewrites those.
func (g *golden) compare(dir string) {
	if *updateGolden {
		g.must(os.RemoveAll(dir))
	}
	for _, name := range slices.Sorted(maps.Keys(g.files)) {
		path, got := filepath.Join(dir, name), g.files[name]
		// The dates and addresses in the help are examples.
		if name != "help.txtar" {
			got = g.scrub(got)
		}
		if *updateGolden {
			g.write(path, got)
		}
		if want, err := os.ReadFile(path); err != nil {
			g.t.Errorf("%v; -update writes it", err)
		} else if string(want) != got {
			g.t.Errorf("%s differs; -update accepts that\n%s", name, diff.Diff("want", want, "got", []byte(got)))
		}
	}
	entries, err := os.ReadDir(dir)
	g.must(err)
	for _, entry := range entries {
		if _, made := g.files[entry.Name()]; !made {
			g.t.Errorf("the golden file %s has no case", entry.Name())
		}
	}
}
