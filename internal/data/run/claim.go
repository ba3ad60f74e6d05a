package run

// Claim is what the agent said of its own run. The numbers are stored.
type Claim uint8

// The claims.
const (
	ClaimNotRecorded Claim = 0 // the format has no place for a claim
	ClaimNone        Claim = 1 // the agent could have claimed, and ended without
	ClaimSuccess     Claim = 2
	ClaimFailure     Claim = 3
)

// ClaimOf turns an explicit success flag into a claim.
func ClaimOf(succeeded bool) Claim {
	if succeeded {
		return ClaimSuccess
	}
	return ClaimFailure
}

func (c Claim) String() string {
	switch c {
	case ClaimNone:
		return "none"
	case ClaimSuccess:
		return "success"
	case ClaimFailure:
		return "failure"
	default:
		return "not_recorded"
	}
}
