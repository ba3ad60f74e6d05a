package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/output"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/document"
)

// show writes a command's result in the chosen format, and its warnings to standard error.
// Text is the answer, then the warnings that bear most on it, then the next command.
func (a *app) show(doc *document.Document) error {
	if !a.showsText() {
		err := a.writeResult(doc)
		a.warn(doc.Warnings)
		return err
	}
	shown := a.asAsked(doc)
	err := a.writeResult(shown)
	a.warn(shown.Warnings)
	if err != nil {
		return err
	}
	return a.writeClosing(a.closingLines(doc, shown))
}

// showAside is show on standard error, for a command whose standard output holds data.
// The answer is in paragraphs. A program gets only the warnings, and all of them.
func (a *app) showAside(doc *document.Document) {
	if !a.showsText() {
		a.warn(doc.Warnings)
		return
	}
	shown := a.asAsked(doc)
	for _, paragraph := range shown.Blocks {
		a.Notef("%s", paragraph)
	}
	a.closeAside(doc, shown)
}

// closeAside says the warnings that are shown and then the closing lines, on standard error.
func (a *app) closeAside(whole, shown *document.Document) {
	a.warn(shown.Warnings)
	for _, line := range a.closingLines(whole, shown) {
		a.Notef("%s", line)
	}
}

// showsText reports whether a person reads the result as text.
func (a *app) showsText() bool { return !a.events && a.chosenFormat() == document.Text }

// asAsked is the document in brief, or whole with --details.
func (a *app) asAsked(doc *document.Document) *document.Document {
	if a.details {
		return doc
	}
	return doc.Brief()
}

// writeClosing writes the lines that follow a result. They are no part of a file that holds it.
func (a *app) writeClosing(lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	out, text := a.Err, ""
	if a.writesToStdout() {
		out, text = a.Out, "\n"
	}
	for _, line := range lines {
		text += document.Plain(line) + "\n"
	}
	_, err := io.WriteString(out, text)
	return err
}

func (a *app) writesToStdout() bool { return a.output == "" || a.output == "-" }

func (a *app) writeResult(doc *document.Document) error {
	if a.events {
		if err := a.emitResult(doc); err != nil || a.output == "" {
			return err
		}
	}
	return a.write(func(w io.Writer) error { return doc.Write(w, a.chosenFormat()) })
}

// showUnfinished shows the result of work that may have stopped early, and then fails if it did.
func (a *app) showUnfinished(doc *document.Document, unfinished ...string) error {
	if err := a.show(doc); err != nil || strings.Join(unfinished, "") == "" {
		return err
	}
	reasons := strings.Join(unfinished, "; ")
	return errors.New(reasons + "; the same command goes on with what is still due")
}

func (a *app) chosenFormat() document.Format { return document.Format(a.format) }

// warn says a thing of a few judges at most, since a table may have a thousand.
func (a *app) warn(warnings finding.List) {
	const mostJudges = 5
	judges := map[finding.Code]int{}
	for _, warning := range warnings {
		if warning.Judge != "" {
			judges[warning.Code]++
		}
		switch count := judges[warning.Code]; {
		case slices.ContainsFunc(a.warned, warning.Same):
		case warning.Judge == "" || count <= mostJudges:
			a.sayWarning(warning.Code, warning.Message)
		case count == mostJudges+1:
			a.sayWarning(warning.Code,
				warning.Code.String()+" holds for more judges, which --format json lists")
		}
	}
}

func (a *app) sayWarning(code finding.Code, message string) {
	if a.events {
		a.emit("warning", map[string]any{"code": code.String(), "message": document.Plain(message)})
	} else {
		a.Notef("warning: %s", message)
	}
}

// write gives produce standard output, or the file of -o. That file is replaced
// only by a whole result.
func (a *app) write(produce func(io.Writer) error) error {
	if a.writesToStdout() {
		return produce(a.Out)
	}
	if info, err := os.Lstat(a.output); err == nil && !info.Mode().IsRegular() {
		// A link, a pipe or /dev/stdout is written through, not replaced.
		return output.WriteThrough(a.output, produce)
	}
	return output.Replace(a.output, produce)
}
