package gateway

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/ask/meter"
)

// No other header crosses, in either direction.
var (
	requestHeaders = []string{
		"Accept", "User-Agent", "Anthropic-Version", "Anthropic-Beta", "Openai-Beta",
		"X-Goog-Api-Client",
	}
	responseHeaders = []string{"Content-Type", "Retry-After", "Retry-After-Ms", "X-Should-Retry"}
)

// forward sends a request on, without following redirects. It outlasts an
// agent that hangs up, since the usage comes at the end of a stream.
func (t *Trial) forward(w http.ResponseWriter, request *request) {
	g := t.gateway
	log := &meter.Log{}
	if !request.free {
		log.OnExchange = func(call meter.Exchange) { t.recordCall(request, call) }
	}
	ctx := meter.With(t.upstream, log)
	url := g.Route.BaseURL + request.path
	out, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(request.body))
	if errors.Join(err, g.Pace.Wait(t.upstream)) != nil {
		writeError(w, http.StatusBadGateway, "the request was not sent")
		return
	}
	copyHeaders(out.Header, request.header, requestHeaders, "")
	out.Header.Set("Content-Type", "application/json")
	g.addKey(out.Header, request.api)
	response, err := (&meter.Transport{}).RoundTrip(out)
	if err != nil {
		writeError(w, http.StatusBadGateway, "the model's server did not answer")
		return
	}
	defer response.Body.Close()
	g.respond(w, response)
}

func (g *Gateway) respond(w http.ResponseWriter, response *http.Response) {
	copyHeaders(w.Header(), response.Header, responseHeaders, g.Key)
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		// The meter has read it whole. With its length known, even a plain socket can take it.
		body, _ := io.ReadAll(response.Body)
		text := ask.Redact(string(body), g.Key)
		w.Header().Set("Content-Length", strconv.Itoa(len(text)))
		w.WriteHeader(response.StatusCode)
		_, _ = io.WriteString(w, text)
		return
	}
	w.WriteHeader(response.StatusCode)
	if err := relay(w, response.Body, g.Key); err != nil {
		// A stream that broke must not look like one that ended.
		panic(http.ErrAbortHandler)
	}
}

func (g *Gateway) addKey(header http.Header, api config.API) {
	switch {
	case g.Key == "":
	case api == config.Messages:
		header.Set("X-Api-Key", g.Key)
	case api == config.Gemini:
		header.Set("X-Goog-Api-Key", g.Key)
	default:
		header.Set("Authorization", "Bearer "+g.Key)
	}
}

func copyHeaders(to, from http.Header, names []string, key string) {
	for _, name := range names {
		for _, value := range from.Values(name) {
			to.Add(name, ask.Redact(value, key))
		}
	}
}

// relay passes on each line as it arrives, without the key if the server echoes it.
func relay(w http.ResponseWriter, body io.Reader, key string) error {
	lines := bufio.NewReader(body)
	flusher := http.NewResponseController(w)
	for {
		if waiting, _ := lines.Peek(lines.Buffered()); !bytes.Contains(waiting, []byte("\n")) {
			_ = flusher.Flush()
		}
		line, err := lines.ReadString('\n')
		_, _ = io.WriteString(w, ask.Redact(line, key))
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
