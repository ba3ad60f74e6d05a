package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/document"
)

// An app is the workspace's observer, and tells the user on standard error.

// plainProgressEvery spaces the lines that stand in for a bar in a log.
const plainProgressEvery = 10 * time.Second

// Notef writes one line.
func (a *app) Notef(format string, args ...any) {
	line := document.Plain(fmt.Sprintf(format, args...))
	if a.events {
		a.emitLine(line)
		return
	}
	a.errMu.Lock()
	defer a.errMu.Unlock()
	out := a.Err
	if a.bars != nil {
		out = a.bars // which writes above the bar
	}
	_, _ = fmt.Fprintln(out, line)
}

// Warn says warnings ahead of their result, which then does not say them again.
func (a *app) Warn(warnings finding.List) {
	a.warn(warnings)
	a.warned.Add(warnings...)
}

// setBars sends lines and reasons for waiting through a progress bar, or with nil no longer.
func (a *app) setBars(bars *mpb.Progress) {
	a.errMu.Lock()
	defer a.errMu.Unlock()
	a.bars = bars
}

// Progress draws a bar on a terminal, and elsewhere writes a line now and then.
func (a *app) Progress(doing string, total int) (set func(done int), stop func()) {
	if a.events {
		return a.emitProgress(doing, total)
	}
	if !isTerminal(a.Err) || os.Getenv("TERM") == "dumb" || total == 0 {
		last := time.Now()
		set = func(done int) {
			if time.Since(last) >= plainProgressEvery {
				last = time.Now()
				a.Notef("%s: %s of %s", doing, words.Number(done), words.Number(total))
			}
		}
		return set, func() {}
	}
	bars := mpb.New(mpb.WithOutput(a.Err), mpb.WithWidth(40))
	a.setBars(bars)
	bar := bars.AddBar(int64(total), mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(doing+" "), decor.CountersNoUnit("%d of %d")),
		mpb.AppendDecorators(decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")),
		mpb.BarExtender(mpb.BarFillerFunc(a.waits.fill), false))
	set = func(done int) { bar.SetCurrent(int64(done)) }
	return set, func() {
		a.setBars(nil)
		bar.Abort(true)
		bars.Wait()
	}
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
