// Package chromium is the browser that agents are given, driven over the
// DevTools protocol. It is slow to link, so only cmd/overrule imports it.
package chromium

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/overrule/overrule/internal/recorder/browser"
)

// exchangeTimeout bounds any one exchange with the browser, a page load included.
const exchangeTimeout = time.Minute

type process struct {
	ctx           context.Context
	stop          func()
	width, height int64
}

// Launch starts a headless browser with an empty profile. It is tied to this
// process by a pipe, so it ends even when this process is killed.
func Launch(ctx context.Context, options browser.Options) (browser.Browser, error) {
	flags := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-smooth-scrolling", true),
		chromedp.Flag("disable-lcd-text", true),
		chromedp.Flag("block-new-web-contents", true),
		// Chromium's own sandbox cannot start as root.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	if options.Program != "" {
		flags = append(flags, chromedp.ExecPath(options.Program))
	}
	allocated, release := chromedp.NewExecAllocator(ctx, flags...)
	// What chromedp logs is events that it does not know, which are of no use here.
	root, cancel := chromedp.NewContext(allocated, chromedp.WithLogf(func(string, ...any) {}))
	p := &process{
		ctx:    root,
		stop:   func() { cancel(); release() },
		width:  int64(cmp.Or(options.Width, 1280)),
		height: int64(cmp.Or(options.Height, 800)),
	}
	defer time.AfterFunc(exchangeTimeout, cancel).Stop()
	if err := chromedp.Do(root); err != nil {
		p.Close()
		return nil, fmt.Errorf(
			"cannot start Chromium (install it, or give its path as environment.chromium): %w", err)
	}
	return p, nil
}

func (p *process) Close() { p.stop() }

func (p *process) Open(ctx context.Context, start *url.URL) (browser.Tab, error) {
	t, err := p.open(ctx, p.ctx, start, chromedp.WithNewBrowserContext())
	if err != nil {
		return nil, err
	}
	return t, nil
}
