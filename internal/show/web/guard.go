package web

import (
	"errors"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/base/loopback"
)

const (
	pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	storedPolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self'; frame-ancestors 'none'; sandbox"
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
			http.Error(w, "The viewer answers only at localhost or a loopback address.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

var pictureTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

func (v *Viewer) blob(w http.ResponseWriter, r *http.Request) error {
	if !blob.Valid(r.PathValue("hash")) {
		return errNotFound
	}
	data, err := v.study.Blobs.Get(r.PathValue("hash"))
	if errors.Is(err, fs.ErrNotExist) {
		return errNotFound
	} else if err != nil {
		return err
	}
	w.Header().Set("Cache-Control", "private, max-age=86400, immutable")
	serveStored(w, data)
	return nil
}

// serveStored sends bytes that came from a run or a judge: as a picture that
// can hold no script, as plain text, or as a download, whatever they claim to be.
func serveStored(w http.ResponseWriter, data []byte) {
	kind := http.DetectContentType(data)
	switch {
	case slices.Contains(pictureTypes, kind):
	case strings.HasPrefix(kind, "text/"):
		kind = "text/plain; charset=utf-8"
	default:
		kind = "application/octet-stream"
		w.Header().Set("Content-Disposition", "attachment")
	}
	w.Header().Set("Content-Security-Policy", storedPolicy)
	send(w, kind, data)
}

// send ignores a failure to write: the browser has gone.
func send(w http.ResponseWriter, contentType string, data []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(data)
}
