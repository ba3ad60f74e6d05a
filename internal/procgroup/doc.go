// Package procgroup starts a user's program so that neither it nor its children
// outlive Overrule, however that ends.
package procgroup
