package verdict

// JudgeInfo describes the judge that gave some verdicts. It is all that measuring needs
// to know of a judge, so measuring never runs a program or needs a key.
type JudgeInfo struct {
	Name Name `json:"name"`
	// Identity is a hash of everything that can change an answer. It leaves out
	// the name, the key, the price and the threshold.
	Identity    string `json:"identity,omitzero"`
	Kind        string `json:"kind,omitzero"`
	Model       string `json:"model,omitzero"`
	Family      string `json:"family,omitzero"`
	Effort      string `json:"effort,omitzero"`
	ClaimHidden bool   `json:"claim_hidden,omitzero"`
	// Settings are the parts of the identity by name, long ones as hashes, so
	// that a report can say how two judges differ.
	Settings map[string]string `json:"settings,omitempty"`
}
