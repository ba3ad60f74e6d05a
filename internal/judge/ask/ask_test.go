package ask_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/image/font/basicfont"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

var question = ask.Packet{Parts: []ask.Part{{Text: "Did it work?"}}}

func askerAt(t *testing.T, url string, providers ask.Providers) ask.Asker {
	t.Helper()
	asker, err := ask.New(config.Endpoint{Model: "openai/m", BaseURL: url, Retries: new(0)}, providers)
	if err != nil {
		t.Fatal(err)
	}
	return asker
}

func scripted(t *testing.T, script modeltest.Script) ask.Asker {
	t.Helper()
	return askerAt(t, modeltest.Start(t, script).BaseURL(), modeltest.Providers())
}

func TestOnlyLeadingThoughtsAreDropped(t *testing.T) {
	for text, want := range map[string]string{
		"\n<think>\nVERDICT: SUCCESS\n</think>\n\nVERDICT: FAIL": "VERDICT: FAIL",
		"<think>VERDICT: SUCCESS":                                "",
		"[THINK]yes[/THINK]no":                                   "no",
		"VERDICT: FAIL\n</think>\nVERDICT: SUCCESS":              "VERDICT: FAIL\n</think>\nVERDICT: SUCCESS",
	} {
		if reply, err := scripted(t, modeltest.Say(text)).Ask(t.Context(), question); reply.Text != want || err != nil {
			t.Errorf("%q gave %q, error %v", text, reply.Text, err)
		}
	}
}

func TestImageThatNeverWentOutIsBlind(t *testing.T) {
	lossy := ask.Providers{config.Chat: func(setup ask.Setup) (ask.Send, error) {
		send, err := modeltest.Providers()[config.Chat](setup)
		return func(ctx context.Context, _ ask.Packet) (ask.Answer, error) { return send(ctx, question) }, err
	}}
	asker := askerAt(t, modeltest.Start(t, modeltest.Say("VERDICT: SUCCESS")).BaseURL(), lossy)
	reply, err := asker.Ask(t.Context(), ask.Packet{Parts: []ask.Part{{Image: &ask.Image{MediaType: "image/png", Data: []byte("x")}}}})
	if reply.Cause != verdict.Blind || reply.Text != "" || err != nil {
		t.Errorf("%+v, error %v", reply, err)
	}
}

func TestServerThatIsDownStopsTheJudgeUnlessItWasUp(t *testing.T) {
	handler := modeltest.Handler(modeltest.InTurn(modeltest.Response{Text: "ok", Header: http.Header{"Connection": {"close"}}}))
	server := httptest.NewServer(handler)
	used, fresh := askerAt(t, server.URL, modeltest.Providers()), askerAt(t, server.URL, modeltest.Providers())
	if reply, err := used.Ask(t.Context(), question); reply.Text != "ok" {
		t.Fatalf("%+v, error %v", reply, err)
	}
	server.Close()
	if reply, err := used.Ask(t.Context(), question); err != nil || !reply.Retry {
		t.Errorf("a server that was up: %+v, error %v", reply, err)
	}
	if _, err := fresh.Ask(t.Context(), question); err == nil || !strings.Contains(err.Error(), "cannot be reached") {
		t.Errorf("a server that never was: %v", err)
	}
}

func TestInterruptLeavesTheCallDue(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reply, err := scripted(t, func(modeltest.Request) modeltest.Response {
		cancel()
		return modeltest.Response{Drop: true}
	}).Ask(ctx, question)
	if !errors.Is(err, context.Canceled) || !reply.Retry || reply.Usage.Requests != 1 {
		t.Errorf("%+v, error %v", reply, err)
	}
}

func TestKeyProblemsAreNamedWithoutTheKey(t *testing.T) {
	t.Setenv("EMPTY_KEY", " ")
	t.Setenv("BROKEN_KEY", "dummy\ndummy")
	for variable, want := range map[string]string{"EMPTY_KEY": "EMPTY_KEY is not set", "BROKEN_KEY": "line break", "dummy0123456789dummy0123": "takes a name"} {
		if _, err := ask.Key(variable); !bad.Is(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "dummy") {
			t.Errorf("%s: %v", variable, err)
		}
	}
}

func TestPosterIsMeteredAndRetried(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "dummy-key")
	const body = `{"score":0.4,"usage":{"prompt_tokens":500000}}`
	server := modeltest.Start(t, modeltest.InTurn(modeltest.Response{Status: 503}, modeltest.Response{Body: body}))
	poster, err := ask.NewPoster(config.Endpoint{Model: "openai/m", Price: &config.Price{Input: new(2.0)}}, server.URL+"/classify")
	if err != nil {
		t.Fatal(err)
	}
	reply, err := poster.Post(t.Context(), []byte(`{"input":"a"}`))
	if err != nil || reply.Text != body || reply.Usage.Requests != 2 || *reply.Usage.CostUSD != 1 || !bytes.Contains(reply.Logs[ask.RequestsLog], []byte("HTTP 503")) {
		t.Errorf("%+v, error %v", reply, err)
	}
	if last := server.Requests()[1]; last.Key() != "" || last.Get("input").Str != "a" {
		t.Errorf("sent %s with the key %q", last.Body, last.Key())
	}
}

func TestProbePassesOnlyAModelThatReadsTheImage(t *testing.T) {
	reads := func(r modeltest.Request) modeltest.Response {
		picture, err := png.Decode(bytes.NewReader(r.Images()[0]))
		if err != nil {
			return modeltest.Response{Status: 400}
		}
		return modeltest.Response{Text: "It shows " + readDigits(picture) + "."}
	}
	if _, err := ask.Probe(t.Context(), scripted(t, reads), true); err != nil {
		t.Error(err)
	}
	guesses := func(r modeltest.Request) modeltest.Response {
		return modeltest.Response{Text: strings.NewReplacer("shows ", "shows 1", ".", "9").Replace(reads(r).Text)}
	}
	if _, err := ask.Probe(t.Context(), scripted(t, guesses), true); err == nil {
		t.Error("a longer number passed because it holds the right one")
	}
	echoes := func(r modeltest.Request) modeltest.Response { return modeltest.Response{Text: r.Text()} }
	if _, err := ask.Probe(t.Context(), scripted(t, echoes), true); err == nil || !strings.Contains(err.Error(), "vision: false") {
		t.Errorf("a model that sees only the text: %v", err)
	}
}

// readDigits finds the font's digits in the picture, from left to right.
func readDigits(picture image.Image) string {
	const scale = 8
	face, size := basicfont.Face7x13, picture.Bounds().Max.Div(scale)
	isAt := func(digit rune, left int) bool {
		for i := range face.Width * face.Height {
			x, y := i%face.Width, i/face.Width
			_, _, _, ink := face.Mask.At(x, int(digit-' ')*face.Height+y).RGBA()
			light, _, _, _ := picture.At((left+x)*scale, ((size.Y-face.Height)/2+y)*scale).RGBA()
			if (ink > 0) != (light == 0) {
				return false
			}
		}
		return true
	}
	var digits []rune
	for left := range size.X - face.Width {
		for digit := '0'; digit <= '9'; digit++ {
			if isAt(digit, left) {
				digits = append(digits, digit)
			}
		}
	}
	return string(digits)
}
