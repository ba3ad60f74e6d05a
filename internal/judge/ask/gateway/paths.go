package gateway

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/config"
)

// apiPath is the target of a request that the gateway forwards.
type apiPath struct {
	api config.API
	// path follows the upstream's base URL, and includes the query.
	path string
	// model is set where the path names one.
	model string
	// free marks a request to count tokens, which is not billed or recorded.
	free bool
}

// openPaths match the whole request target as it was sent, so that no escape, dot
// segment, query or absolute URL can make it mean something else upstream.
var openPaths = []struct {
	api     config.API
	pattern *regexp.Regexp
}{
	{config.Chat, regexp.MustCompile(`^/v1(/chat/completions)$`)},
	{config.Responses, regexp.MustCompile(`^/v1(/responses)$`)},
	{config.Messages, regexp.MustCompile(`^(/v1/messages(?:/count_tokens)?(?:\?beta=true)?)$`)},
	{config.Gemini, regexp.MustCompile(`^(/v1(?:beta)?/models/([\w.-]+):` +
		`(?:generateContent|streamGenerateContent|countTokens)(?:\?alt=sse)?)$`)},
}

func (g *Gateway) matchPath(r *http.Request) (apiPath, error) {
	for _, candidate := range openPaths {
		match := candidate.pattern.FindStringSubmatch(r.RequestURI)
		if match == nil || r.Method != http.MethodPost || !slices.Contains(g.APIs, candidate.api) {
			continue
		}
		found := apiPath{api: candidate.api, path: match[1]}
		found.free = strings.Contains(found.path, "/count_tokens") ||
			strings.Contains(found.path, ":countTokens")
		if len(match) > 2 {
			found.model = match[2]
		}
		return found, nil
	}
	return apiPath{}, errors.New("it is not a call to the judge's model API")
}
