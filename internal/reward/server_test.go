package reward

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
)

var smallLimits = Limits{RequestBytes: 1000, Pending: 4}

// send calls the handler in this process. Headers are pairs of a name and a value.
func send(handler http.Handler, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:8400/v1/reward", body)
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

func batchOf(runs ...string) string { return "[" + strings.Join(runs, ",") + "]" }

func TestRequests(t *testing.T) {
	handler, pass := Handler(rewarderOf("", obedient()), smallLimits, ""), runOf("a", "p")
	for _, c := range []struct {
		body       string
		status     int
		path, want string
	}{
		{pass, 200, "[schema,run_id,reward,judge]", `[1,"a",1,"j"]`},
		{"\ufeff\n" + batchOf(pass, runOf("b", "f"), runOf("c", "?"), `{"run_id":"d"}`), 200, "#.[reward,cause]", `[[1,null],[0,null],[null,"unparsed"],[null,"invalid_run"]]`},
		{"[]", 200, "#", "0"},
		{"", 400, "schema", "1"},
		{`{"run_id":"a"}`, 400, "error", `"the run has no instruction"`},
		{"[" + pass, 400, "schema", "1"},
		{"[" + pass + ",]", 400, "schema", "1"},
		{batchOf(pass) + batchOf(pass), 400, "schema", "1"},
		{pass + "\n" + pass, 400, "schema", "1"},
		{batchOf(pass, pass, pass, pass, pass), 413, "schema", "1"},
		{runOf("a", strings.Repeat("p", 1000)), 413, "schema", "1"},
	} {
		// The second reader hides its length, as a chunked request does.
		for _, body := range []io.Reader{strings.NewReader(c.body), io.MultiReader(strings.NewReader(c.body))} {
			if r := send(handler, body); r.Code != c.status || gjson.Get(r.Body.String(), c.path).Raw != c.want {
				t.Errorf("%.60s: %d %s", c.body, r.Code, r.Body)
			}
		}
	}
}

func TestAClientThatSendsEverythingFirstStillLearnsWhyItWasRefused(t *testing.T) {
	server := httptest.NewServer(Handler(rewarderOf("", obedient()), smallLimits, ""))
	defer server.Close()
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	request, _ := http.NewRequest(http.MethodPost, server.URL+"/v1/reward", bytes.NewReader(make([]byte, 16<<20)))
	if err := request.Write(conn); err != nil {
		t.Fatal(err)
	}
	if status, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(status, "413") {
		t.Errorf("got %q, %v", status, err)
	}
}

func TestWhoIsAnswered(t *testing.T) {
	for _, c := range []struct {
		token   string
		headers []string
		status  int
	}{
		{"", []string{"Host", "localhost"}, 200},
		{"", []string{"Host", "[::1]:8400"}, 200},
		{"", []string{"Host", "pages.example:8400"}, 403},
		{"", []string{"Origin", "https://pages.example"}, 403},
		{"dummy", nil, 401},
		{"dummy", []string{"Authorization", "Bearer wrong"}, 401},
		{"dummy", []string{"Authorization", "Bearer dummy", "Host", "trainer.example"}, 200},
	} {
		if r := send(Handler(rewarderOf("", obedient()), smallLimits, c.token), strings.NewReader(runOf("a", "p")), c.headers...); r.Code != c.status {
			t.Errorf("%+v: %d %s", c, r.Code, r.Body)
		}
	}
}

func TestLoadIsShedUntilThereIsRoom(t *testing.T) {
	asked, release := make(chan struct{}, 16), make(chan struct{})
	handler := Handler(rewarderOf("", memberThat(func(context.Context, *run.Content) (verdict.Verdict, error) {
		asked <- struct{}{}
		<-release
		return verdictOf('p'), nil
	})), smallLimits, "")
	one := runOf("a", "p")
	full, answered := batchOf(one, one, one, one), make(chan int)
	go func() { answered <- send(handler, strings.NewReader(full)).Code }()
	<-asked
	if r := send(handler, strings.NewReader(one)); r.Code != 429 || r.Header().Get("Retry-After") == "" {
		t.Errorf("when full: %d %s", r.Code, r.Body)
	}
	close(release)
	if first, again := <-answered, send(handler, strings.NewReader(full)).Code; first != 200 || again != 200 {
		t.Errorf("%d, and then %d", first, again)
	}
}
