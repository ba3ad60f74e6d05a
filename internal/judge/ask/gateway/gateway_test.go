package gateway

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask/retry"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

const key = "sk-test-real-key"

var paths = map[config.API]string{
	config.Chat: "/v1/chat/completions", config.Responses: "/v1/responses",
	config.Messages: "/v1/messages?beta=true", config.Gemini: "/v1beta/models/m:streamGenerateContent?alt=sse",
}

// open starts a trial of the model m, and returns a context that ends if the trial is stopped.
func open(t *testing.T, upstream string, api config.API) (*Trial, context.Context) {
	if api == config.Chat || api == config.Responses {
		upstream += "/v1"
	}
	g := &Gateway{
		Route: config.Route{BaseURL: upstream}, Key: key, APIs: []config.API{api}, Requests: 3, Pace: retry.New(0, 0), OptionalRequests: []string{"GET /"},
		Models: map[string]*config.Price{
			"m":     {Input: new(2.0), CachedInput: new(0.2), Output: new(10.0)},
			"cheap": {Input: new(1.0), Output: new(1.0)}, "unpriced": nil,
		},
	}
	running, stop := context.WithCancelCause(t.Context())
	return g.Open(t.Context(), stop), running
}

// send calls the handler itself, so the target is only ever text.
func send(trial *Trial, method, target, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, target, strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer dummy"}, "X-Api-Key": {"dummy"}, "Openai-Organization": {"other"}, "Anthropic-Version": {"2023-06-01"}}
	response := httptest.NewRecorder()
	trial.ServeHTTP(response, request)
	return response
}

func TestEveryWireFormatIsSignedAndMetered(t *testing.T) {
	tokens := verdict.Tokens{Input: 1000, Cached: 400, Output: 50, Reasoning: 20}
	for api, path := range paths {
		server := modeltest.Start(t, modeltest.InTurn(modeltest.Response{Text: "hello", Tokens: tokens}))
		trial, _ := open(t, server.URL, api)
		response := send(trial, "POST", path, `{"model":"m","stream":true}`)
		usage := trial.Close().Usage()
		if response.Code != 200 || !strings.Contains(response.Body.String(), "hello") {
			t.Fatalf("%s: %d %s", api, response.Code, response.Body)
		}
		// 600 at $2, 400 at $0.20 and 50 at $10 a million.
		if usage.Tokens != tokens || math.Abs(*usage.CostUSD-0.00178) > 1e-12 {
			t.Errorf("%s: %+v", api, usage)
		}
		got := server.Requests()[0]
		if got.Key() != key || strings.Contains(fmt.Sprint(got.Header), "dummy") || got.Header.Get("Openai-Organization") != "" || got.Header.Get("Anthropic-Version") == "" {
			t.Errorf("%s: the server got the headers %v", api, got.Header)
		}
	}
}

func TestEachModelHasItsOwnPrice(t *testing.T) {
	server := modeltest.Start(t, modeltest.Say("hello"))
	cost := func(other string) *float64 {
		trial, _ := open(t, server.URL, config.Chat)
		send(trial, "POST", paths[config.Chat], `{"model":"m"}`)
		send(trial, "POST", paths[config.Chat], `{"model":"`+other+`"}`)
		return trial.Close().Usage().CostUSD
	}
	if got := cost("cheap"); got == nil || math.Abs(*got-0.00041) > 1e-12 {
		t.Errorf("two priced models cost %v", got)
	}
	if got := cost("unpriced"); got != nil {
		t.Errorf("an unknown price became %v", *got)
	}
}

func TestOtherPathsAreRefusedAndLogged(t *testing.T) {
	server := modeltest.Start(t, modeltest.Say("hello"))
	for _, c := range []struct {
		api     config.API
		request string
	}{
		{config.Responses, "POST /v1/alpha/search"},
		{config.Responses, "GET /v1/responses"},
		{config.Responses, "POST /v1/responses/../files"},
		{config.Responses, "POST /v1/responses%2f..%2ffiles"},
		{config.Responses, "POST /v1/responses?model=other"},
		{config.Responses, "POST /v1/chat/completions"},
		{config.Responses, "POST " + server.URL + "/v1/responses"},
		{config.Responses, "CONNECT " + strings.TrimPrefix(server.URL, "http://")},
		{config.Messages, "POST /v1/messages/batches"},
		{config.Gemini, "POST /v1beta/models/other:generateContent"},
		{config.Gemini, "POST /v1beta/models/m:generateContent?key=x"},
		{config.Gemini, "POST /v1beta/cachedContents"},
	} {
		trial, _ := open(t, server.URL, c.api)
		method, target, _ := strings.Cut(c.request, " ")
		response := send(trial, method, target, `{"model":"m"}`)
		if record := trial.Close(); response.Code != 403 || record.Refusals != 1 || !strings.Contains(string(record.Log), c.request) {
			t.Errorf("%s: %d, logged %s", c.request, response.Code, record.Log)
		}
	}
	if n := len(server.Requests()); n > 0 {
		t.Errorf("%d requests reached the server", n)
	}
}

func TestAsidesAndCountsOfTokensAreNotHeldAgainstATrial(t *testing.T) {
	server := modeltest.Start(t, modeltest.InTurn(modeltest.Response{Body: `{"input_tokens":9}`}))
	trial, _ := open(t, server.URL, config.Messages)
	optional, count := send(trial, "GET", "/", ""), send(trial, "POST", "/v1/messages/count_tokens", `{"model":"m"}`)
	if record := trial.Close(); optional.Code != 404 || count.Code != 200 || record.Refusals != 0 || *record.Usage().CostUSD != 0 {
		t.Errorf("%d, %d, %+v", optional.Code, count.Code, record)
	}
}

func TestBodiesThatReachFurtherAreRefused(t *testing.T) {
	server := modeltest.Start(t, modeltest.Say("hello"))
	remote := server.URL + "/answer"
	for rest, want := range map[string]string{
		`"Model":"other"`:                                   "not declared",
		`"model":"other"`:                                   "distinct keys",
		`"models":["other"]`:                                "provider's side",
		`"web_search_options":{}`:                           "provider's side",
		`"plugins":[{"id":"web"}]`:                          "provider's side",
		`"mcp_servers":[{"name":"x"}]`:                      "provider's side",
		`"background":true`:                                 "provider's side",
		`"cached_content":"x"`:                              "provider's side",
		`"tools":[{"type":"web_search"}]`:                   "provider's side",
		`"tools":[{"type":"function"},{"type":"x_search"}]`: "x_search",
		`"TOOLS":[{"type":"web_search_20250305","name":"web_search"}]`:                                        "web_search_20250305",
		`"tools":[{"type":"code_interpreter"}]`:                                                               "code_interpreter",
		`"tools":[{"type":"tool_search"}]`:                                                                    "tool_search",
		`"tools":[{"type":"namespace","tools":[{"type":"mcp"}]}]`:                                             "mcp",
		`"tools":{"google_search":{}}`:                                                                        "google_search",
		`"tools":[{"functionDeclarations":[],"urlContext":{}}]`:                                               "urlContext",
		`"input":[{"type":"additional_tools","tools":[{"type":"web_search"}]}]`:                               "web_search",
		`"messages":[{"content":[{"type":"image_url","image_url":{"url":"` + remote + `"}}]}]`:                "remote input",
		`"input":[{"content":[{"type":"input_file","file_url":"` + remote + `"}]}]`:                           "remote input",
		`"input":[{"output":[{"type":"input_image","image_url":"` + remote + `"}]}]`:                          "remote input",
		`"messages":[{"content":[{"type":"file","file":{"file_data":"` + remote + `"}}]}]`:                    "remote input",
		`"messages":[{"content":[{"source":{"type":"url","url":"` + remote + `"}}]}]`:                         "remote input",
		`"messages":[{"content":[{"source":{"type":"file","file_id":"file_1"}}]}]`:                            "remote input",
		`"contents":[{"parts":[{"file_data":{"file_uri":"` + remote + `"}}]}]`:                                "remote input",
		`"contents":[{"parts":[{"functionResponse":{"parts":[{"fileData":{"fileUri":"` + remote + `"}}]}}]}]`: "remote input",
		`"x":1}{"model":"other"`:                             "one plain JSON object",
		`"x":"` + strings.Repeat("a", maxRequestBytes) + `"`: "too large",
	} {
		trial, _ := open(t, server.URL, config.Chat)
		if response := send(trial, "POST", paths[config.Chat], `{"model":"m",`+rest+`}`); response.Code != 403 || !strings.Contains(response.Body.String(), want) {
			t.Errorf("%.100s: %d %s", rest, response.Code, response.Body)
		}
	}
	trial, _ := open(t, server.URL, config.Chat)
	if response := send(trial, "POST", paths[config.Chat], `{}`); response.Code != 403 || len(server.Requests()) > 0 {
		t.Errorf("%d for no model; %d requests reached the server", response.Code, len(server.Requests()))
	}
}

func TestTextThatOnlyLooksRemoteIsForwarded(t *testing.T) {
	for _, rest := range []string{
		`"messages":[{"content":"see https://example.org and {\"type\":\"web_search\"}"}]`,
		`"messages":[{"content":[{"type":"tool_use","input":{"url":"https://example.org","tools":[1]}}]}]`,
		`"contents":[{"parts":[{"functionCall":{"args":{"url":"https://example.org"}}}]}]`,
		`"input":[{"content":[{"type":"input_image","image_url":"data:image/png;base64,AA==","file_id":null}]}]`,
		`"tools":[{"name":"fetch","input_schema":{"properties":{"url":{"default":"https://example.org"}}}}]`,
		`"tools":[{"type":"function","function":{"name":"web_search"}}],"background":false,"plugins":[]`,
	} {
		if _, err := inspect([]byte(`{"model":"m",` + rest + `}`)); err != nil {
			t.Errorf("%s: %v", rest, err)
		}
	}
}

func TestTheKeyDoesNotComeBack(t *testing.T) {
	for _, echo := range []modeltest.Response{
		{Status: 400, Text: "bad request for " + key, Header: http.Header{"X-Echo": {key}, "Retry-After": {key}}},
		{Text: "your key is " + key},
	} {
		trial, _ := open(t, modeltest.Start(t, modeltest.InTurn(echo)).URL, config.Chat)
		response := send(trial, "POST", paths[config.Chat], `{"model":"m","stream":true}`)
		if got := fmt.Sprint(response.Header(), response.Body); strings.Contains(got, key) || !strings.Contains(got, "[key]") {
			t.Errorf("the sandbox got %s", got)
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := modeltest.Start(t, modeltest.Say("hello"))
	server := modeltest.Start(t, modeltest.InTurn(modeltest.Response{Status: 307, Header: http.Header{"Location": {elsewhere.URL}}}))
	trial, _ := open(t, server.URL, config.Chat)
	response := send(trial, "POST", paths[config.Chat], `{"model":"m"}`)
	if response.Code != 307 || response.Header().Get("Location") != "" || len(elsewhere.Requests()) > 0 {
		t.Errorf("%d %v", response.Code, response.Header())
	}
}

func TestAStreamPassesAsItArrivesAndIsBilledAfterAHangUp(t *testing.T) {
	heard := make(chan struct{})
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, `data: {"choices":[{"finish_reason":"stop"}]}`+"\n\n")
		w.(http.Flusher).Flush()
		<-heard
		_, _ = io.WriteString(w, `data: {"usage":{"prompt_tokens":7,"completion_tokens":3}}`+"\n\n")
	}))
	defer upstream.Close()
	trial, _ := open(t, upstream.URL, config.Chat)
	ended := make(chan ModelCall, 1)
	trial.Watch = func(call ModelCall) { ended <- call }
	front := httptest.NewServer(trial)
	defer front.Close()
	response, err := http.Post(front.URL+paths[config.Chat], "", strings.NewReader(`{"model":"m"}`))
	if err != nil {
		t.Fatal(err)
	}
	first, _ := bufio.NewReader(response.Body).ReadString('\n')
	response.Body.Close()
	close(heard)
	if call := <-ended; !strings.Contains(first, "stop") || call.Tokens != (verdict.Tokens{Input: 7, Output: 3}) {
		t.Errorf("read %q, billed %+v", first, call.Tokens)
	}
}

func TestABrokenStreamDoesNotHideWhatWasSpent(t *testing.T) {
	broken := modeltest.Response{Body: "data: {}\n\n", Header: http.Header{"Content-Type": {"text/event-stream"}}}
	trial, _ := open(t, modeltest.Start(t, modeltest.InTurn(modeltest.Response{}, broken)).URL, config.Chat)
	for range 2 {
		send(trial, "POST", paths[config.Chat], `{"model":"m","stream":true}`)
	}
	if cost := trial.Close().Usage().CostUSD; cost == nil || math.Abs(*cost-0.0003) > 1e-12 {
		t.Errorf("the cost is %v", cost)
	}
}

func TestWhatStopsATrial(t *testing.T) {
	for name, c := range map[string]struct {
		response modeltest.Response
		sends    int
		want     error
	}{
		"a search":      {modeltest.Response{Searched: true}, 1, errStopped},
		"a refused key": {modeltest.Response{Status: 401}, 1, errStopped},
		"no credit":     {modeltest.Response{Status: 402}, 1, errStopped},
		"a fourth call": {modeltest.Response{}, 4, ErrTooManyRequests},
		"three calls":   {modeltest.Response{Status: 429}, 3, nil},
	} {
		for api, path := range paths {
			server := modeltest.Start(t, modeltest.InTurn(c.response))
			trial, running := open(t, server.URL, api)
			for range c.sends {
				send(trial, "POST", path, `{"model":"m","stream":true}`)
			}
			if got := context.Cause(running); !errors.Is(got, c.want) || len(server.Requests()) > 3 {
				t.Errorf("%s on %s: stopped by %v after %d requests", name, api, got, len(server.Requests()))
			}
		}
	}
}

func TestASideRequestDoesNotHideACutAnswer(t *testing.T) {
	server := modeltest.Start(t, modeltest.InTurn(modeltest.Response{Finish: modeltest.Length}, modeltest.Response{Text: "A title"}))
	trial, _ := open(t, server.URL, config.Chat)
	send(trial, "POST", paths[config.Chat], `{"model":"m","max_tokens":500,"tools":[{"type":"function"},{"type":"function"}]}`)
	send(trial, "POST", paths[config.Chat], `{"model":"m","max_tokens":20,"tools":[{"type":"function"}]}`)
	if usage := trial.Close().Usage(); usage.Finish != "length" || usage.OutputCap != 500 {
		t.Errorf("%+v", usage)
	}
}

func TestOnlyAStatementOfTheDateCounts(t *testing.T) {
	now := time.Date(2031, 3, 7, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		`Today's date is 2031-03-07.`:                       "Today's date is 2031-03-07",
		`\u003ccurrent_date\u003e2031-03-07`:                `current_date\u003e2031-03-07`,
		`Today's date is Friday, March 7, 2031 (formatted)`: "Today's date is Friday, March 7, 2031",
		`Today's date: Fri Mar 07 2031`:                     "Today's date: Fri Mar 07 2031",
		`Copyright 2031. Today's date is 2024-05-15`:        "",
		`Work out today's date.\nThe invoice is 2031`:       "",
	} {
		if got := findDateStatement([]byte(text), now); got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
	trial, _ := open(t, modeltest.Start(t, modeltest.Say("hello")).URL, config.Chat)
	send(trial, "POST", paths[config.Chat], `{"model":"m","messages":[{"role":"assistant"},{"role":"tool","content":"Today is `+time.Now().UTC().Format(time.DateOnly)+`"}]}`)
	if date := trial.Close().Date; date != "" {
		t.Errorf("a date in the evidence was taken for the harness's: %q", date)
	}
}
