package modeltest

import (
	"context"
	"io"
	"math"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge/ask"
)

// Providers speaks chat completions with no SDK, for tests that should link
// quickly. Its calls take the real meter, rate limit and retries.
func Providers() ask.Providers {
	return ask.Providers{config.Chat: func(setup ask.Setup) (ask.Send, error) {
		return func(ctx context.Context, packet ask.Packet) (ask.Answer, error) {
			return chat(ctx, setup, packet)
		}, nil
	}}
}

func chat(ctx context.Context, setup ask.Setup, packet ask.Packet) (ask.Answer, error) {
	url := setup.BaseURL + "/chat/completions"
	sent := encode(chatRequest(setup, packet))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(sent))
	if err != nil {
		return ask.Answer{}, err
	}
	if setup.Key != "" {
		request.Header.Set("Authorization", "Bearer "+setup.Key)
	}
	response, err := setup.Client.Do(request)
	if err != nil {
		return ask.Answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	choice := gjson.GetBytes(body, "choices.0")
	return ask.Answer{
		Text:   choice.Get("message.content").Str,
		Tokens: tokens(choice.Get("logprobs.content")),
	}, err
}

func chatRequest(setup ask.Setup, packet ask.Packet) object {
	var messages, parts []object
	if packet.System != "" {
		messages = append(messages, object{"role": "system", "content": packet.System})
	}
	for _, part := range packet.Parts {
		if part.Image != nil {
			image := object{"url": part.Image.DataURL()}
			parts = append(parts, object{"type": "image_url", "image_url": image})
		} else {
			parts = append(parts, object{"type": "text", "text": part.Text})
		}
	}
	return object{
		"model":            setup.Model,
		"messages":         append(messages, object{"role": "user", "content": parts}),
		"temperature":      setup.Temperature,
		"reasoning_effort": setup.Effort,
		"max_tokens":       setup.MaxOutputTokens,
		"top_logprobs":     packet.TopLogprobs,
	}
}

func tokens(list gjson.Result) []ask.Token {
	var all []ask.Token
	for _, token := range list.Array() {
		logprob := math.Inf(-1)
		if given := token.Get("logprob"); given.Type == gjson.Number {
			logprob = given.Num
		}
		all = append(all, ask.Token{
			Text:    token.Get("token").Str,
			Logprob: logprob,
			Top:     tokens(token.Get("top_logprobs")),
		})
	}
	return all
}
