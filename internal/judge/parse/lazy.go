package parse

import (
	"regexp"
	"sync"
)

// lazyRegexp compiles a pattern when it is first used. This package's take milliseconds,
// which every command and every sandboxed trial would otherwise pay as the program starts.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
