package verdict

import "strings"

// SelfReport is the built-in judge that believes the agent's claim.
const SelfReport = "self-report"

// NoClaimSuffix ends the name of a judge from which the claim was hidden.
const NoClaimSuffix = "/no-claim"

// PresentName is a judge's name without the mark of an earlier identity, such as @previous.
func PresentName(name string) string {
	name, _, _ = strings.Cut(name, "@")
	return name
}

// DeclaredName is the name in overrule.yaml: without that mark, or the one of a hidden claim.
func DeclaredName(name string) string {
	return strings.TrimSuffix(PresentName(name), NoClaimSuffix)
}

// Judge says whose verdicts these are. It is all that measuring needs to know
// of a judge, so that measuring never runs a program or needs a key.
type Judge struct {
	Name string `json:"name"`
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
