package provider_test

import (
	"testing"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/ask/provider/anthropic"
	"github.com/overrule/overrule/internal/judge/ask/provider/google"
	"github.com/overrule/overrule/internal/judge/ask/provider/openai"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

var providers = ask.Providers{
	config.Chat: openai.Chat, config.Responses: openai.Responses, config.Messages: anthropic.Messages, config.Gemini: google.Gemini,
}

var endpoints = map[config.API]config.Endpoint{
	config.Chat:      {Model: "openai/m"},
	config.Responses: {Model: "openai/m", API: "responses"},
	config.Messages:  {Model: "anthropic/m"},
	config.Gemini:    {Model: "google/m"},
}

var question = ask.Packet{Parts: []ask.Part{{Text: "Did it work?"}}}

// eachAPI runs a test on every wire format. The endpoint has no retries.
func eachAPI(t *testing.T, test func(*testing.T, config.Endpoint)) {
	t.Helper()
	for api, endpoint := range endpoints {
		endpoint.Retries = new(0)
		t.Run(string(api), func(t *testing.T) { test(t, endpoint) })
	}
}

// exchange is one question and all that came of it.
type exchange struct {
	ask.Reply
	err      error
	requests []modeltest.Request
}

func put(t *testing.T, endpoint config.Endpoint, packet ask.Packet, responses ...modeltest.Response) exchange {
	t.Helper()
	server := modeltest.Start(t, modeltest.InTurn(responses...))
	endpoint.BaseURL = server.BaseURL()
	asker, err := ask.New(endpoint, providers)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := asker.Ask(t.Context(), packet)
	return exchange{reply, err, server.Requests()}
}
