// Package need lets a test ask for what Go alone does not provide. The test is
// skipped without it, or fails when OVERRULE_NO_SKIP is set, as it is in CI.
package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing ends a test that cannot run without what it names.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("OVERRULE_NO_SKIP") != "" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Env returns the value of a variable that says where to find what.
func Env(t testing.TB, variable, what string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		Missing(t, what+": set "+variable)
	}
	return value
}

// Corpus returns a path inside the corpus of public runs and verdicts.
func Corpus(t testing.TB, path ...string) string {
	t.Helper()
	return filepath.Join(Env(t, "OVERRULE_CORPUS", "the corpus"), filepath.Join(path...))
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on PATH")
	}
	return path
}
