package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Endpoint is a model and the way to reach it.
type Endpoint struct {
	// Model is PROVIDER/NAME.
	Model     string `yaml:"model"`
	BaseURL   string `yaml:"base_url"`
	API       string `yaml:"api"`
	APIKeyEnv string `yaml:"api_key_env"`
	// MovedFrom is the server's earlier address, which the identity keeps.
	MovedFrom string `yaml:"moved_from"`
	// HeadersEnv has headers, each with the variable that holds its value.
	HeadersEnv map[string]string `yaml:"headers_env"`
	// ServiceAccountFile is the JSON key of a Google service account, for Vertex.
	ServiceAccountFile string    `yaml:"service_account_file"`
	ExtraBody          ExtraBody `yaml:"extra_body"`
	// Vision is true when unset.
	Vision      *bool    `yaml:"vision"`
	Effort      string   `yaml:"effort"`
	Temperature *float64 `yaml:"temperature"`
	// MaxOutputTokens caps the answer and the reasoning together.
	MaxOutputTokens int64 `yaml:"max_output_tokens"`
	// Timeout bounds one request, or one run of a program.
	Timeout Duration `yaml:"timeout"`
	// Stream forces streaming on or off. If it is unset, calls that may be long stream.
	Stream *bool `yaml:"stream"`
	// Retries is how often a failed request is sent again.
	Retries           *int    `yaml:"retries"`
	RequestsPerMinute float64 `yaml:"requests_per_minute"`
	Price             *Price  `yaml:"price"`
}

// Providers lists what PROVIDER may be.
func Providers() []string { return slices.Sorted(maps.Keys(providers)) }

// Sees reports whether the model is given images.
func (e Endpoint) Sees() bool { return e.Vision == nil || *e.Vision }

// Settings are the parts of the endpoint that can change an answer, by name.
// Those that are unset are left out, so that a new setting changes no identity.
func (e Endpoint) Settings() map[string]string {
	settings := map[string]string{
		"model":      e.Model,
		"base_url":   strings.TrimRight(e.IdentityAddress(e.BaseURL), "/"),
		"extra_body": e.ExtraBody.Digest(),
		"effort":     e.Effort,
	}
	if e.API == string(Responses) {
		settings["api"] = e.API
	}
	if !e.Sees() {
		settings["vision"] = "false"
	}
	if e.Temperature != nil {
		settings["temperature"] = strconv.FormatFloat(*e.Temperature, 'g', -1, 64)
	}
	if e.MaxOutputTokens > 0 {
		settings["max_output_tokens"] = strconv.FormatInt(e.MaxOutputTokens, 10)
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return settings
}

// Check validates an endpoint that must name a model. It returns the key at fault.
func (e Endpoint) Check() (key string, err error) {
	provider, name, _ := strings.Cut(e.Model, "/")
	usual, known := providers[provider]
	switch {
	case e.Model == "":
		return "model", errors.New(
			"model is missing: give PROVIDER/NAME, such as openai/gpt-6-astra")
	case !known || strings.TrimSpace(name) == "":
		return "model", fmt.Errorf(
			"model %q is not PROVIDER/NAME: "+
				"the providers are %s, and openai/ with base_url reaches any compatible server",
			e.Model, strings.Join(Providers(), ", "))
	case provider == Vertex && !strings.Contains(e.BaseURL, "/v1"):
		return "base_url", errors.New("vertex/ needs base_url with your project, such as " +
			"https://aiplatform.googleapis.com/v1/projects/PROJECT/locations/global")
	case e.API != "" && usual.API != Chat && e.API != string(usual.API):
		return "api", fmt.Errorf("%s/ has one API, so leave api out", provider)
	case e.API != "" && usual.API == Chat && e.API != string(Chat) && e.API != string(Responses):
		return "api", fmt.Errorf("api is %q: use chat or responses", e.API)
	}
	if err := e.ExtraBody.checkOwnFields(); err != nil {
		return "extra_body", err
	}
	return e.checkSettings()
}

// checkSettings is Check without the model, for a judge that needs none.
func (e Endpoint) checkSettings() (key string, err error) {
	switch {
	case e.Effort != "" && !slices.Contains(efforts, e.Effort):
		return "effort", fmt.Errorf("effort is %q: use one of %s",
			e.Effort, strings.Join(efforts, ", "))
	case e.Temperature != nil && (!isAmount(*e.Temperature) || *e.Temperature > 2):
		return "temperature", fmt.Errorf("temperature is %v: give a number from 0 to 2",
			*e.Temperature)
	case e.MaxOutputTokens < 0 || e.MaxOutputTokens > math.MaxInt32:
		return "max_output_tokens", fmt.Errorf(
			"max_output_tokens is %d: give a number of tokens, such as 4000", e.MaxOutputTokens)
	case e.Retries != nil && *e.Retries < 0:
		return "retries", fmt.Errorf("retries is %d: give 0 or more", *e.Retries)
	case !isAmount(e.RequestsPerMinute):
		return "requests_per_minute", fmt.Errorf(
			"requests_per_minute is %v: give a number above 0", e.RequestsPerMinute)
	case e.Price != nil && !e.Price.Valid():
		return "price", errors.New(
			"price takes US dollars per million tokens, none below 0, " +
				"such as {input: 1, cached_input: 1, output: 1}")
	}
	if err := e.ExtraBody.check(); err != nil {
		return "extra_body", err
	}
	return e.checkAccess()
}
