package main

import (
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/ask/provider/anthropic"
	"github.com/overrule/overrule/internal/judge/ask/provider/google"
	"github.com/overrule/overrule/internal/judge/ask/provider/openai"
)

func init() {
	plugs.Providers = ask.Providers{
		config.Chat:      openai.Chat,
		config.Responses: openai.Responses,
		config.Messages:  anthropic.Messages,
		config.Gemini:    google.Gemini,
	}
}
