package verdict

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// SelfReport is the name of the built-in judge that believes the agent's claim.
const SelfReport = "self-report"

const (
	noClaimSuffix = "/no-claim"
	versionMark   = "@"
	previous      = "previous"
	baseline      = "baseline"
)

// Name is what a judge is called: strict, strict/no-claim with the claim hidden,
// and strict@previous or strict@HASH for an identity other than the present one.
// No other package takes a name apart or puts one together.
//
// Model ids such as sonnet@20240620 and @cf/meta/llama-3 hold an @ too, so text
// alone never makes a version: see [ParseName] and [ParseReference].
type Name struct {
	declared    string
	claimHidden bool
	version     string
}

// NameOf reads the name of a present judge, in which an @ means nothing.
func NameOf(text string) Name {
	declared, claimHidden := strings.CutSuffix(text, noClaimSuffix)
	return Name{declared: declared, claimHidden: claimHidden}
}

// ParseName reads a name from a file or a study, beside the identity that it
// came with. It has a version only if that identity confirms it, as it does in an export.
func ParseName(text, identity string) Name {
	if identity == "" || identity == ImportedIdentity(text) {
		return NameOf(text)
	}
	if name := ParseReference(text); name.version == previous || name.Selects(identity) {
		return name
	}
	return NameOf(text)
}

// ParseReference reads what a user typed to choose among a study's identities.
// It is for text that is no judge's own name, so the caller looks for that first.
func ParseReference(text string) Name {
	present, version, found := cutLast(text, versionMark)
	if !found || present == "" || version == "" {
		return NameOf(text)
	}
	return NameOf(present).At(version)
}

func cutLast(text, mark string) (before, after string, found bool) {
	at := strings.LastIndex(text, mark)
	if at < 0 {
		return text, "", false
	}
	return text[:at], text[at+len(mark):], true
}

// ImportedIdentity is the identity that a study gives a judge whose table states none.
func ImportedIdentity(name string) string {
	sum := sha256.Sum256([]byte("imported\x00" + name))
	return hex.EncodeToString(sum[:])
}

// ShortIdentity is as much of an identity as people are shown.
func ShortIdentity(identity string) string { return identity[:min(len(identity), 12)] }

func (n Name) String() string {
	text := n.declared
	if n.claimHidden {
		text += noClaimSuffix
	}
	if n.version != "" {
		text += versionMark + n.version
	}
	return text
}

// MarshalText writes the name as it is printed.
func (n Name) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText is [NameOf].
func (n *Name) UnmarshalText(text []byte) error {
	*n = NameOf(string(text))
	return nil
}

// Compare orders names as they are printed.
func (n Name) Compare(other Name) int { return strings.Compare(n.String(), other.String()) }

// Declared is the judge's key in overrule.yaml, or its name in the user's table.
func (n Name) Declared() string { return n.declared }

// IsSelfReport reports whether the judge is the baseline that believes the agent.
func (n Name) IsSelfReport() bool { return n.declared == SelfReport }

// ClaimHidden reports whether the name ends in /no-claim, a version aside.
func (n Name) ClaimHidden() bool { return n.claimHidden }

// WithClaimHidden names the same judge when it is not shown the agent's claim.
func (n Name) WithClaimHidden() Name {
	n.claimHidden = true
	return n
}

// HasVersion reports whether the name picks one of several identities.
func (n Name) HasVersion() bool { return n.version != "" }

// Present is the name without its version.
func (n Name) Present() Name {
	n.version = ""
	return n
}

// At names the identity that starts with prefix.
func (n Name) At(prefix string) Name {
	if n.HasVersion() {
		// A study can hold an imported NAME@HASH, which then has identities of its own.
		n = Name{declared: n.String()}
	}
	n.version = prefix
	return n
}

// Previous names the identity that the judge had before its present one.
func (n Name) Previous() Name { return n.At(previous) }

// InBaseline names the judge as it is in a file of earlier verdicts.
func (n Name) InBaseline() Name { return n.At(baseline) }

// IsPrevious reports whether the name ends in @previous.
func (n Name) IsPrevious() bool { return n.version == previous }

// Selects reports whether the name's version is the start of that identity.
func (n Name) Selects(identity string) bool {
	return n.HasVersion() && strings.HasPrefix(identity, n.version)
}

// AnswersTo reports whether a setting for the typed name applies to this judge.
// NAME stands for NAME/no-claim and for its versions too.
func (n Name) AnswersTo(typed string) bool {
	return typed == n.String() || typed == n.Present().String() || typed == n.declared
}
