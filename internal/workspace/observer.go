package workspace

import "github.com/overrule/overrule/internal/data/finding"

// Observer hears about work while it is under way. Results never depend on it.
type Observer interface {
	// Notef is one line for the user. It may be called from several goroutines at once.
	Notef(format string, args ...any)
	// Warn tells of a result's warnings ahead of it, while the work can still be stopped.
	Warn(finding.List)
	// Progress begins total steps of work. set says how many are done, and stop ends the work.
	Progress(doing string, total int) (set func(done int), stop func())
}

// progress is work whose size is not known until it starts, if it ever does.
type progress struct {
	observer Observer
	doing    string
	set      func(done int)
	end      func()
}

func (w *Workspace) newProgress(doing string) *progress {
	return &progress{observer: w.Observer, doing: doing}
}

// start begins the work, once, and returns the function that reports on it.
func (p *progress) start(total int) func(done int) {
	if p.set == nil {
		p.set, p.end = p.observer.Progress(p.doing, total)
	}
	return p.set
}

func (p *progress) stop() {
	if p.end != nil {
		p.end()
	}
}
