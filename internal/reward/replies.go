package reward

import (
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/escape"
	"github.com/overrule/overrule/internal/show/document"
)

func (s *server) tooLarge(w http.ResponseWriter, r *http.Request) {
	refuseUnread(w, r, http.StatusRequestEntityTooLarge,
		"the request is over %d bytes: split the batch, or raise --max-request-mb",
		s.limits.RequestBytes)
}

func tooBusy(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Retry-After", "1")
	refuseUnread(w, r, http.StatusTooManyRequests,
		"too many runs are under way: send this request again shortly")
}

// refuseUnread refuses a request that may still be arriving, and then reads the rest for
// as long as it keeps coming. Otherwise its sender would see a broken pipe and not the reason.
func refuseUnread(w http.ResponseWriter, r *http.Request, status int, format string, args ...any) {
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex() // each step here is a courtesy that may fail
	w.Header().Set("Connection", "close")
	refuse(w, status, format, args...)
	_ = control.Flush()
	_, _ = io.Copy(io.Discard, r.Body)
}

// Refusal is the body of a reply that gives no reward.
type Refusal struct {
	Envelope
	Error string `json:"error"`
}

func refuse(w http.ResponseWriter, status int, format string, args ...any) {
	reply(w, status, Refusal{Envelope{Schema: document.Schema}, fmt.Sprintf(format, args...)})
}

func reply(w http.ResponseWriter, status int, value any) {
	body, err := encodeLine(value)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // if the client has gone, there is nobody else to tell
}

func writeLine(w io.Writer, value any) error {
	line, err := encodeLine(value)
	if err == nil {
		_, err = w.Write(line)
	}
	return err
}

func encodeLine(value any) ([]byte, error) {
	line, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	return append(escape.JSON(line), '\n'), err
}
