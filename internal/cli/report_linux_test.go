package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/must"
)

func TestOnATerminalTheReportGoesToAFileButNeverOverAnothers(t *testing.T) {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	must.Succeed(t, err)
	defer terminal.Close()
	table := reportTable(t)
	t.Chdir(t.TempDir())
	report := func() printed {
		var stderr strings.Builder
		streams := Streams{In: strings.NewReader(""), Out: terminal, Err: &stderr}
		return printed{code: Main(t.Context(), []string{"report", table}, streams, Plugs{}), stderr: stderr.String()}
	}
	holds := func(want string) {
		t.Helper()
		if got, err := os.ReadFile("report.html"); err != nil || string(got) != want {
			t.Errorf("report.html is %.80q: %v", got, err)
		}
	}
	for range 2 {
		report().exits(t, 0, "vlm passed 15%.\nThe report is in report.html.\n")
		holds(overrule(t, "report", table).stdout)
	}
	const mine = "<!doctype html>\n<title>My notes on Overrule</title>"
	writeFile(t, ".", "report.html", mine)
	report().exits(t, 2, "Overrule did not write it", "-o FILE")
	holds(mine)
}
