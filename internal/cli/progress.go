package cli

import (
	"os"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/overrule/overrule/internal/show/report"
)

// plainProgressEvery spaces the lines that stand in for a bar in a log.
const plainProgressEvery = 10 * time.Second

// progress shows on standard error how far some work is. It is for one goroutine.
type progress struct {
	set  func(done int)
	stop func()
}

// startProgress draws a bar on a terminal, and elsewhere writes a line now and then.
func (a *app) startProgress(doing string, total int) progress {
	file, isFile := a.Err.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" || total == 0 {
		last := time.Now()
		return progress{stop: func() {}, set: func(done int) {
			if time.Since(last) >= plainProgressEvery {
				last = time.Now()
				a.sayf("%s: %s of %s", doing, report.Number(done), report.Number(total))
			}
		}}
	}
	bars := mpb.New(mpb.WithOutput(file), mpb.WithWidth(40))
	bar := bars.AddBar(int64(total), mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(doing+" "), decor.CountersNoUnit("%d of %d")),
		mpb.AppendDecorators(decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	return progress{
		set: func(done int) { bar.SetCurrent(int64(done)) },
		stop: func() {
			bar.Abort(true)
			bars.Wait()
		},
	}
}
