package web

import (
	"errors"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/blob"
)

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
