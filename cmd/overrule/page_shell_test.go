//go:build unix

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/must"
	"github.com/overrule/overrule/internal/testutil/need"
)

// pagePort matches the ports that a page may listen on. The test puts free ones in their place.
var pagePort = regexp.MustCompile(`\b840\d\b`)

// pageShell starts the script. Each command that fails adds its exit code to $failed.
const pageShell = `set -o pipefail
trap 'failed+="$? "' ERR
trap 'kill $(jobs -p) 2>/dev/null' EXIT
`

// runSteps runs a page in one shell with a cleared environment, in a folder that stands for
// a fresh clone. It returns what each step printed.
func runSteps(t *testing.T, steps []pageStep) (printed []string) {
	t.Helper()
	clone, logs := t.TempDir(), t.TempDir()
	for _, folder := range []string{"examples", "cmd/overrule/testdata/sums"} {
		must.Succeed(t, os.CopyFS(filepath.Join(clone, folder), os.DirFS(filepath.Join(repositoryRoot, folder))))
	}
	script, free := pageShell, map[string]string{}
	for i, step := range steps {
		for _, program := range []string{"python3", "curl", "git"} {
			if strings.Contains(step.script, program+" ") {
				need.Program(t, program)
			}
		}
		commands := pagePort.ReplaceAllStringFunc(step.script, func(port string) string {
			if free[port] == "" {
				free[port] = freeLoopbackPort(t)
			}
			return free[port]
		})
		wanted := ""
		if step.code != 0 {
			wanted = fmt.Sprintf("%d ", step.code)
		}
		script += fmt.Sprintf(`failed=
{
%s} >>"$PAGE_LOGS/%d" 2>&1
last=$?
[[ $last == %d && $failed == %q ]] || { echo "exit codes: ${failed:-$last}"; exit 1; }
`, commands, i, step.code, wanted)
	}

	cmd := exec.CommandContext(t.Context(), need.Program(t, "bash"), "-c", script)
	cmd.Dir, cmd.Env = clone, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "USER=you", "PAGE_LOGS=" + logs}
	complaint, failure := cmd.CombinedOutput()
	for i := range steps {
		log, err := os.ReadFile(filepath.Join(logs, strconv.Itoa(i)))
		if err != nil {
			break
		}
		text := string(log)
		for port, used := range free {
			text = strings.ReplaceAll(text, ":"+used, ":"+port)
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		if failure != nil || testing.Verbose() {
			t.Logf("\n%s\n%s", steps[i].script, text)
		}
		printed = append(printed, text)
	}
	if failure != nil {
		t.Fatalf("the last block above did not end as the page says: %v\n%s", failure, complaint)
	}
	return printed
}

func freeLoopbackPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must.Succeed(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
