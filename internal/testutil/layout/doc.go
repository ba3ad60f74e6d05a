// Package layout has no code. Its test holds the rules on what may import what,
// which ARCHITECTURE.md explains.
package layout
