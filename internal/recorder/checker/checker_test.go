package checker

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/testutil/need"
)

const holds, fails = "holds", "fails"

// expect wants holds, fails, or else a broken checker whose error has that text.
func expect(t *testing.T, dir string, spec config.Checker, subject Subject, want string) {
	t.Helper()
	outcome, err := (&Checker{Checker: spec, Dir: dir}).Check(t.Context(), subject)
	got := map[bool]string{true: holds, false: fails}[outcome.Holds]
	if err != nil {
		got = "broken: " + err.Error()
	}
	outcomeWanted := want == holds || want == fails
	if outcomeWanted && got != want || !outcomeWanted && (err == nil || !strings.Contains(got, want)) {
		t.Errorf("%+v with %v: %s (%s), want %s", spec, subject.Values, got, outcome.Detail, want)
	}
}

func fill(t *testing.T, driver, source string, statements ...string) {
	t.Helper()
	db, err := sql.Open(driver, source)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
}

var people = []string{
	`CREATE TABLE people (id INTEGER, name TEXT, zip TEXT, owes NUMERIC(6,2), active BOOLEAN, born DATE)`,
	`INSERT INTO people VALUES (1, 'O''Neil', '007', 5.50, TRUE, '1990-03-01'), (2, 'at :noon', NULL, 0, FALSE, NULL)`,
}

func checkQueries(t *testing.T, dir string, spec config.Checker) {
	t.Helper()
	for _, c := range []struct {
		query, match string
		values       Values
		want         string
	}{
		{`SELECT name FROM people WHERE id = :id`, "", Values{"id": int64(1), Expected: "O'Neil"}, holds},
		{`SELECT name FROM people WHERE id = :id`, "", Values{"id": "1", Expected: "o'neil"}, fails},
		{`SELECT name FROM people WHERE id = :id`, "", Values{"id": int64(3), Expected: "O'Neil"}, fails},
		{`SELECT name FROM people WHERE name = :expected`, "exists", Values{Expected: "O'Neil"}, holds},
		{`SELECT count(*) FROM people WHERE name = :expected`, "", Values{Expected: "O'Neil"}, holds},
		{`SELECT count(*) FROM people WHERE name = :expected`, "", Values{Expected: "x' OR '1' = '1"}, fails},
		{`SELECT count(*) = :expected FROM people`, "", Values{Expected: int64(0)}, fails},
		{"SELECT id FROM people WHERE name = 'at :noon' AND id IN (:n, :n) -- :not_one\n", "", Values{
			"n": int64(2), Expected: int64(2),
		}, holds},
		{`SELECT zip FROM people WHERE id = 1`, "", Values{Expected: "7"}, fails},
		{`SELECT zip FROM people WHERE id = 2`, "absent", nil, holds},
		{`SELECT owes FROM people WHERE id = 1`, "", Values{Expected: 5.5}, holds},
		{`SELECT active FROM people WHERE id = 2`, "", Values{Expected: false}, holds},
		{`SELECT active FROM people WHERE id = 2`, "", nil, fails},
		{`SELECT born FROM people WHERE id = 1`, "", Values{Expected: "1990-03-01"}, holds},
		{`SELECT born FROM people WHERE id = 1`, "", Values{Expected: "1/3/1990"}, "found a time"},
		{`SELECT name FROM people`, "contains", Values{Expected: "noon"}, holds},
		{`SELECT name FROM people`, "", Values{Expected: "O'Neil"}, "2 values"},
		{`SELECT name FROM people WHERE id = 1`, "", nil, "neither true nor false"},
		{`SELECT id, name FROM people WHERE id = 3`, "", nil, "2 columns"},
		{`SELECT name FROM persons`, "absent", nil, "persons"},
		{`DELETE FROM people RETURNING id`, "exists", nil, "only"},
	} {
		spec.SQL, spec.Match = c.query, c.match
		expect(t, dir, spec, Subject{Values: c.values}, c.want)
	}
}

func TestSQLite(t *testing.T) {
	dir := t.TempDir()
	fill(t, "sqlite", filepath.Join(dir, "app.db"), people...)
	checkQueries(t, dir, config.Checker{Database: "app.db"})
	expect(t, dir, config.Checker{Database: "typo.db", SQL: "SELECT 0"}, Subject{}, "typo.db")
}

func TestPostgreSQL(t *testing.T) {
	server := need.Env(t, "OVERRULE_TEST_POSTGRES", "a PostgreSQL server")
	schema := fmt.Sprintf("checker_%d", time.Now().UnixNano())
	fill(t, "pgx", server, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { fill(t, "pgx", server, "DROP SCHEMA "+schema+" CASCADE") })
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	address.RawQuery = strings.TrimPrefix(address.RawQuery+"&search_path="+schema, "&")
	fill(t, "pgx", address.String(), people...)
	t.Setenv("APP_DATABASE", address.String())
	spec := config.Checker{DatabaseEnv: "APP_DATABASE"}
	checkQueries(t, "", spec)
	spec.SQL = `SELECT id::text || $$:x$$ FROM people WHERE zip = :zip::text`
	expect(t, "", spec, Subject{Values: Values{"zip": "007", Expected: "1:x"}}, holds)
	spec.SQL = `SELECT EXISTS (SELECT 1 FROM people)`
	expect(t, "", spec, Subject{Values: Values{Expected: "O'Neil"}}, "it found true")
}

func TestFile(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"note.txt":   "\ufeffhello\r\n",
		"state.json": `{"users":[{"mail":"a@example.org","admin":false}],"a.b":12345678901234567}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		spec   config.Checker
		values Values
		want   string
	}{
		{config.Checker{File: "{name}.txt"}, Values{"name": "note", Expected: "hello"}, holds},
		{config.Checker{File: "{name}.txt"}, Values{"name": "other", Expected: "hello"}, fails},
		{config.Checker{File: "{name}.txt"}, Values{"name": "../note", Expected: "hello"}, "not a name inside"},
		{config.Checker{File: "note.txt", Match: "contains"}, Values{Expected: "ell"}, holds},
		{config.Checker{File: ".", Match: "exists"}, nil, holds},
		{config.Checker{File: "note.txt", Match: "absent"}, nil, fails},
		{config.Checker{File: "state.json", JSONPath: "$.users[0].mail"}, Values{Expected: "a@example.org"}, holds},
		{config.Checker{File: "state.json", JSONPath: "users.0.admin"}, nil, fails},
		{config.Checker{File: "state.json", JSONPath: "{key}"}, Values{
			"key": "a.b", Expected: int64(12345678901234567),
		}, holds},
		{config.Checker{File: "state.json", JSONPath: "{key}"}, Values{
			"key": "a.b", Expected: int64(12345678901234568),
		}, fails},
		{config.Checker{File: "note.txt", JSONPath: "a", Match: "absent"}, nil, "needs JSON"},
	} {
		expect(t, dir, c.spec, Subject{Values: c.values}, c.want)
	}
}

func TestHTTP(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer dummy":
			http.Redirect(w, r, "/sign-in", http.StatusFound)
		case r.URL.Path == "/slow":
			<-r.Context().Done()
		case r.URL.Path == "/users":
			fmt.Fprintf(w, `{"user":{"name":%q}}`, r.URL.Query().Get("name"))
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	t.Setenv("APP_TOKEN", "dummy")
	base, _ := url.Parse(server.URL)
	subject := Subject{URL: base, Values: Values{"name": "a&b=c #+", Expected: "a&b=c #+"}}
	expect(t, "", config.Checker{HTTP: "/users?name={name}", JSONPath: "user.name", TokenEnv: "APP_TOKEN"}, subject,
		holds)
	expect(t, "", config.Checker{HTTP: "/users?name=x", JSONPath: "user.name", TokenEnv: "APP_TOKEN"}, subject, fails)
	expect(t, "", config.Checker{HTTP: "/users", Match: "exists"}, subject, "302")
	expect(t, "", config.Checker{HTTP: "/gone", TokenEnv: "APP_TOKEN"}, subject, "404")
	expect(t, "", config.Checker{HTTP: "/gone", TokenEnv: "APP_TOKEN", AbsentStatus: 404, Match: "absent"}, subject,
		holds)
	expect(t, "", config.Checker{HTTP: "/slow", TokenEnv: "APP_TOKEN", Timeout: config.Duration(50 * time.Millisecond)},
		subject, "no answer within 50ms")
}

func TestCommand(t *testing.T) {
	need.Program(t, "sh")
	subject := Subject{Values: Values{Expected: "it's $HOME"}}
	for script, want := range map[string]string{
		`echo looking; echo PASS`:                        holds,
		`echo fail`:                                      fails,
		`test "$0" = "it's \$HOME" && echo true`:         holds,
		`grep -q '"expected":"it.s .HOME"' && echo pass`: holds,
		`echo Traceback >&2; exit 1`:                     "Traceback",
		`echo pass; exit 1`:                              "exit status 1",
		`echo 0`:                                         "print pass or fail",
		`true`:                                           "print pass or fail",
	} {
		expect(t, t.TempDir(), config.Checker{Command: []string{"sh", "-c", script, "{expected}"}}, subject, want)
	}
}

type echoingPage struct{}

func (echoingPage) Read(_ context.Context, page, selector string) ([]string, error) {
	return []string{page + " " + selector}, nil
}

func TestValuesStayTextInSelectors(t *testing.T) {
	subject := Subject{Page: echoingPage{}, Values: Values{"id": `1"]`, Expected: `/rows/1%22%5D [id="\31 \22 \5d "]`}}
	expect(t, "", config.Checker{DOM: `[id="{id}"]`, Page: "/rows/{id}"}, subject, holds)
}
