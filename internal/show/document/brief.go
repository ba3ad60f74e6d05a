package document

import (
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
)

// mostWarnings is how many warnings a brief result has.
const mostWarnings = 3

// Brief is the document as a reader first sees it: the answer, and the warnings that bear most
// on it. A document that opens with an Answer lists its own warnings, and is never cut.
func (d *Document) Brief() *Document {
	if slices.ContainsFunc(d.Blocks, isAnswer) {
		return d
	}
	brief := *d
	brief.Details, brief.Warnings = nil, d.ForemostWarnings()
	brief.Blocks = slices.DeleteFunc(slices.Clone(d.Blocks), func(block Block) bool {
		caution, is := block.(Caution)
		return is && !brief.Warnings.Has(caution.Code)
	})
	return &brief
}

// ForemostWarnings are those that go with the answer. The doubts that it states itself take the
// place of some, but never of the first.
func (d *Document) ForemostWarnings() finding.List {
	stated := map[finding.Code]bool{}
	for _, f := range d.Stated {
		stated[f.Code] = true
	}
	return d.Unstated().Foremost(max(1, mostWarnings-d.Doubts-len(stated)))
}

// Unstated are the warnings that the answer does not state itself.
func (d *Document) Unstated() finding.List {
	return slices.DeleteFunc(slices.Clone(d.Warnings), func(f finding.Finding) bool {
		return slices.ContainsFunc(d.Stated, f.Same)
	})
}

// Caution states in the result itself what a warning has found, for a reader who gets the result
// without its warnings.
type Caution struct{ Code finding.Code }

func isCaution(block Block) bool {
	_, is := block.(Caution)
	return is
}

func (c Caution) paragraph() Paragraph { return Paragraph("Caution: " + c.Code.Meaning()) }

func (c Caution) basic() Blocks { return Blocks{c.paragraph()} }

// Step is a command to run next.
type Step struct {
	// Why can follow "Next, to": "read the runs that it got wrong".
	Why string
	// Args follow the program's name. The study's folder is added to them.
	Args []string
	// SameRuns also adds the files and the flags by which this command chose its runs.
	SameRuns bool
	// Again makes it this command as it was typed, in full and not as a dry run. Args are then
	// flags to add.
	Again bool
}

// Suggest adds a next step.
func (d *Document) Suggest(why string, args ...string) {
	d.Next = append(d.Next, Step{Why: why, Args: args})
}

// SuggestOnSameRuns adds a next step that reads the runs which this result is about.
func (d *Document) SuggestOnSameRuns(why string, args ...string) {
	d.Next = append(d.Next, Step{Why: why, Args: args, SameRuns: true})
}

// SuggestAgain adds a next step that repeats this command, with any further flags.
func (d *Document) SuggestAgain(why string, flags ...string) {
	d.Next = append(d.Next, Step{Why: why, Args: flags, Again: true})
}
