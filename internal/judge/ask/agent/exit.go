package agent

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/overrule/overrule/internal/judge/ask/sandbox"
)

// errorLine is where Node and Python name an error amid a stack trace.
var errorLine = regexp.MustCompile(`(?m)^[\w.]*Error\b.*`)

// lacksAFile is how shells, Python and Node say that a file or a module is not there.
var lacksAFile = regexp.MustCompile(
	`No such file|No module named|Cannot find (module|package)|ENOENT|not found`)

// describeExit gives the exit code, and the last error that the program named or else
// the end of its output.
func describeExit(result sandbox.Result) string {
	if result.TimedOut {
		return "it timed out"
	}
	said := result.Stderr
	if len(bytes.TrimSpace(said)) == 0 {
		said = result.Stdout
	}
	const searched, longest = 16 << 10, 300
	if named := errorLine.FindAll(said[max(0, len(said)-searched):], -1); named != nil {
		said = named[len(named)-1]
	} else {
		said = said[max(0, len(said)-longest):]
	}
	line := strings.Join(strings.Fields(strings.ToValidUTF8(string(said), "")), " ")
	return strings.TrimSuffix(fmt.Sprintf("exit %d: %.*s", result.ExitCode, longest, line), ": ")
}
