package chromium

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/overrule/overrule/internal/recorder/browser"
)

// requestWait is how long a script's request is waited for. One that takes
// longer is probably held open on purpose.
const requestWait = 5 * time.Second

// loading is the main frame's key among the pending requests.
const loading = "page"

// watch follows a tab's events, and keeps the tab within its origin.
type watch struct {
	tab       *tab
	mainFrame cdp.FrameID

	mu sync.Mutex
	// pending holds what the page is waiting for, and when to stop waiting.
	pending map[string]time.Time
	// vital holds the requests whose refusal means that the application is down.
	vital     map[network.RequestID]bool
	status    int
	blocked   bool
	lost      error
	dialog    *dialog
	interrupt func()
}

func (w *watch) event(event any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch e := event.(type) {
	case *page.EventFrameRequestedNavigation:
		w.expect(e.FrameID, requestWait)
	case *page.EventFrameStartedLoading:
		w.expect(e.FrameID, patience)
	case *page.EventFrameStoppedLoading:
		w.expect(e.FrameID, 0)
	case *page.EventJavascriptDialogOpening:
		w.dialog = &dialog{kind: e.Type, message: e.Message, typed: e.DefaultPrompt}
		if w.interrupt != nil {
			w.interrupt()
		}
	case *inspector.EventTargetCrashed:
		w.lost = errors.New("the page crashed")
	case *fetch.EventRequestPaused:
		allowed := e.FrameID != w.mainFrame || w.within(e.Request.URL)
		w.blocked = w.blocked || !allowed
		go w.release(e.RequestID, allowed)
	default:
		w.networkEvent(event)
	}
}

func (w *watch) networkEvent(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		scripted := e.Type == network.ResourceTypeXHR || e.Type == network.ResourceTypeFetch
		if scripted {
			w.pending[string(e.RequestID)] = time.Now().Add(requestWait)
		}
		w.vital[e.RequestID] = (scripted || e.Type == network.ResourceTypeDocument) && w.within(e.Request.URL)
	case *network.EventResponseReceived:
		delete(w.vital, e.RequestID)
		if e.Type == network.ResourceTypeDocument && e.FrameID == w.mainFrame {
			w.status = int(e.Response.Status)
		}
	case *network.EventLoadingFinished:
		delete(w.pending, string(e.RequestID))
	case *network.EventLoadingFailed:
		delete(w.pending, string(e.RequestID))
		if w.vital[e.RequestID] && !e.Canceled && e.BlockedReason == "" {
			w.lost = fmt.Errorf("the application did not answer (%s)", e.ErrorText)
		}
	}
}

func (w *watch) expect(frame cdp.FrameID, wait time.Duration) {
	if frame == w.mainFrame {
		w.pending[loading] = time.Now().Add(wait)
	}
}

func (w *watch) within(address string) bool {
	u, err := url.Parse(address)
	return err == nil && browser.SameOrigin(u, w.tab.start)
}

// release lets a page load go on, or aborts it, which leaves the old page in
// place. It fails only when the tab has closed or moved on.
func (w *watch) release(id fetch.RequestID, allowed bool) {
	if allowed {
		_, _ = chromedp.Call(w.tab.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id})
	} else {
		_, _ = chromedp.Call(w.tab.ctx, fetch.FailRequest, fetch.FailRequestParams{RequestID: id, ErrorReason: network.ErrorReasonAborted})
	}
}

func (w *watch) busy() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.pending, func(_ string, until time.Time) bool { return !time.Now().Before(until) })
	return len(w.pending) > 0 && w.dialog == nil && w.lost == nil
}

// interruptOnDialog has the next dialog call interrupt. It reports false if one is open now.
func (w *watch) interruptOnDialog(interrupt func()) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.interrupt = interrupt
	return w.dialog == nil
}

func (w *watch) openDialog() *dialog {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dialog
}

func (w *watch) forgetDialog() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.dialog = nil
}

// takeBlocked reports whether the page tried to leave the origin since the last call.
func (w *watch) takeBlocked() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	blocked := w.blocked
	w.blocked = false
	return blocked
}

func (w *watch) lastStatus() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.status
}

func (w *watch) failure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.lost
}
