package chromium

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/recorder/browser"
)

//go:embed page.js
var pageScript string

// errDialog means that a native dialog has frozen the page.
var errDialog = errors.New("a dialog is open")

type tab struct {
	process *process
	ctx     context.Context
	cancel  context.CancelFunc
	start   *url.URL
	watcher *watcher
	// png is the last screenshot, which is shown while a dialog blocks the page.
	png []byte
}

func (p *process) open(
	ctx, parent context.Context, start *url.URL, options ...chromedp.ContextOption,
) (*tab, error) {
	t := &tab{process: p, start: start}
	t.ctx, t.cancel = chromedp.NewContext(parent, options...)
	defer time.AfterFunc(exchangeTimeout, t.cancel).Stop()
	err := t.prepare()
	if err == nil {
		err = t.navigate(ctx, start.String())
	}
	status := t.watcher.lastStatus()
	if err == nil && (status == http.StatusNotFound || status >= http.StatusInternalServerError) {
		err = fmt.Errorf("the answer was %d %s", status, http.StatusText(status))
	}
	if err != nil {
		t.Close()
		// The agent did not ask for the first page, so a Refusal must not be wrapped.
		return nil, fmt.Errorf("opening %s: %s", start.Redacted(), err.Error())
	}
	return t, nil
}

func (t *tab) prepare() error {
	t.watcher = &watcher{
		tab: t, pending: map[string]time.Time{}, essential: map[network.RequestID]bool{},
	}
	viewport := chromedp.EmulateViewport(t.process.width, t.process.height)
	if err := chromedp.Do(t.ctx, viewport); err != nil {
		return err
	}
	c := chromedp.FromContext(t.ctx)
	t.watcher.mainFrame = cdp.FrameID(c.Target.TargetID)
	_, downloadsErr := chromedp.CallBrowser(t.ctx, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{
			Behavior:         cdpbrowser.SetDownloadBehaviorBehaviorDeny,
			BrowserContextID: c.BrowserContextID,
		})
	_, scriptErr := chromedp.Call(t.ctx, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: expression("keepToOneTab()")})
	_, fetchErr := chromedp.Call(t.ctx, fetch.Enable, fetch.EnableParams{
		Patterns: []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}},
	})
	return errors.Join(downloadsErr, scriptErr, fetchErr, chromedp.Listen(t.ctx, t.watcher.onEvent))
}

func (t *tab) Close() { t.cancel() }

// exchange calls talk with a context that ends with ctx, after exchangeTimeout, or when a
// dialog opens.
func (t *tab) exchange(ctx context.Context, talk func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(t.ctx, exchangeTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	if !t.watcher.interruptOnDialog(cancel) {
		return errDialog
	}
	err := talk(bounded)
	if err != nil && t.watcher.openDialog() != nil {
		return errDialog
	}
	return err
}

func expression(call string) string {
	return "(() => {\n" + pageScript + "\nreturn " + call + ";\n})()"
}

// evaluate calls a function of page.js.
func evaluate[T any](
	ctx context.Context, t *tab, function string, args ...any,
) (result T, err error) {
	list, err := json.Marshal(args)
	if err != nil {
		return result, err
	}
	script := expression(function + "(..." + string(list) + ")")
	err = t.exchange(ctx, func(ctx context.Context) (err error) {
		result, err = chromedp.Run(ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
		return err
	})
	return result, err
}

// settle waits until the page has loaded, its requests are answered and it has stopped
// changing. It gives up on a page that keeps changing, with no error.
func (t *tab) settle(ctx context.Context) error {
	const rounds, pause = 5, 10 * time.Millisecond
	for range rounds {
		// This fails when the page is replaced meanwhile; the next round sees the new one.
		_, err := evaluate[bool](ctx, t, "rest")
		if errors.Is(err, errDialog) || err == nil && !t.watcher.busy() {
			break
		}
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("the page did not answer within %s", exchangeTimeout)
		}
		for t.watcher.busy() && ctx.Err() == nil && t.ctx.Err() == nil {
			time.Sleep(pause)
		}
	}
	return errors.Join(ctx.Err(), t.ctx.Err(), t.watcher.failure())
}

func (t *tab) Look(ctx context.Context) (browser.Screen, error) {
	screen, err := t.capture(ctx)
	if err != nil && !errors.Is(err, errDialog) {
		// The page may have moved on by itself while it was being read.
		err = t.settle(ctx)
		if err == nil {
			screen, err = t.capture(ctx)
		}
	}
	if d := t.watcher.openDialog(); d != nil {
		return d.screen(t.png), nil
	}
	return screen, err
}

func (t *tab) capture(ctx context.Context) (browser.Screen, error) {
	screen, err := evaluate[browser.Screen](ctx, t, "snapshot")
	if err != nil {
		return screen, err
	}
	err = t.exchange(ctx, func(ctx context.Context) error {
		shot, err := chromedp.Call(ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{})
		if err == nil {
			screen.PNG, t.png = shot.Data, shot.Data
		}
		return err
	})
	return screen, err
}

func (t *tab) Read(ctx context.Context, address, selector string) ([]string, error) {
	if address != "" {
		target, err := t.start.Parse(address)
		if err != nil {
			return nil, err
		}
		// A second tab shares the agent's cookies, and leaves its page alone.
		fresh, err := t.process.open(ctx, t.ctx, target)
		if err != nil {
			return nil, err
		}
		defer fresh.Close()
		return fresh.Read(ctx, "", selector)
	}
	if t.watcher.openDialog() != nil {
		if err := errors.Join(t.closeDialog(false, ""), t.settle(ctx)); err != nil {
			return nil, err
		}
	}
	return evaluate[[]string](ctx, t, "read", selector)
}
