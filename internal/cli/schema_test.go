package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/schematest"
	"github.com/overrule/overrule/internal/workspace"
)

// checkSchema holds what a command printed as JSON to its file in schemas/results.
// The goldens and the other tests of commands all come through here.
func checkSchema(t *testing.T, args []string, stdout string) {
	t.Helper()
	if !strings.HasPrefix(stdout, "{") {
		return
	}
	command, _, err := (&app{ws: &workspace.Workspace{}}).root().Find(args)
	if err != nil {
		t.Fatal(err)
	}
	name := strings.Join(strings.Fields(command.CommandPath())[1:], "-")
	// An export on standard output is the records themselves, and no result.
	if file := slices.Index(args, "-o") + 1; strings.HasPrefix(name, "export") && (file == 0 || args[file] == "-") {
		return
	}
	if err := schematest.CheckResult(name, stdout); err != nil {
		t.Errorf("overrule %s: schemas/results/%s.schema.json: %v", strings.Join(args, " "), name, err)
	}
}
