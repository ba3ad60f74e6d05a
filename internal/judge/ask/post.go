package ask

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
)

// Poster sends JSON to a scoring endpoint, with a model's meter, retries and
// rate limit. It is safe for concurrent use.
type Poster struct{ client *client }

// NewPoster posts to url. The only key that it sends is the one in api_key_env.
func NewPoster(endpoint config.Endpoint, url string) (*Poster, error) {
	if err := config.CheckURL(url); err != nil {
		return nil, bad.Errorf("url %w", err)
	}
	client, err := newClient(endpoint, url, endpoint.APIKeyEnv)
	if err != nil {
		return nil, err
	}
	return &Poster{client}, nil
}

// Post is like Asker.Ask. The reply's Text is the body of the response.
func (p *Poster) Post(ctx context.Context, body []byte) (Reply, error) {
	return p.client.call(ctx, func(ctx context.Context) (Answer, error) {
		url := p.client.address
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return Answer{}, fmt.Errorf("making the request: %w", err)
		}
		request.Header.Set("Content-Type", "application/json")
		if p.client.key != "" {
			request.Header.Set("Authorization", "Bearer "+p.client.key)
		}
		response, err := p.client.http.Do(request)
		if err != nil {
			return Answer{}, err
		}
		defer func() { _ = response.Body.Close() }()
		text, err := io.ReadAll(response.Body)
		return Answer{Text: string(text)}, err
	})
}
