package config

import (
	"errors"
	"fmt"
	"slices"
)

// The ways in which a reward judge gets its score.
const (
	ScoreByEndpoint    = "endpoint"    // any URL, with a JSON path to the score
	ScoreByClassify    = "classify"    // vLLM's /classify
	ScoreByPooling     = "pooling"     // vLLM's /pooling
	ScoreByProbability = "probability" // a chat model's token probability of success
)

// Reward is where a judge of kind reward gets its score.
type Reward struct {
	Scorer string `yaml:"scorer"`
	URL    string `yaml:"url"`
	// Score is the path to the score in the response.
	Score string `yaml:"score"`
	// Body is the request, with placeholders in its strings.
	Body map[string]any `yaml:"body"`
}

// ScorerName is the scorer, with the default filled in.
func (r Reward) ScorerName() string {
	switch {
	case r.Scorer != "":
		return r.Scorer
	case r.URL != "":
		return ScoreByEndpoint
	}
	return ScoreByProbability
}

// unusedKeys are the keys of kind reward that each scorer would ignore.
var unusedKeys = map[string][]string{
	ScoreByProbability: {"url", "score", "body", "price_per_call"},
	ScoreByEndpoint:    {"base_url", "api", "effort", "temperature", "max_output_tokens"},
	ScoreByClassify:    {"base_url", "api", "effort", "temperature", "max_output_tokens", "body"},
	ScoreByPooling:     {"base_url", "api", "effort", "temperature", "max_output_tokens", "body"},
}

func (j JudgeSpec) checkReward() (string, error) {
	unused, known := unusedKeys[j.ScorerName()]
	if !known {
		return "scorer", fmt.Errorf("scorer is %q: use endpoint, classify, pooling or probability",
			j.Scorer)
	}
	for _, key := range setKeys(j) {
		if slices.Contains(unused, key) {
			return key, fmt.Errorf("%s is not a key of scorer %s", key, j.ScorerName())
		}
	}
	if j.ScorerName() == ScoreByProbability {
		if key, err := j.Check(); err != nil || j.Route().API != Messages {
			return key, err
		}
		return "model", errors.New("anthropic/ gives no token probabilities: use kind model")
	}
	if err := CheckURL(j.URL); err != nil {
		return "url", fmt.Errorf("url %w", err)
	}
	if j.ScorerName() == ScoreByEndpoint && j.Prompt != "" && j.Body == nil {
		return "prompt", errors.New(
			`an endpoint gets the prompt only through a body, such as {text: "{prompt}"}`)
	}
	return j.checkSettings()
}
