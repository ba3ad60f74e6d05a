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

// mainFrameKey is the main frame's key among the pending requests.
const mainFrameKey = "page"

// watcher follows a tab's events, and keeps the tab within its origin.
type watcher struct {
	tab       *tab
	mainFrame cdp.FrameID

	mu sync.Mutex
	// pending holds what the page is waiting for, and when to stop waiting.
	pending map[string]time.Time
	// essential holds the requests whose failure means that the application is down.
	essential map[network.RequestID]bool
	status    int
	blocked   bool
	failed    error
	dialog    *dialog
	interrupt func()
}

func (w *watcher) onEvent(event any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch e := event.(type) {
	case *page.EventFrameRequestedNavigation:
		w.expectLoad(e.FrameID, requestWait)
	case *page.EventFrameStartedLoading:
		w.expectLoad(e.FrameID, exchangeTimeout)
	case *page.EventFrameStoppedLoading:
		w.expectLoad(e.FrameID, 0)
	case *page.EventJavascriptDialogOpening:
		w.dialog = &dialog{kind: e.Type, message: e.Message, typed: e.DefaultPrompt}
		if w.interrupt != nil {
			w.interrupt()
		}
	case *inspector.EventTargetCrashed:
		w.failed = errors.New("the page crashed")
	case *fetch.EventRequestPaused:
		allowed := e.FrameID != w.mainFrame || w.inOrigin(e.Request.URL)
		w.blocked = w.blocked || !allowed
		go w.resumeRequest(e.RequestID, allowed)
	default:
		w.onNetworkEvent(event)
	}
}

func (w *watcher) onNetworkEvent(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		scripted := e.Type == network.ResourceTypeXHR || e.Type == network.ResourceTypeFetch
		if scripted {
			w.pending[string(e.RequestID)] = time.Now().Add(requestWait)
		}
		isPage := e.Type == network.ResourceTypeDocument
		w.essential[e.RequestID] = (scripted || isPage) && w.inOrigin(e.Request.URL)
	case *network.EventResponseReceived:
		delete(w.essential, e.RequestID)
		if e.Type == network.ResourceTypeDocument && e.FrameID == w.mainFrame {
			w.status = int(e.Response.Status)
		}
	case *network.EventLoadingFinished:
		delete(w.pending, string(e.RequestID))
	case *network.EventLoadingFailed:
		delete(w.pending, string(e.RequestID))
		if w.essential[e.RequestID] && !e.Canceled && e.BlockedReason == "" {
			w.failed = fmt.Errorf("the application did not answer (%s)", e.ErrorText)
		}
	}
}

func (w *watcher) expectLoad(frame cdp.FrameID, wait time.Duration) {
	if frame == w.mainFrame {
		w.pending[mainFrameKey] = time.Now().Add(wait)
	}
}

func (w *watcher) inOrigin(address string) bool {
	u, err := url.Parse(address)
	return err == nil && browser.SameOrigin(u, w.tab.start)
}

// resumeRequest lets a page load go on, or aborts it, which leaves the old page in
// place. It fails only when the tab has closed or moved on.
func (w *watcher) resumeRequest(id fetch.RequestID, allowed bool) {
	if allowed {
		_, _ = chromedp.Call(w.tab.ctx, fetch.ContinueRequest,
			fetch.ContinueRequestParams{RequestID: id})
	} else {
		_, _ = chromedp.Call(w.tab.ctx, fetch.FailRequest, fetch.FailRequestParams{
			RequestID: id, ErrorReason: network.ErrorReasonAborted,
		})
	}
}

func (w *watcher) busy() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.pending, func(_ string, until time.Time) bool {
		return !time.Now().Before(until)
	})
	return len(w.pending) > 0 && w.dialog == nil && w.failed == nil
}

// interruptOnDialog makes the next dialog call interrupt. It reports false if one is open
// now.
func (w *watcher) interruptOnDialog(interrupt func()) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.interrupt = interrupt
	return w.dialog == nil
}

func (w *watcher) openDialog() *dialog {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dialog
}

func (w *watcher) forgetDialog() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.dialog = nil
}

// takeBlocked reports whether the page tried to leave the origin since the last call.
func (w *watcher) takeBlocked() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	blocked := w.blocked
	w.blocked = false
	return blocked
}

func (w *watcher) lastStatus() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.status
}

func (w *watcher) failure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.failed
}
