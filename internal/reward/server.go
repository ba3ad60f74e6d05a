package reward

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/semaphore"

	"github.com/overrule/overrule/internal/base/loopback"
)

// bodiesHeld is how many requests of the largest size may be in memory at once.
const bodiesHeld = 16

// Limits bound what a server takes on.
type Limits struct {
	// RequestBytes is the size of the largest body.
	RequestBytes int64
	// Pending is how many runs may be under way or waiting for a call.
	Pending int64
}

type server struct {
	rewarder    *Rewarder
	limits      Limits
	token       string
	runs, bytes *semaphore.Weighted
}

// Handler serves POST /v1/reward and GET /v1/judge. With a token, every request
// must bear it. With none, only programs that address this machine are answered.
func Handler(rewarder *Rewarder, limits Limits, token string) http.Handler {
	s := &server{
		rewarder: rewarder, limits: limits, token: token,
		runs:  semaphore.NewWeighted(limits.Pending),
		bytes: semaphore.NewWeighted(bodiesHeld * limits.RequestBytes),
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/reward", s.guard(s.reward))
	mux.HandleFunc("GET /v1/judge", s.guard(func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, rewarder.Card)
	}))
	return mux
}

func (s *server) guard(next http.HandlerFunc) http.HandlerFunc {
	want := sha256.Sum256([]byte(s.token))
	return func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(token))
		authorised := strings.EqualFold(scheme, "Bearer") &&
			subtle.ConstantTimeCompare(got[:], want[:]) == 1
		switch {
		case s.token != "" && !authorised:
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuseUnread(w, r, http.StatusUnauthorized,
				"send the token as Authorization: Bearer TOKEN")
		case s.token == "" && (r.Header.Get("Origin") != "" || !loopback.Addressed(r)):
			// Any web page can reach loopback, and each call spends the user's money.
			refuseUnread(w, r, http.StatusForbidden,
				"with no token, only programs that call localhost are answered, and no web page")
		default:
			next(w, r)
		}
	}
}

func (s *server) reward(w http.ResponseWriter, r *http.Request) {
	size := r.ContentLength
	if size > s.limits.RequestBytes {
		s.tooLarge(w, r)
		return
	}
	if size < 0 {
		size = s.limits.RequestBytes
	}
	if !s.bytes.TryAcquire(size) {
		tooBusy(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.limits.RequestBytes))
	s.bytes.Release(size - int64(len(body)))
	defer s.bytes.Release(int64(len(body)))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		s.tooLarge(w, r)
	} else if err != nil {
		refuse(w, http.StatusBadRequest, "reading the request: %v", err)
	} else {
		s.answer(w, r, bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))))
	}
}

func (s *server) answer(w http.ResponseWriter, r *http.Request, body []byte) {
	runs := []jsontext.Value{body}
	batch := bytes.HasPrefix(body, []byte("["))
	if batch {
		var err error
		runs, err = elements(body, s.limits.Pending+1)
		if err != nil {
			refuse(w, http.StatusBadRequest, "the batch is not a JSON array: %v", err)
			return
		}
	}
	count := int64(len(runs))
	if count > s.limits.Pending {
		refuse(w, http.StatusRequestEntityTooLarge,
			"the batch has more than %d runs: split it, or raise --max-pending", s.limits.Pending)
		return
	}
	if !s.runs.TryAcquire(count) {
		tooBusy(w, r)
		return
	}
	answers := make([]Answer, len(runs))
	var working sync.WaitGroup
	for i, run := range runs {
		working.Go(func() {
			defer s.runs.Release(1)
			answers[i] = s.rewarder.Answer(r.Context(), run)
		})
	}
	working.Wait()
	switch {
	case batch:
		reply(w, http.StatusOK, answers)
	case answers[0].invalid():
		refuse(w, http.StatusBadRequest, "%s", answers[0].Reason)
	default:
		reply(w, http.StatusOK, answers[0])
	}
}

// elements splits a JSON array. It stops reading once it has the most that is wanted.
func elements(array []byte, most int64) ([]jsontext.Value, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(array),
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	var values []jsontext.Value
	for decoder.PeekKind() != ']' {
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		values = append(values, value.Clone())
		if int64(len(values)) == most {
			return values, nil
		}
	}
	if string(bytes.TrimSpace(array[decoder.InputOffset():])) != "]" {
		return nil, errors.New("something follows its end")
	}
	return values, nil
}
