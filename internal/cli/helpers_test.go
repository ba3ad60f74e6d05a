package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
)

// printed is what a command line wrote, and how it ended.
type printed struct {
	code           int
	stdout, stderr string
}

// overrule runs a command line in this process, with no provider plugged in.
func overrule(t *testing.T, args ...string) printed {
	t.Helper()
	return overruleWith(t, Plugs{}, "", args...)
}

func overruleWith(t *testing.T, plugs Plugs, stdin string, args ...string) printed {
	t.Helper()
	var stdout, stderr strings.Builder
	code := Main(t.Context(), args, Streams{In: strings.NewReader(stdin), Out: &stdout, Err: &stderr}, plugs)
	checkSchema(t, args, stdout.String())
	return printed{code, stdout.String(), stderr.String()}
}

// exits fails the test unless the command ended with code and said each of the texts.
func (r printed) exits(t *testing.T, code int, texts ...string) printed {
	t.Helper()
	if r.code != code {
		t.Fatalf("exit %d, want %d\n%s%s", r.code, code, r.stdout, r.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			t.Fatalf("the output lacks %q\n%s%s", text, r.stdout, r.stderr)
		}
	}
	return r
}

// get finds a path, such as judges.0.all.fp, in the JSON output.
func (r printed) get(t *testing.T, path string) gjson.Result {
	t.Helper()
	if err := json.Unmarshal([]byte(r.stdout), new(any)); err != nil {
		t.Fatalf("the output is not JSON: %v\n%s%s", err, r.stdout, r.stderr)
	}
	value := gjson.Get(r.stdout, path)
	if !value.Exists() {
		t.Fatalf("the output has no %s\n%s", path, r.stdout)
	}
	return value
}

// writeFile puts a file in dir and returns its path.
func writeFile(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
