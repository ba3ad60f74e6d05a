package chromium

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/recorder/browser"
	"github.com/overrule/overrule/internal/testutil/need"
)

// visit is a session on a page of its own server.
type visit struct {
	*testing.T
	server  *httptest.Server
	tab     browser.Tab
	session *browser.Session
	screen  browser.Screen
}

func open(t *testing.T, b browser.Browser, page string) *visit {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><meta charset=utf-8>"+page)
	})
	mux.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(300 * time.Millisecond)
		fmt.Fprintf(w, "<!doctype html><p>arrived %s</p>", r.FormValue("q"))
	})
	mux.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
	v := &visit{T: t, server: httptest.NewServer(mux)}
	t.Cleanup(v.server.Close)
	start, err := url.Parse(v.server.URL)
	if err == nil {
		v.tab, err = b.Open(t.Context(), start)
	}
	if err == nil {
		t.Cleanup(v.tab.Close)
		v.session, err = browser.NewSession(t.Context(), v.tab, &blob.Memory{}, 50)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v.do(browser.Look, "", "")
}

func (v *visit) try(action browser.Action, label string) (err error) {
	for number, target := range v.screen.Targets {
		if strings.HasSuffix(target, `"`+label+`"`) && label != "" {
			action.Element = number
		}
	}
	v.screen, err = v.session.Do(v.Context(), action)
	return err
}

func (v *visit) do(tool, label, text string) *visit {
	v.Helper()
	if err := v.try(browser.Action{Tool: tool, Text: text}, label); err != nil {
		_, lost := v.session.End()
		v.Fatalf("%s %s: %v (%v)\n%s", tool, label, err, lost, v.screen.Text)
	}
	return v
}

func (v *visit) refuses(tool, label, text, want string) *visit {
	v.Helper()
	if err := v.try(browser.Action{Tool: tool, Text: text}, label); err == nil || !strings.Contains(err.Error(), want) {
		v.Fatalf("%s %s %s: %v, want %q\n%s", tool, label, text, err, want, v.screen.Text)
	}
	return v
}

// shows wants each text on the screen, and those that start with ! not.
func (v *visit) shows(texts ...string) *visit {
	v.Helper()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(v.screen.Text, text) == absent {
			v.Fatalf("%q on the screen: %t\n%s", text, absent, v.screen.Text)
		}
	}
	return v
}

func (v *visit) verified(want bool) {
	v.Helper()
	doneErr := v.session.Done(true, "Done.")
	if recording, err := v.session.End(); err != nil || doneErr != nil || *recording.Verified() != want {
		v.Errorf("verified is not %t (%v, %v)", want, doneErr, err)
	}
}

func TestChromium(t *testing.T) {
	b, err := Launch(t.Context(), browser.Options{Program: need.Program(t, "chromium"), Width: 500, Height: 300})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	for name, test := range map[string]func(*testing.T, browser.Browser){
		"forms":    testForms,
		"view":     testView,
		"dialogs":  testDialogs,
		"origin":   testOrigin,
		"verified": testVerified,
		"lost":     testLost,
	} {
		t.Run(name, func(t *testing.T) { test(t, b) })
	}
}

func testForms(t *testing.T, b browser.Browser) {
	v := open(t, b, `<form action=/slow><label>Query <input name=q value=old></label><input type=password placeholder=Secret>
		<input type=date aria-label=Day><select id=size title=Size
			onchange="out.textContent = 'chose ' + value"><option>S<option value=l>Large</select>
		<button disabled>Never</button><button type=button
			onclick="fetch('/slow').then(() => out.textContent = 'fetched')">Fetch</button></form>
		<form action=/slow><input name=q title=Search></form><p id=out></p>`)
	v.do(browser.Type, "Query", `né "e"`).shows(`textbox "Query" = "né \"e\""`)
	v.do(browser.Type, "Query", "").shows(`textbox "Query" = ""`)
	v.do(browser.Type, "Secret", "abc").shows(`"Secret" = "***"`)
	v.do(browser.Type, "Day", "2026-03-01").shows(`"Day" = "2026-03-01"`)
	v.do(browser.Select, "Size", "Large").shows("chose l")
	v.refuses(browser.Select, "Size", "XL", "no option").
		refuses(browser.Click, "Never", "", "disabled").
		refuses(browser.Type, "Fetch", "x", "takes no text")
	v.do(browser.Click, "Fetch", "").shows("fetched")
	for page, want := range map[string]string{"": "Large", "/": "S"} {
		if got, err := v.tab.Read(t.Context(), page, "#size"); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("reading page %q: %q, %v, want %q", page, got, err, want)
		}
	}
	if _, err := v.tab.Read(t.Context(), "", "##"); err == nil {
		t.Error("a bad selector was read")
	}
	if err := v.try(browser.Action{Tool: browser.Type, Text: "cats", Submit: true}, "Search"); err != nil {
		t.Fatal(err)
	}
	v.shows("arrived cats")
}

func testView(t *testing.T, b browser.Browser) {
	v := open(t, b, `<p>top <span hidden>secret</span></p><details><summary>More</summary>folded</details>
		<div><template shadowrootmode=open><button onclick="this.textContent = 'Shadow pressed'">Shadow</button></template></div>
		<iframe height=50 srcdoc="<button onclick='this.textContent = `+"`Frame pressed`"+`'>Frame</button>"></iframe>
		<div style="position:relative"><button>Under</button><div style="position:absolute;inset:0"></div></div>
		<div style="height:40px;overflow:auto"><a href=#>Pane</a><p style="margin-top:25px">deep</p></div>`+
		`<p style="margin-top:200px">bottom</p>`)
	v.shows("top", "(more below)", "!secret", "!folded", "!deep", "!bottom")
	v.do(browser.Click, "Shadow", "").do(browser.Click, "Frame", "").do(browser.Click, "More", "").
		shows("Shadow pressed", "Frame pressed", "folded")
	v.refuses(browser.Click, "Under", "", "covers").refuses(browser.Click, "Absent", "", "no control")
	v.do(browser.Scroll, "Pane", "down").shows("deep", "top")
	v.do(browser.Scroll, "", "down").shows("bottom", "!top", "(more above)")
}

func testDialogs(t *testing.T, b browser.Browser) {
	v := open(t, b, `<button onclick="out.textContent = 'answer ' + confirm('Sure?')">Ask</button>
		<button onclick="out.textContent = 'hello ' + prompt('Name?')">Greet</button><p id=out></p>`)
	v.do(browser.Click, "Ask", "").shows("confirm dialog: Sure?").refuses(browser.Scroll, "", "down", "dialog is open")
	v.do(browser.Click, "Cancel", "").shows("answer false")
	v.do(browser.Click, "Ask", "").do(browser.Click, "OK", "").shows("answer true")
	v.do(browser.Click, "Greet", "").do(browser.Type, "Answer", "you").do(browser.Click, "OK", "").shows("hello you")
	v.do(browser.Click, "Ask", "")
	if got, err := v.tab.Read(t.Context(), "", "#out"); err != nil || !slices.Equal(got, []string{"answer false"}) {
		t.Errorf("a dialog left open was not dismissed: %q, %v", got, err)
	}
}

func testOrigin(t *testing.T, b browser.Browser) {
	var visits atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer other.Close()
	v := open(t, b, fmt.Sprintf(
		`home <a href=%[1]s>Link</a> <a href=%[1]s target=_blank>Tab</a> <a href="/redirect?to=%[1]s">Bounce</a>
		<button onclick="window.open('%[1]s')">Popup</button> <a href=/slow target=_blank>Inside</a>`, other.URL))
	for _, label := range []string{"Link", "Tab", "Bounce", "Popup"} {
		v.refuses(browser.Click, label, "", "outside").shows("home")
	}
	for _, address := range []string{other.URL, "/redirect?to=" + other.URL, "data:text/html,away"} {
		v.refuses(browser.Navigate, "", address, "outside").shows("home")
	}
	v.do(browser.Click, "Inside", "").shows("arrived").do(browser.Navigate, "", "/missing").shows("404")
	if visits.Load() != 0 {
		t.Errorf("the other origin had %d visits", visits.Load())
	}
}

func testVerified(t *testing.T, b browser.Browser) {
	const page = `<button role=switch aria-checked=false>Dead</button> <input title=Name value=same>
		<button aria-label=Like onclick="this.ariaLabel = 'Liked'">+</button>`
	open(t, b, page).verified(true)
	open(t, b, page).do(browser.Click, "Dead", "").verified(false)
	open(t, b, page).do(browser.Click, "Like", "").verified(true)
	open(t, b, page).do(browser.Type, "Name", "same").verified(true)
}

func testLost(t *testing.T, b browser.Browser) {
	v := open(t, b, `<a href=/slow>Next</a>`)
	v.server.Close()
	v.refuses(browser.Click, "Next", "", "over")
	if _, lost := v.session.End(); lost == nil || !strings.Contains(lost.Error(), "did not answer") {
		t.Errorf("the application is down, and the session says: %v", lost)
	}
}
