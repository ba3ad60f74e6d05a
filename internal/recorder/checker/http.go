package checker

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
)

// escapeURL escapes a value for use in a path or a query.
func escapeURL(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

// client follows no redirect, which usually leads to a sign-in page and says nothing of
// the outcome.
var client = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (c *Checker) get(ctx context.Context, subject Subject) ([]any, error) {
	address, err := url.Parse(subject.Values.fill(c.HTTP, escapeURL))
	if err != nil {
		return nil, err
	}
	if subject.URL != nil {
		address = subject.URL.ResolveReference(address)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	if c.TokenEnv != "" {
		token := strings.TrimSpace(os.Getenv(c.TokenEnv))
		if token == "" {
			return nil, fmt.Errorf("the variable %s is not set", c.TokenEnv)
		}
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == c.AbsentStatus:
		return nil, nil
	case response.StatusCode/100 != 2:
		return nil, fmt.Errorf(
			"%s answered %s; if that means \"no such thing\", say so with absent_status",
			address.Redacted(), response.Status)
	}
	return c.readDocument(response.Body, subject.Values)
}
