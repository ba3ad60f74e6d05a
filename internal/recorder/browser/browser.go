// Package browser gives an agent a web browser over MCP and records what it
// does there. The browser itself is plugged in, from the package chromium.
package browser

import (
	"context"
	"fmt"
	"net/url"
	"strings"
)

// Options say which browser to start.
type Options struct {
	// Program is the browser's path; when empty, the usual places are searched.
	Program       string
	Width, Height int
}

// Launcher starts a browser, which ends with ctx and with this process.
type Launcher func(ctx context.Context, options Options) (Browser, error)

// Browser opens tabs that share no cookies, storage or history.
type Browser interface {
	// Open shows start in a new tab, which cannot leave that origin.
	Open(ctx context.Context, start *url.URL) (Tab, error)
	Close()
}

// Tab is one page. Its methods return a Refusal when the request is at fault;
// any other error means that the browser or the application is lost.
type Tab interface {
	Look(ctx context.Context) (Screen, error)
	// Do acts and waits for the page to settle. It reports whether the action's
	// target was already as asked.
	Do(ctx context.Context, action Action) (already bool, err error)
	// Read gives the value or text of each element that a CSS selector matches,
	// on the current page or, if one is named, on a fresh load of that page.
	Read(ctx context.Context, page, selector string) ([]string, error)
	Close()
}

// Refusal tells the agent why an action could not be taken.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The tools.
const (
	Look     = "look"
	Click    = "click"
	Type     = "type"
	Select   = "select"
	Scroll   = "scroll"
	Navigate = "navigate"
	Done     = "done"
)

// Action is one use of a tool other than done. It is stored, to be replayed.
type Action struct {
	Tool    string `json:"tool"`
	Element int    `json:"element,omitzero"`
	// Text is what to type, the option, the direction or the address.
	Text   string `json:"text,omitzero"`
	Submit bool   `json:"submit,omitzero"`

	// Target and Refused are filled in when the action is recorded. Target is the
	// element's role and label, which a replay compares with what the page has now.
	Target  string `json:"target,omitzero"`
	Refused bool   `json:"refused,omitzero"`
}

// UsesControl reports whether the action used one of the page's controls.
func (a Action) UsesControl() bool {
	return !a.Refused && (a.Tool == Click || a.Tool == Type || a.Tool == Select)
}

// String gives the arguments as a judge reads them.
func (a Action) String() string {
	var parts []string
	if a.Element != 0 {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("[%d] %s", a.Element, a.Target)))
	}
	switch a.Tool {
	case Type, Select:
		parts = append(parts, fmt.Sprintf("%q", a.Text))
	case Scroll, Navigate:
		parts = append(parts, a.Text)
	}
	if a.Submit {
		parts = append(parts, "then Enter")
	}
	return strings.Join(parts, " ")
}

// Screen is what is in view.
type Screen struct {
	// Text is the address, the page's text and its controls with their labels and
	// states, so two screens are the same when their texts are.
	Text string `json:"text"`
	// Targets holds the role and label of each control, by its number.
	Targets map[int]string `json:"targets"`
	// Scrolled sums how far the page and its panes are scrolled.
	Scrolled float64 `json:"scrolled"`
	PNG      []byte  `json:"-"`
}

// SameOrigin reports whether two addresses share scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme &&
		strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

func port(u *url.URL) string {
	if u.Port() != "" {
		return u.Port()
	}
	return map[string]string{"http": "80", "https": "443"}[u.Scheme]
}
