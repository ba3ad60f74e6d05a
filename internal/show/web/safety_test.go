package web_test

import (
	"encoding/csv"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

func TestItListensOnLoopbackAndChecksTheHost(t *testing.T) {
	v := newFixture(t, plainText).view()
	if address := netip.MustParseAddrPort(strings.TrimPrefix(v.address, "http://")); !address.Addr().IsLoopback() {
		t.Errorf("it listens on %s", address)
	}
	for host, status := range map[string]int{
		"localhost:9000": 200, "LOCALHOST": 200, "[::1]:80": 200, "127.0.0.1": 200,
		"rebound.example": 403, "localhost.example:80": 403, "127.0.0.1.example": 403, "0.0.0.0": 403,
	} {
		for _, path := range []string{"/", "/runs/1", "/runs.csv", "/status"} {
			if got := v.ask(path, nil, "Host", host).status; got != status {
				t.Errorf("%s with the host %s: status %d, want %d", path, host, got, status)
			}
		}
	}
}

func TestItRefusesCrossOriginWrites(t *testing.T) {
	f := newFixture(t, plainText)
	v, failed := f.view(), f.score("failed").Int()
	ruling := url.Values{"ruling": {"pass"}, "reason": {"it worked"}}
	for _, headers := range [][]string{
		{"Origin", "https://elsewhere.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Host", "rebound.example", "Origin", "http://rebound.example"},
	} {
		if got := v.ask("/review/1", ruling, headers...).status; got != http.StatusForbidden {
			t.Errorf("a ruling with %v: status %d", headers, got)
		}
	}
	v.get("/review/1?" + ruling.Encode())
	if got := v.ask("/review/1", url.Values{"ruling": {"pass"}, "reason": {strings.Repeat("x", 70_000)}}).status; got != http.StatusBadRequest {
		t.Errorf("an oversized ruling: status %d", got)
	}
	if f.score("failed").Int() != failed {
		t.Fatal("a refused ruling changed the study")
	}
	if v.ask("/review/1", ruling, "Origin", v.address, "Sec-Fetch-Site", "same-origin"); f.score("failed").Int() != failed-1 {
		t.Error("the viewer's own ruling changed nothing")
	}
}

func TestEveryPageHasAStrictPolicy(t *testing.T) {
	v := newFixture(t, plainText).view()
	for _, path := range []string{"/", "/runs", "/runs/1", v.attemptPath(), "/review/1", "/nothing"} {
		header := v.ask(path, nil).header
		policy := header.Get("Content-Security-Policy")
		holds(t, policy, "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'", "base-uri 'none'", "form-action 'self'")
		if strings.Contains(policy, "unsafe") || strings.Contains(policy, "*") || header.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s has the headers %v", path, header)
		}
	}
}

func TestAStoredFileIsNeverServedAsHTMLOrSVG(t *testing.T) {
	f := newFixture(t, plainText)
	want := map[string]string{}
	f.update(func() {
		want[f.picture(101)[0].Hash] = "image/png"
		want[f.put("%PDF-1.7")] = "application/octet-stream"
		for _, content := range []string{
			"<!doctype html><script>alert(1)</script>", `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>`, `<?xml version="1.0"?><svg/>`, "alert(1)", "",
		} {
			want[f.put(content)] = "text/plain; charset=utf-8"
		}
	})
	v := f.view()
	for hash, kind := range want {
		header := v.ask("/blobs/"+hash, nil).header
		if header.Get("Content-Type") != kind || header.Get("X-Content-Type-Options") != "nosniff" || !strings.HasSuffix(header.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("a file that should be %s has the headers %v", kind, header)
		}
	}
	if step := v.ask("/runs/1/steps/2", nil); step.header.Get("Content-Type") != "text/plain; charset=utf-8" || !strings.Contains(step.body, "observation") {
		t.Errorf("a step is served as %v", step)
	}
}

func TestTextCannotSteerASpreadsheetOrATerminal(t *testing.T) {
	f := newFixture(t, markedText)
	v := f.view()
	outputs := map[string]string{"runs.csv": v.get("/runs.csv"), "step": v.get("/runs/1/steps/2")}
	for _, format := range []string{"text", "markdown", "csv", "html"} {
		outputs["report."+format] = f.overrule("report", "--format", format)
	}
	for name, output := range outputs {
		if strings.ContainsAny(output, "\x1b\u202e") || !strings.Contains(output, "x1b") {
			t.Errorf("%s does not spell out control characters", name)
		}
		if !strings.HasSuffix(name, "csv") {
			continue
		}
		for _, record := range must(csv.NewReader(strings.NewReader(output)).ReadAll()) {
			for _, cell := range record {
				if strings.HasPrefix(cell, "=") {
					t.Fatalf("%s has the formula %q", name, cell)
				}
			}
		}
	}
	if tags := all(`[^\\](<img|<script)`, outputs["report.markdown"]); tags != nil {
		t.Errorf("the Markdown has the tags %v", tags)
	}
}
