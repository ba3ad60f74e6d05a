package verdict

// Attempt is one try at a trial, as it is stored. It holds only numbers, short
// texts and blob hashes, so that it can travel between machines.
type Attempt struct {
	Verdict
	// Retry means that no answer was had, so the trial is still due.
	Retry bool  `json:"retry,omitzero"`
	Usage Usage `json:"usage,omitzero"`
	// Evidence is the hash of what the judge was shown.
	Evidence string `json:"evidence,omitzero"`
	// Prompt and Reply are blobs: exactly what was sent and what came back.
	Prompt string `json:"prompt,omitzero"`
	Reply  string `json:"reply,omitzero"`
	// Logs are further blobs by name, such as an agent judge's transcript.
	Logs map[string]string `json:"logs,omitempty"`
	// Flags are what else was seen that bears on trusting the answer.
	Flags Flags `json:"flags,omitzero"`
}

// Flags is a set of observations about an attempt. The bits are stored.
type Flags uint32

// The flags.
const (
	EvidenceCut    Flags = 1 << 0 // text or screenshots were cut to the budget
	DidNotLook     Flags = 1 << 1 // the judge can see, and opened no screenshot
	DateInjected   Flags = 1 << 2 // the harness told the model today's date
	MentionsDates  Flags = 1 << 3 // the task mentions dates
	NoFilesToCheck Flags = 1 << 4 // an agent judge had no files left behind to inspect
	RequestRefused Flags = 1 << 5 // the gateway refused one of the judge's requests
)
