package transcript

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/steps"
)

// read joins a text's chunks: all of them, or those that are not folded.
func read(t *Text, folded bool) (text string) {
	for _, chunk := range t.Chunks {
		for _, span := range chunk.Spans {
			if folded || chunk.Folded == "" {
				text += span.Text
			}
		}
	}
	return text
}

func numbered(from, to int) (lines string) {
	for i := from; i <= to; i++ {
		lines += fmt.Sprintf("line %d\n", i)
	}
	return lines
}

func TestFoldingLosesNothingAndSplitsNoCharacter(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n\n\n", "word ", "FAILED a::b\n", "ValueError: no\n", strings.Repeat("語", 200), numbered(1, 30),
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		laidOut := new(Page).text(text, outputShape)
		if got := read(laidOut, true); got != text {
			t.Fatalf("got %q", got)
		}
		for _, chunk := range laidOut.Chunks {
			for _, span := range chunk.Spans {
				if !utf8.ValidString(span.Text) {
					t.Fatalf("a character is split in %q", span.Text)
				}
			}
		}
	})
}

func TestLongOutputShowsItsEndsAndItsFailingTest(t *testing.T) {
	errors := strings.Repeat("ValueError: noise\n"+numbered(1, 9), 20)
	output := "first\n" + errors + "\x1b[31mFAILED\x1b[0m tests/test_tax.py::test_rate\r\n" + numbered(1, 900) + "last\n"
	step := WholeStep(&run.Step{Action: "pytest", Observation: output}, 1)
	shown := read(step.Observation[0].Text, false)
	if !strings.HasPrefix(shown, "first\n") || !strings.HasSuffix(shown, "line 900\nlast") ||
		!strings.Contains(shown, "\nFAILED tests/test_tax.py::test_rate\n") || strings.Count(shown, "\n") > 30 {
		t.Errorf("it shows\n%s", shown)
	}
	if step.Failure != steps.FailingTest || step.Failing != "FAILED tests/test_tax.py::test_rate" {
		t.Errorf("the step is marked %q for %q", step.Failure, step.Failing)
	}
}

func TestFoldsBeyondAPagesRoomAreLeftToTheirAddress(t *testing.T) {
	long := run.Step{Observation: numbered(1, 112)}
	for address, want := range map[string]string{"/steps/": "/steps/2", "": ""} {
		steps := NewPage(1000).Steps([]run.Step{long, long}, address)
		first, second := steps[0].Observation[0].Text.Chunks[1], steps[1].Observation[0].Text.Chunks[1]
		if first.Elsewhere != "" || second.Elsewhere != want || (second.Spans == nil) != (want != "") {
			t.Errorf("with the address %q, the folds are at %q and %q", address, first.Elsewhere, second.Elsewhere)
		}
		if second.Folded != "100 more lines" {
			t.Errorf("the fold says %q", second.Folded)
		}
	}
}

func TestProseHasItsCodeAndEmphasis(t *testing.T) {
	blocks := new(Page).Message("Call `f` **now**, not x**2 + y**2 or g(**a, **b).\n```python\nprint('**a**')\n```\nAn open\n```", "")
	if len(blocks) != 3 || blocks[1].Text.Language != "python" || read(blocks[1].Text, true) != "print('**a**')" ||
		read(blocks[2].Text, true) != "An open\n```" {
		t.Fatalf("got %s", describe(blocks))
	}
	var got string
	for _, span := range blocks[0].Text.Chunks[0].Spans {
		got += "<" + span.Style + ">" + span.Text
	}
	if want := "<>Call <code>f<> <bold>now<>, not x**2 + y**2 or g(**a, **b)."; got != want {
		t.Errorf("got %s", got)
	}
}

func TestARepeatedErrorIsShownOnce(t *testing.T) {
	log := numbered(1, 9) + strings.Repeat("ImportError: tax\n"+numbered(1, 9), 20) + "KeyError: rate\n" + numbered(1, 50)
	shown := read(new(Page).Log(log, "")[0].Text, false)
	if strings.Count(shown, "ImportError") != 1 || !strings.Contains(shown, "KeyError: rate") {
		t.Errorf("it shows\n%s", shown)
	}
}

func TestAnInstructionsCodeStaysAsItIsAcrossAFold(t *testing.T) {
	code := "```python\n" + strings.Repeat("print(' **a** `b`')\n", 40) + "```\n"
	task := new(Page).Task("Run **this**:\n" + code + "and then\n```\nls\n```\n`stop`")[0].Text
	styled := map[string]string{}
	for _, chunk := range task.Chunks {
		for _, span := range chunk.Spans {
			styled[span.Style] += span.Text
		}
	}
	if len(task.Chunks) != 3 || styled[fenced] != code+"```\nls\n```\n" || styled[bold] != "this" || styled[inlineCode] != "stop" {
		t.Errorf("got %d chunks with %q", len(task.Chunks), styled)
	}
}
