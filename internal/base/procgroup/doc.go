// Package procgroup starts a user's program so that, if Overrule ends first in
// whatever way, the program and its children end with it.
package procgroup
