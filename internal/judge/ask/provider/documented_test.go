package provider_test

import (
	"cmp"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// writeServiceAccount makes a key that no one else has. Its file names tokenURL for tokens.
func writeServiceAccount(t *testing.T, path, tokenURL string) *rsa.PublicKey {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	block := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	writeFile(t, path, fmt.Sprintf(`{"type":"service_account","client_email":"judge@example.org","private_key_id":"1","private_key":%q,"token_uri":%q}`, block, tokenURL))
	return &key.PublicKey
}

func signedBy(key *rsa.PublicKey, token string) bool {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return false
	}
	claims, _ := base64.RawURLEncoding.DecodeString(parts[1])
	signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
	sum := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
	return rsa.VerifyPKCS1v15(key, crypto.SHA256, sum[:], signature) == nil &&
		gjson.GetBytes(claims, "[iss,scope]").Raw == `["judge@example.org","https://www.googleapis.com/auth/cloud-platform"]`
}

// decide has a declared judge rule on one run, with the server in place of the declared host.
func decide(t *testing.T, dir string, spec config.JudgeSpec, server *modeltest.Server) (*judge.Judge, verdict.Attempt, error) {
	t.Helper()
	route := spec.Route()
	spec.APIKeyEnv = route.KeyEnv
	spec.BaseURL = regexp.MustCompile(`^https?://[^/]+`).ReplaceAllString(cmp.Or(spec.BaseURL, route.BaseURL), server.URL)
	j, err := judge.New(t.Context(), verdict.NameOf("j"), spec, judge.Env{Dir: dir, Providers: providers})
	if err != nil {
		t.Fatal(err)
	}
	if err := j.Open(t.Context()); err != nil {
		return j, verdict.Attempt{}, err
	}
	attempt, err := j.Decide(t.Context(), &run.Content{Instruction: "Save it", FinalMessage: "Saved."}, &blob.Memory{})
	return j, attempt, err
}

func documentedJudges(t *testing.T, dir string) map[string]config.JudgeSpec {
	t.Helper()
	page, err := os.ReadFile("../../../../docs/reference/providers.md")
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(page), "## Further fields and headers")
	text, _, _ = strings.Cut(text, "## Keys")
	file := "judges:\n"
	for _, block := range regexp.MustCompile("(?s)```yaml\njudges:\n(.*?)```").FindAllStringSubmatch(text, -1) {
		file += block[1]
	}
	writeFile(t, filepath.Join(dir, config.FileName), file)
	c, err := config.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return c.Judges
}

func TestEachDocumentedEntrySendsWhatItsVendorAsksFor(t *testing.T) {
	type values = map[string]string
	wants := map[string]struct {
		url, family   string
		headers, body values
	}{
		"flex":        {"/v1/chat/completions", "gpt", values{"Authorization": "Bearer of-OPENAI_API_KEY"}, values{"service_tier": `"flex"`}},
		"pinned":      {"/api/v1/chat/completions", "qwen", values{"Authorization": "Bearer of-OPENROUTER_API_KEY"}, values{"provider": `{"allow_fallbacks":false,"only":["deepinfra"]}`}},
		"no-thinking": {"/v1/chat/completions", "qwen", nil, values{"chat_template_kwargs.enable_thinking": "false"}},
		"gateway":     {"/v1/messages", "claude", values{"Authorization": "Bearer of-GATEWAY_KEY", "X-Team": "of-TEAM_TOKEN"}, nil},
		"azure":       {"/openai/v1/chat/completions", "gpt", values{"Authorization": "Bearer of-AZURE_OPENAI_API_KEY"}, values{"model": `"my-deployment"`}},
		"azure-dated": {"/openai/deployments/my-deployment/chat/completions?api-version=2024-10-21", "gpt", values{"Api-Key": "of-AZURE_OPENAI_API_KEY"}, nil},
		"bedrock-claude": {"/anthropic/v1/messages", "claude", values{"Authorization": "Bearer of-AWS_BEARER_TOKEN_BEDROCK"},
			values{"model": `"anthropic.claude-opus-5"`}},
		"bedrock-gpt":   {"/openai/v1/chat/completions", "gpt", values{"Authorization": "Bearer of-AWS_BEARER_TOKEN_BEDROCK"}, nil},
		"vertex-gemini": {"/v1/projects/my-project/locations/global/publishers/google/models/gemini-3-flash-preview:generateContent", "gemini", values{"Authorization": "signed"}, nil},
		"vertex-claude": {"/v1/projects/my-project/locations/us-east5/publishers/anthropic/models/claude-opus-5:rawPredict", "claude",
			values{"Authorization": "Bearer of-VERTEX_TOKEN", "Anthropic-Version": ""}, values{"model": ""}},
	}
	for _, name := range strings.Fields("OPENAI_API_KEY OPENROUTER_API_KEY ANTHROPIC_API_KEY GEMINI_API_KEY GATEWAY_KEY TEAM_TOKEN AZURE_OPENAI_API_KEY AWS_BEARER_TOKEN_BEDROCK VERTEX_TOKEN") {
		t.Setenv(name, "of-"+name)
	}
	dir := filepath.Join(t.TempDir(), "study")
	tokenServer := modeltest.Start(t, modeltest.Say(""))
	account := writeServiceAccount(t, filepath.Join(dir, "../keys/judge.json"), tokenServer.URL)
	judges := documentedJudges(t, dir)
	if len(judges) != len(wants) {
		t.Errorf("the page has %d entries, and this test knows %d", len(judges), len(wants))
	}
	for name, want := range wants {
		server := modeltest.Start(t, modeltest.Say("VERDICT: FAIL"))
		j, attempt, err := decide(t, dir, judges[name], server)
		if err != nil || attempt.Outcome != verdict.Fail || attempt.Usage.Tokens.Input != 100 || j.Family != want.family {
			t.Fatalf("%s of the family %s: %+v, error %v", name, j.Family, attempt, err)
		}
		request := server.Requests()[0]
		if got := strings.TrimSuffix(request.Path+"?"+request.Query, "?"); got != want.url {
			t.Errorf("%s went to %s", name, got)
		}
		if (name == "vertex-claude") != (request.Get("anthropic_version").Str != "") {
			t.Errorf("only Vertex takes the version in the body, and %s sent %s", name, request.Body)
		}
		if signedBy(account, request.Key()) {
			request.Header.Set("Authorization", "signed")
		}
		for _, header := range []string{"Authorization", "X-Api-Key", "X-Goog-Api-Key", "Api-Key"} {
			if sent := request.Header.Values(header); want.headers[header] == "" && len(sent) > 0 {
				t.Errorf("%s also sent %s: %q", name, header, sent)
			}
		}
		for header, value := range want.headers {
			if got := request.Header.Get(header); got != value {
				t.Errorf("%s sent %s: %q, want %q", name, header, got, value)
			}
		}
		for path, value := range want.body {
			if got := request.Get(path).Raw; got != value {
				t.Errorf("%s sent %s as %s, want %s", name, path, got, value)
			}
		}
	}
	if len(tokenServer.Requests()) > 0 {
		t.Error("the address in the service account's file was called")
	}
}

func TestAServiceAccountsSecretsAreNeverShown(t *testing.T) {
	server := modeltest.Start(t, func(r modeltest.Request) modeltest.Response {
		return modeltest.Response{Status: 401, Text: "bad token " + r.Key()}
	})
	path := filepath.Join(t.TempDir(), "key.json")
	endpoint := config.Endpoint{Model: "vertex/gemini", BaseURL: server.BaseURL(), ServiceAccountFile: path}
	for _, content := range []string{"secret", `{"type":"authorized_user","refresh_token":"secret"}`, `{"type":"service_account","private_key":"secret"}`} {
		writeFile(t, path, content)
		if _, err := ask.New(endpoint, providers); !bad.Is(err) || strings.Contains(strings.ReplaceAll(err.Error(), path, ""), "secret") {
			t.Errorf("%s: %v", content, err)
		}
	}
	writeServiceAccount(t, path, server.URL)
	asker, err := ask.New(endpoint, providers)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := asker.Ask(t.Context(), question)
	if shown := fmt.Sprintf("%v %s %s", err, reply.Detail, reply.Logs); !strings.Contains(shown, "bad token [key]") || strings.Contains(shown, server.Requests()[0].Key()) {
		t.Error(shown)
	}
}
