package transcript

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/overrule/overrule/internal/base/lazy"
	"github.com/overrule/overrule/internal/data/steps"
)

// How many lines are laid out as a diff, at some cost for each. A longer patch is shown as text.
const (
	mostDiffLinesInStep = 300
	mostDiffLines       = 3000
	// mostOpenLines of a patch are shown before its other files are closed.
	mostOpenLines = 120
)

// Diff is a patch, file by file.
type Diff struct {
	Files          []DiffFile
	Added, Deleted int64
}

// DiffFile is the changes to one file.
type DiffFile struct {
	Name, Language string
	// Note says what else happened to the file, such as that it is new.
	Note           string
	Added, Deleted int64
	Hunks          []Hunk
	Open           bool
}

// Hunk is some changed lines with those around them.
type Hunk struct {
	Header string
	Lines  []DiffLine
}

// DiffLine has the number 0 in a version that lacks it, or where its place is not known.
type DiffLine struct {
	// Change is "added", "deleted" or empty.
	Change   string
	Old, New int64
	Text     string
}

// IsPatch reports whether a file's name says that it is a patch.
func IsPatch(name string) bool { return path.Ext(name) == ".diff" || path.Ext(name) == ".patch" }

// Patch lays out a patch that a run left, all of which is at the address whole.
func (p *Page) Patch(text, whole string) Block {
	p.whole = whole
	text = steps.Clean(text)
	if d := parseDiff(text, mostDiffLines); d != nil {
		return Block{Diff: d}
	}
	t := p.text(text, documentShape)
	t.Language = "diff"
	return Block{Text: t}
}

// parseDiff is nil unless all of a text is a diff: the parser skips what it does not
// understand, and a page must not.
func parseDiff(text string, mostLines int) *Diff {
	startsAsOne := strings.HasPrefix(text, "diff --git ") || strings.HasPrefix(text, "--- ")
	if !startsAsOne || strings.Count(text, "\n") > mostLines || len(text) > mostLines*rowBytes {
		return nil
	}
	files, preamble, err := gitdiff.Parse(strings.NewReader(text + "\n"))
	// Logs lose the blank lines that end a last hunk, of which there are up to three.
	for lost := 1; err != nil && lost <= 3; lost++ {
		files, preamble, err = gitdiff.Parse(strings.NewReader(text + strings.Repeat("\n", 1+lost)))
	}
	if err != nil || preamble != "" || len(files) == 0 {
		return nil
	}
	d, open := new(Diff), 0
	for _, file := range files {
		f, n := diffFile(file)
		f.Open = open == 0 && n <= 3*mostOpenLines || open+n <= mostOpenLines
		if f.Open {
			open += n
		}
		d.Files = append(d.Files, f)
		d.Added, d.Deleted = d.Added+f.Added, d.Deleted+f.Deleted
	}
	if hasOtherLines(text, files) {
		return nil
	}
	return d
}

var headerLine = lazy.Regexp(`^(?:$|diff |index |Binary files |` +
	`(?:old|new|new file|deleted file) mode |(?:dis)?similarity index |(?:rename|copy) (?:from|to) )`)

// hasOtherLines reports whether a text has a line that is in no header and no hunk of its files.
func hasOtherLines(text string, files []*gitdiff.File) bool {
	var hunks []*gitdiff.TextFragment
	names := 0 // two for each file with a hunk
	for _, file := range files {
		hunks = append(hunks, file.TextFragments...)
		names += 2 * min(len(file.TextFragments), 1)
	}
	inHunk, inBinary := 0, false
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case strings.HasPrefix(line, `\ `):
		case inHunk > 0:
			inHunk--
		case strings.HasPrefix(line, "@@ -") && len(hunks) > 0:
			inHunk, hunks = len(hunks[0].Lines), hunks[1:]
		case line == "GIT binary patch" || inBinary:
			inBinary = !strings.HasPrefix(line, "diff ")
		case names > 0 && (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")):
			names--
		case !headerLine().MatchString(line):
			return true
		}
	}
	return false
}

func diffFile(file *gitdiff.File) (f DiffFile, lines int) {
	f.Name = cmp.Or(file.NewName, file.OldName)
	f.Language, f.Note = path.Base(f.Name), noteOn(file)
	for _, fragment := range file.TextFragments {
		f.Added, f.Deleted = f.Added+fragment.LinesAdded, f.Deleted+fragment.LinesDeleted
		f.Hunks = append(f.Hunks, hunkOf(fragment))
		lines += len(fragment.Lines)
	}
	return f, lines
}

func noteOn(file *gitdiff.File) string {
	var notes []string
	switch {
	case file.IsNew:
		notes = append(notes, "new")
	case file.IsDelete:
		notes = append(notes, "deleted")
	case file.IsRename:
		notes = append(notes, "renamed from "+file.OldName)
	case file.IsCopy:
		notes = append(notes, "copied from "+file.OldName)
	}
	if file.OldMode != 0 && file.NewMode != 0 && file.OldMode != file.NewMode {
		notes = append(notes, fmt.Sprintf("mode %o to %o", file.OldMode, file.NewMode))
	}
	if file.IsBinary {
		notes = append(notes, "binary")
	}
	return strings.Join(notes, ", ")
}

func hunkOf(fragment *gitdiff.TextFragment) Hunk {
	h := Hunk{Header: strings.TrimSpace(fragment.Header())}
	before, after := fragment.OldPosition, fragment.NewPosition
	for _, line := range fragment.Lines {
		l := DiffLine{Text: strings.TrimSuffix(line.Line, "\n")}
		if line.Old() {
			l.Old = before
			before++
		}
		if line.New() {
			l.New = after
			after++
		}
		switch line.Op {
		case gitdiff.OpAdd:
			l.Change = "added"
		case gitdiff.OpDelete:
			l.Change = "deleted"
		}
		h.Lines = append(h.Lines, l)
	}
	return h
}

// replacement is the diff between two pieces of a file, whose place in it is not known.
func replacement(file, before, after string) *Diff {
	if len(before)+len(after) > mostDiffLinesInStep*rowBytes {
		return nil
	}
	patch := string(diff.Diff("a", []byte(before+"\n"), "b", []byte(after+"\n")))
	_, patch, _ = strings.Cut(patch, "\n")
	d := parseDiff(strings.TrimSuffix(patch, "\n"), mostDiffLinesInStep)
	if d == nil {
		return nil
	}
	f := &d.Files[0]
	f.Name, f.Language, f.Note = cmp.Or(file, "the change"), path.Base(file), ""
	for i := range f.Hunks {
		f.Hunks[i].Header = ""
		for j := range f.Hunks[i].Lines {
			f.Hunks[i].Lines[j].Old, f.Hunks[i].Lines[j].New = 0, 0
		}
	}
	return d
}
