package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/report"
)

// show writes a command's result in the chosen format, and its warnings to standard error.
func (a *app) show(doc *report.Document) error {
	err := a.write(func(w io.Writer) error { return doc.Write(w, report.Format(a.format)) })
	a.warn(doc.Warnings)
	return err
}

func (a *app) warn(warnings finding.List) {
	for _, warning := range warnings {
		a.sayf("warning: %s", warning.Message)
	}
}

// sayf writes one line to standard error.
func (a *app) sayf(format string, args ...any) {
	_, _ = fmt.Fprintln(a.Err, report.Plain(fmt.Sprintf(format, args...)))
}

// write gives produce standard output, or the file of -o. That file is replaced
// only by a whole result.
func (a *app) write(produce func(io.Writer) error) error {
	if a.output == "" || a.output == "-" {
		return produce(a.Out)
	}
	if info, err := os.Lstat(a.output); err == nil && !info.Mode().IsRegular() {
		// A link, a pipe or /dev/stdout is written through, not replaced.
		file, err := os.OpenFile(a.output, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644)
		if err != nil {
			return bad.At(a.output, 0, "cannot write here: %w", errors.Unwrap(err))
		}
		return fill(file, produce)
	}
	file, err := os.CreateTemp(filepath.Dir(a.output), ".overrule-*")
	if err != nil {
		return bad.At(a.output, 0, "cannot write here: %w", errors.Unwrap(err))
	}
	if err = errors.Join(file.Chmod(0o644), fill(file, produce)); err == nil {
		err = os.Rename(file.Name(), a.output)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

func fill(file *os.File, produce func(io.Writer) error) error {
	buffered := bufio.NewWriter(file)
	return errors.Join(produce(buffered), buffered.Flush(), file.Close())
}
