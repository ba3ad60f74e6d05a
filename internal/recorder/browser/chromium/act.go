package chromium

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/overrule/overrule/internal/recorder/browser"
)

const errOffOrigin = browser.Refusal("that address is outside the application")

// actionTarget is what page.js answers to an action: see ActionTarget there.
type actionTarget struct {
	Refusal browser.Refusal `json:"refusal"`
	Already bool            `json:"already"`
	X       float64         `json:"x"`
	Y       float64         `json:"y"`
	Keys    bool            `json:"keys"`
}

func (t *tab) Do(ctx context.Context, action browser.Action) (bool, error) {
	already, err := t.act(ctx, action)
	_, refused := errors.AsType[browser.Refusal](err)
	if err != nil && !refused && !errors.Is(err, errDialog) {
		return false, err
	}
	if lost := t.settle(ctx); lost != nil {
		return false, lost
	}
	if t.watcher.takeBlocked() {
		return false, errOffOrigin
	}
	if errors.Is(err, errDialog) {
		err = nil
	}
	return already && err == nil, err
}

func (t *tab) act(ctx context.Context, action browser.Action) (already bool, err error) {
	if action.Tool == browser.Look {
		return false, nil
	}
	if d := t.watcher.openDialog(); d != nil {
		return false, t.answerDialog(d, action)
	}
	if action.Tool == browser.Navigate {
		return t.navigateTo(ctx, action.Text)
	}
	target, err := evaluate[actionTarget](ctx, t, "act", action.Tool, action.Element, action.Text)
	if err != nil {
		return false, err
	}
	if target.Refusal != "" {
		return false, target.Refusal
	}
	err = t.exchange(ctx, func(ctx context.Context) error { return sendInput(ctx, action, target) })
	return target.Already, err
}

// sendInput sends the mouse and key events, so that the page sees real input.
func sendInput(ctx context.Context, action browser.Action, target actionTarget) (err error) {
	switch {
	case action.Tool == browser.Click:
		err = chromedp.Do(ctx, chromedp.MouseClickXY(target.X, target.Y))
	case target.Keys && action.Text == "":
		err = chromedp.Do(ctx, chromedp.KeyEvent(kb.Backspace))
	case target.Keys:
		_, err = chromedp.Call(ctx, input.InsertText, input.InsertTextParams{Text: action.Text})
	}
	if err == nil && action.Submit {
		err = chromedp.Do(ctx, chromedp.KeyEvent(kb.Enter))
	}
	return err
}

func (t *tab) navigateTo(ctx context.Context, address string) (already bool, err error) {
	here, err := evaluate[string](ctx, t, "address")
	if err != nil {
		return false, err
	}
	target, err := t.start.Parse(here)
	if err == nil {
		target, err = target.Parse(address)
	}
	if err != nil {
		return false, browser.Refusal(fmt.Sprintf("%q is not an address", address))
	}
	if !browser.SameOrigin(target, t.start) {
		return false, errOffOrigin
	}
	return target.String() == here, t.navigate(ctx, target.String())
}

func (t *tab) navigate(ctx context.Context, address string) error {
	err := t.exchange(ctx, func(ctx context.Context) error {
		_, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: address})
		return err
	})
	if err != nil && !errors.Is(err, errDialog) {
		return err
	}
	if err := t.settle(ctx); err != nil {
		return err
	}
	if t.watcher.takeBlocked() {
		return errOffOrigin
	}
	return nil
}
