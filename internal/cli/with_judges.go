package cli

import "strings"

// withJudges is a next command on the judges that were chosen, if any were.
func withJudges(judges []string, args ...string) []string {
	if len(judges) == 0 {
		return args
	}
	return append(args, "--judges", strings.Join(judges, ","))
}
