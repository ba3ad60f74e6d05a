package provider_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge/ask"
)

func TestAServerThatSendsNothingButTheAnswerIsUnderstood(t *testing.T) {
	bodies := map[config.API]string{
		config.Chat:      `{"choices":[{"message":{"content":"fine"}}]}`,
		config.Responses: `{"output":[{"type":"message","content":[{"text":"fine"}]}]}`,
		config.Messages:  `{"content":[{"type":"text","text":"fine"}]}`,
		config.Gemini:    `{"candidates":[{"content":{"parts":[{"text":"fine"}]}}]}`,
	}
	eachAPI(t, func(t *testing.T, endpoint config.Endpoint) {
		body := bodies[endpoint.Route().API]
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header()["Content-Type"] = nil
			_, _ = io.WriteString(w, body)
		}))
		defer server.Close()
		endpoint.BaseURL, endpoint.Price = server.URL, price
		asker, err := ask.New(endpoint, providers)
		if err != nil {
			t.Fatal(err)
		}
		if reply, err := asker.Ask(t.Context(), question); err != nil || reply.Text != "fine" || reply.Usage.CostUSD != nil {
			t.Errorf("error %v, reply %+v", err, reply)
		}
	})
}
