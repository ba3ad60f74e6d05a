package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"regexp"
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
	// Vision is true when unset.
	Vision      *bool    `yaml:"vision"`
	Effort      string   `yaml:"effort"`
	Temperature *float64 `yaml:"temperature"`
	// MaxOutputTokens caps the answer and the reasoning together.
	MaxOutputTokens int64 `yaml:"max_output_tokens"`
	// Timeout bounds one request, or one run of a program.
	Timeout Duration `yaml:"timeout"`
	// Retries is how often a failed request is sent again.
	Retries           *int    `yaml:"retries"`
	RequestsPerMinute float64 `yaml:"requests_per_minute"`
	Price             *Price  `yaml:"price"`
}

// Sees reports whether the model is given images.
func (e Endpoint) Sees() bool { return e.Vision == nil || *e.Vision }

// Settings are the parts of the endpoint that can change an answer, by name.
// Those that are unset are left out, so that a new setting changes no identity.
func (e Endpoint) Settings() map[string]string {
	settings := map[string]string{
		"model":    e.Model,
		"base_url": strings.TrimRight(e.BaseURL, "/"),
		"effort":   e.Effort,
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
			e.Model, strings.Join(slices.Sorted(maps.Keys(providers)), ", "))
	case e.API != "" && usual.API != Chat && e.API != string(usual.API):
		return "api", fmt.Errorf("%s/ has one API, so leave api out", provider)
	case e.API != "" && usual.API == Chat && e.API != string(Chat) && e.API != string(Responses):
		return "api", fmt.Errorf("api is %q: use chat or responses", e.API)
	}
	return e.checkSettings()
}

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	efforts      = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
)

// checkSettings is Check without the model, for a judge that needs none.
func (e Endpoint) checkSettings() (key string, err error) {
	switch {
	case e.APIKeyEnv != "" && !variableName.MatchString(e.APIKeyEnv):
		// The value is not quoted, since it may well be the key.
		return "api_key_env", errors.New(
			"api_key_env takes the name of an environment variable, such as MY_KEY, " +
				"and never the key itself")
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
	case e.Price != nil && !e.Price.valid():
		return "price", errors.New(
			"price takes US dollars per million tokens, none below 0, " +
				"such as {input: 2, cached_input: 0.2, output: 10}")
	case e.BaseURL != "":
		if err := CheckURL(e.BaseURL); err != nil {
			return "base_url", fmt.Errorf("base_url %w", err)
		}
	}
	return "", nil
}

// CheckURL refuses an address that is not HTTP or that could hold a key. Its
// error continues a sentence that starts with the setting's name.
func CheckURL(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "":
		return errors.New("is not an HTTP address, such as http://127.0.0.1:8080/v1")
	case u.User != nil || strings.ContainsAny(address, "?#"):
		return errors.New(
			"is stored with the verdicts, so it takes no password or query: " +
				"name the key's variable in api_key_env")
	}
	return nil
}
