package web

import (
	"net/http"

	"github.com/overrule/overrule/internal/base/loopback"
)

const (
	pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; " +
		"img-src 'self' data:; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	storedPolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self'; " +
		"frame-ancestors 'none'; sandbox"
	// largestForm bounds a request's body.
	largestForm = 64 << 10
)

// guard keeps other sites from reading the study or writing to it.
func guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(next, largestForm))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-cache")
		if !loopback.Addressed(r) {
			http.Error(w, "The viewer answers only at localhost or a loopback address.",
				http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
