package chromium

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/overrule/overrule/internal/recorder/browser"
)

// The controls of a native dialog, numbered clear of any page's.
const (
	dialogField = 90001 + iota
	dialogOK
	dialogCancel
)

// dialog is an open alert, confirm or prompt, which the agent answers like a page.
type dialog struct {
	kind           page.DialogType
	message, typed string
}

func (d *dialog) controls() map[int]string {
	controls := map[int]string{dialogOK: `button "OK"`}
	if d.kind != page.DialogTypeAlert {
		controls[dialogCancel] = `button "Cancel"`
	}
	if d.kind == page.DialogTypePrompt {
		controls[dialogField] = `textbox "Answer"`
	}
	return controls
}

func (d *dialog) screen(png []byte) browser.Screen {
	screen := browser.Screen{
		Text:    fmt.Sprintf("The browser shows a %s dialog: %s", d.kind, d.message),
		Targets: d.controls(),
		PNG:     png,
	}
	for _, number := range slices.Sorted(maps.Keys(screen.Targets)) {
		screen.Text += fmt.Sprintf("\n[%d] %s", number, screen.Targets[number])
		if number == dialogField {
			screen.Text += fmt.Sprintf(" = %q", d.typed)
		}
	}
	return screen
}

func (t *tab) answerDialog(d *dialog, action browser.Action) error {
	_, offered := d.controls()[action.Element]
	switch {
	case offered && action.Tool == browser.Type && action.Element == dialogField:
		d.typed = action.Text
		if action.Submit {
			return t.closeDialog(true, d.typed)
		}
		return nil
	case offered && action.Tool == browser.Click && action.Element != dialogField:
		return t.closeDialog(action.Element == dialogOK, d.typed)
	}
	return browser.Refusal("a dialog is open: answer it first")
}

func (t *tab) closeDialog(accept bool, typed string) error {
	ctx, cancel := context.WithTimeout(t.ctx, exchangeTimeout)
	defer cancel()
	t.watcher.forgetDialog()
	_, err := chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{
		Accept: accept, PromptText: typed,
	})
	return err
}
