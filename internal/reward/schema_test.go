package reward

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/schematest"
)

func TestTheRoutesAnswerAsTheirSchemasSay(t *testing.T) {
	handler := Handler(rewarderOf("", obedient()), smallLimits, "")
	for _, c := range []struct{ method, route, body, schema string }{
		{http.MethodGet, "/v1/judge", "", "reward-judge"},
		{http.MethodPost, "/v1/reward", runOf("a", "p"), "reward"},
		{http.MethodPost, "/v1/reward", batchOf(runOf("b", "f"), runOf("c", "?"), `{"run_id":"d"}`), "reward"},
		{http.MethodPost, "/v1/reward", "[", "reward-error"},
		{http.MethodPost, "/v1/openrlhf", `{"query":["p.","f."],"prompts":["p","f"]}`, "reward-openrlhf"},
	} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(c.method, "http://127.0.0.1:8400"+c.route, strings.NewReader(c.body)))
		var objects strings.Builder
		for _, object := range gjson.Parse(response.Body.String()).Array() {
			objects.WriteString(object.Raw)
		}
		if err := schematest.CheckResult(c.schema, objects.String()); err != nil {
			t.Errorf("%s %s: %v\n%s", c.method, c.route, err, response.Body)
		}
	}
}
