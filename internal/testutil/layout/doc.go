// Package layout has no code. Its tests hold the rules on what may import and call what,
// which ARCHITECTURE.md explains.
package layout
