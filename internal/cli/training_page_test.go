package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// Each line of a text block must be in what the sh block before it prints.
func TestTheTrainingPageShowsWhatIsPrinted(t *testing.T) {
	t.Chdir("../..")
	page, err := os.ReadFile("docs/reference/training.md")
	blocks := regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```").FindAllStringSubmatch(string(page), -1)
	if err != nil || len(blocks) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	var output string
	for _, block := range blocks {
		if block[1] == "sh" {
			output = overrule(t, strings.Fields(block[2])[1:]...).exits(t, 0).stdout
			continue
		}
		for line := range strings.Lines(block[2]) {
			if !strings.Contains(output, line) {
				t.Errorf("the page shows %q, and the command printed:\n%s", line, output)
			}
		}
	}
}
