package meter

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
)

// Trouble is why a call brought no answer.
type Trouble int

// The kinds of trouble.
const (
	None          Trouble = iota
	Capped                // the output cap cut the answer short
	Refused               // the model or a filter declined
	TooLong               // the request does not fit the model
	Transient             // the same request may well succeed
	Rejected              // the server found fault with this request
	KeyRefused            // this and the next two would meet every request
	NoCredit              // the account is empty
	Misconfigured         // the address, the model or a setting is wrong
)

// finishes are the finish reasons of all the APIs that mean no whole answer, in lower case.
var finishes = map[string]Trouble{
	"length": Capped, "max_tokens": Capped, "max_output_tokens": Capped, "continuation": Capped,

	"model_context_window_exceeded": TooLong, "model_length": TooLong,

	"content_filter": Refused, "sensitive": Refused, "refusal": Refused, "safety": Refused,
	"recitation": Refused, "language": Refused, "blocklist": Refused, "spii": Refused,
	"prohibited_content": Refused, "image_safety": Refused, "image_prohibited_content": Refused,
	"escalation": Refused, "model_armor": Refused, "pup_limited_disabled": Refused,

	"error": Transient, "failed": Transient, "cancelled": Transient, "incomplete": Transient,
	"abort": Transient, "network_error": Transient, "pause_turn": Transient,
	"insufficient_system_resource": Transient, "other": Transient,
	"malformed_function_call": Transient, "malformed_response": Transient,
}

// Servers differ in their statuses and codes, so failures are told apart by their words.
var (
	noCredit = regexp.MustCompile(`(?i)insufficient[_ ](quota|credits?|balance|funds)` +
		`|credit balance|billing_(error|hard_limit|not_active)|credits are depleted` +
		`|reached your specified .*usage limits`)
	keyRefused = regexp.MustCompile(`(?i)(invalid|incorrect)[_ ](x-)?api[_ -]key` +
		`|api[_ ]key[_ ](not valid|invalid|expired)|authentication_error`)
	tooLong = regexp.MustCompile(`(?i)context[_ ](length|size|window|limit)` +
		`|(prompt|input) is too long|maximum (model|prompt) length|input token count.*exceeds` +
		`|request_too_large|request too large|string_above_max_length`)
	filtered = regexp.MustCompile(`(?i)content[_ ](filter|policy|management policy)` +
		`|invalid_prompt|requires moderation|was flagged`)
	badSetting = regexp.MustCompile(`(?i)unsupported[_ ](parameter|value)` +
		`|(unknown|unrecognized) (parameter|request argument)|model_not_found|not a valid model` +
		`|(does not|doesn't) support|not a multimodal model` +
		`|(image input|thinking\b.*) is not supported`)
	// echo starts a validation error's copy of the request, whose words are the judged run's.
	echo = regexp.MustCompile(`['"]input['"]:`)
	// innerStatus is the status that a proxy puts in an error inside a 200.
	innerStatus = regexp.MustCompile(`\[([45]\d\d)\]`)
)

// Trouble classifies the call.
func (e Exchange) Trouble() Trouble {
	switch {
	case e.Err != nil:
		return Transient
	case e.Failure != "":
		return e.failureTrouble()
	case e.Refusal != "":
		return Refused
	}
	return finishes[strings.ToLower(e.Finish)]
}

func (e Exchange) failureTrouble() Trouble {
	status := e.Status
	words := echo.Split(e.Failure, 2)[0]
	if inner := innerStatus.FindStringSubmatch(words); inner != nil && e.ok() {
		_, _ = fmt.Sscan(inner[1], &status) // three digits always scan
	}
	busy := status == http.StatusTooManyRequests ||
		status == http.StatusRequestTimeout || status == http.StatusConflict
	switch {
	case status == http.StatusPaymentRequired || noCredit.MatchString(words):
		return NoCredit
	case status == http.StatusUnauthorized || keyRefused.MatchString(words):
		return KeyRefused
	case busy && !strings.HasPrefix(words, "Request too large"):
		// OpenAI says 429 also of one request that is larger than a minute's allowance.
		return Transient
	case status == http.StatusRequestEntityTooLarge || status < 500 && tooLong.MatchString(words):
		// A 5xx about the context may only mean that other requests fill it.
		return TooLong
	case status < 500 && filtered.MatchString(words):
		return Refused
	case status == http.StatusForbidden:
		return KeyRefused
	case status/100 == 3, status == http.StatusNotFound, status == http.StatusMethodNotAllowed,
		status == http.StatusNotImplemented, badSetting.MatchString(words):
		return Misconfigured
	case status/100 == 4:
		return Rejected
	}
	return Transient
}

// DialFailed reports whether no connection to the server could be made.
func (e Exchange) DialFailed() bool {
	op, ok := errors.AsType[*net.OpError](e.Err)
	return ok && op.Op == "dial"
}

// Problem says what went wrong, in the server's words where it gave any. It is
// empty for a call that was answered.
func (e Exchange) Problem() string {
	switch trouble := e.Trouble(); {
	case e.Err != nil:
		return e.Err.Error()
	case e.Failure != "":
		return fmt.Sprintf("HTTP %d: %s", e.Status, e.Failure)
	case trouble == Capped && e.OutputCap > 0:
		return fmt.Sprintf("the answer was cut at the cap of %d tokens: raise max_output_tokens",
			e.OutputCap)
	case trouble == Capped:
		return "the answer was cut at the server's own cap: set max_output_tokens"
	case trouble != None:
		return cmp.Or(e.Refusal, "the finish reason is "+e.Finish)
	}
	return ""
}
